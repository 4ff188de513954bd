"""From windows of speech to words: each stretch goes to a model that knows its language."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from prosum.transforms.core.errors import TransientError
from prosum.transforms.core.reporting import log
from prosum.transforms.core.settings import Settings
from prosum.transforms.speech.recognition.languages import Chances, likeliest_languages, pieces_of
from prosum.transforms.speech.recognition.models import DETECTOR, Recognizer, load_model, model_for
from prosum.transforms.speech.recognition.windows import Decoded, Window, pack

_UNLIKE_ENGLISH = 0.1  # the detector's chance, below which only a sure decoding is believed
# Odds, as an accent is often taken for another language. They are higher where a draft
# can still be refused.
_FOR_ENGLISH, _FOR_DRAFTS = 2.0, 3.0
_TOO_SHORT, _NO_OPINION = 1.5, {"en": 0.34}  # seconds; such a remark follows its neighbours


class _Piece(NamedTuple):
    window: Window
    chances: Chances
    draft: Decoded | None  # of the whole window that it was cut from, heard as English


def hear(
    windows: Sequence[Window], settings: Settings, is_wanted: Callable[[Window], bool]
) -> Iterator[Decoded]:
    """The `windows` are in order, and none spans two turns.

    Those that are not wanted still tell the language of their neighbours.
    """
    model = load_model(model_for(settings, settings.asr_language or "en"))
    if settings.asr_language and model.packs_turns:
        yield from model.hear(filter(is_wanted, _packed(windows)), settings.asr_language)
        return
    pieces = list(_judged(windows, model, settings))
    languages = likeliest_languages(
        [piece.chances for piece in pieces],
        [piece.window.seconds for piece in pieces],
        _FOR_ENGLISH if model.packs_turns else _FOR_DRAFTS,
    )
    for language, pairs in groupby(zip(languages, pieces, strict=True), lambda pair: pair[0]):
        run = [piece for _, piece in pairs]
        heard = _heard(run, language, model, settings, is_wanted)
        yield from (decoded for decoded in heard if is_wanted(decoded.window))


def _judged(windows: Sequence[Window], model: Recognizer, settings: Settings) -> Iterator[_Piece]:
    """Moonshine is sure only of English, so the detector is spared whatever it is sure of."""
    drafts = [None] * len(windows) if model.packs_turns else model.hear(windows, "en")
    for window, draft in zip(windows, drafts, strict=True):
        if draft and draft.is_sure:
            yield _Piece(window, {"en": 1}, draft)
            continue
        for piece in pieces_of(window):
            if settings.asr_language:
                yield _Piece(piece, {settings.asr_language: 1}, draft)
            elif piece.seconds < _TOO_SHORT:
                yield _Piece(piece, _NO_OPINION, draft)
            else:
                judge = model if model.is_multilingual else load_model(DETECTOR)
                yield _Piece(piece, judge.languages_of(piece), draft)


def _heard(
    run: Sequence[_Piece],
    language: str,
    model: Recognizer,
    settings: Settings,
    is_wanted: Callable[[Window], bool],
) -> Iterator[Decoded]:
    """Pieces in a row that share a language. The `model` is the one that hears English."""
    windows = _packed([piece.window for piece in run])
    if language != "en" and not model.is_multilingual:
        if settings.asr_model:
            return _without_model(run, is_final=True)
        try:
            other = load_model(model_for(settings, language))
        except TransientError as error:
            log.warning("Speech that is not English gets no words: %s. Then use --force.", error)
            return _without_model(run, is_final=False)
        # The detector takes some accents, and some languages, for others.
        chances = other.languages_of(max(windows, key=lambda window: window.seconds))
        language = max(chances, key=chances.__getitem__)
        if language == "en":
            run = [piece._replace(chances={"en": 1}) for piece in run]
        else:
            model = other
    if model.packs_turns:
        return model.hear(filter(is_wanted, windows), language)
    return _from_drafts(run, model)


def _without_model(run: Sequence[_Piece], is_final: bool) -> Iterator[Decoded]:
    """Only the remarks that are surely English keep their words."""
    for window, _, draft in run:
        words = draft.words if draft and draft.is_sure else window.gaps()
        yield Decoded(window, words, is_final=is_final)


def _from_drafts(run: Sequence[_Piece], model: Recognizer) -> Iterator[Decoded]:
    """A draft stands if it is whole and all English. Otherwise its pieces are heard apart."""
    for _, group in groupby(run, lambda piece: id(piece.draft)):
        pieces = list(group)
        draft, windows = pieces[0].draft, [piece.window for piece in pieces]
        is_odd = [piece.chances.get("en", 0) < _UNLIKE_ENGLISH for piece in pieces]
        is_whole = draft and sum(len(w.excerpts) for w in windows) == len(draft.window.excerpts)
        if draft and is_whole and not any(is_odd) and all(word.text for word in draft.words):
            yield draft
            continue
        for decoded, odd in zip(model.hear(windows, "en"), is_odd, strict=True):
            refused = odd and not decoded.is_sure
            yield Decoded(decoded.window, decoded.window.gaps()) if refused else decoded


def _packed(windows: Sequence[Window]) -> list[Window]:
    return list(pack(excerpt for window in windows for excerpt in window.excerpts))
