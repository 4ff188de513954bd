"""One reading of a file that holds its speech several times: as segments, as words, as turns."""

from bisect import bisect_right
from collections import Counter, defaultdict
from math import inf, isnan
from statistics import median

import regex

from prosum.transforms.core.records import Utterance, Word
from prosum.transforms.core.words import split_words, tokens
from prosum.transforms.text.sentences import ends_sentence
from prosum.transforms.transcripts.cues import word_cue
from prosum.transforms.transcripts.decoding import Document
from prosum.transforms.transcripts.mending import checked
from prosum.transforms.transcripts.pace import in_seconds
from prosum.transforms.transcripts.strings import tidy
from prosum.transforms.transcripts.timed_json.items import Item
from prosum.transforms.transcripts.words import timed_words

Layer = list[Item]

_OPENING = regex.compile(r"[¿¡\p{Ps}\p{Pi}]+")
_CLOSING = regex.compile(r"[\p{Terminal_Punctuation}\p{Pe}\p{Pf}…]+")
_LONGEST_WORD = 100
_WHOLE = 0.7  # a layer with less than this share of the fullest one's letters is an excerpt


def cues_of(layers: list[Layer], running_text: object, document: Document) -> list[Utterance]:
    for layer in layers:
        _name_channels(layer)
    spoken = [_once(items) for layer in layers if (items := [i for i in layer if _text(i)])]
    turns = max(filter(_has_speakers, layers), key=len, default=[])
    if not spoken:  # a diarizer's, unless a recognizer heard nothing
        is_silent = any(item.text is not None for layer in layers for item in layer)
        return [] if is_silent else _timed([Utterance(*_span(i)) for i in turns], turns, document)

    letters = [sum(len(_text(item).replace(" ", "")) for item in layer) for layer in spoken]
    whole = [each for each, n in zip(spoken, letters, strict=True) if n >= _WHOLE * max(letters)]
    # Of equals the last is taken: a list for each channel follows the one that mixes them.
    segments = max((each for each in whole[::-1] if not _are_words(each)), key=_worth, default=[])
    held = set(segments)
    nested = [each for each in spoken if _are_words(each) and each[0].parent in held]
    words = max(nested or filter(_are_words, whole[::-1]), key=len, default=[])
    if _has_speakers(words) and not _has_speakers(segments) and words in whole:
        segments = []
    _note_other_readings(whole, segments or words, document)
    words = _with_marks_joined(words, are_alone=not segments)
    if not _has_speakers(segments or words):
        for turn, items in _within(turns, segments or words).items():
            for item in items:
                item.speaker = turn.speaker
    if segments:
        inside = _within(segments, words)
        return _timed([_segment(item, inside[item]) for item in segments], segments, document)

    cues = [word_cue(Word(word.start, word.end, _text(word)), word.speaker) for word in words]
    cues = _timed(cues, words, document)
    is_bare = not _has_speakers(words) and not any(ends_sentence(_text(word)) for word in words)
    if is_bare and isinstance(running_text, str) and tokens(running_text):  # it has the stops
        timed = sorted(word for cue in checked(cues, document) for word in cue.words)
        if timed and all(word.text in running_text for word in timed[:50]):
            span = timed[0].start, max(word.end for word in timed)
            return [Utterance(*span, None, running_text, None, tuple(timed))]
    return cues


def _text(item: Item) -> str:
    return tidy(item.text or "")


def _span(item: Item) -> tuple[float, float, str | None]:
    return item.start, item.end, item.speaker


def _has_speakers(layer: Layer) -> bool:
    return any(item.speaker for item in layer)


def _worth(layer: Layer) -> tuple[bool, int]:
    return _has_speakers(layer), len(layer)


def _are_words(layer: Layer) -> bool:
    """A word of Chinese is a few characters, each of which counts as one."""
    texts = [_text(item) for item in layer[:500]]
    are_single = 5 * sum(" " in text for text in texts) <= len(texts)
    return are_single and median(len(split_words(text)) for text in texts) <= 4


def _timed(cues: list[Utterance], layer: Layer, document: Document) -> list[Utterance]:
    return in_seconds(cues, document, any(item.is_clock for item in layer))


def _name_channels(layer: Layer) -> None:
    """Channels are speakers, and each may number its own."""
    pairs = {(item.channel, item.speaker) for item in layer}
    if len({channel for channel, _ in pairs} - {None}) > 1:
        channels_of = Counter(speaker for _, speaker in pairs)
        for item in layer:
            if not item.speaker or channels_of[item.speaker] > 1:
                item.speaker = ", ".join(filter(None, [item.channel, item.speaker])) or None


def _once(layer: Layer) -> Layer:
    """A last result may say all the words again, to add their speakers."""
    are_words = _are_words(layer)

    def identity(item: Item) -> tuple[float, float, str | None]:
        """A word is known by its times, however it is spelled. Segments' times may be coarse."""
        return item.start, item.end, None if are_words else item.text

    named = {identity(item) for item in layer if item.speaker}
    unique = {
        item if isnan(item.start) else (*_span(item), item.text): item
        for item in layer
        if item.speaker or isnan(item.start) or identity(item) not in named
    }
    return list(unique.values())


def _note_other_readings(whole: list[Layer], chosen: Layer, document: Document) -> None:
    def vocabulary(layer: Layer) -> set[str]:
        return set(tokens(" ".join(map(_text, layer))))

    others = [each for each in whole if each is not chosen and not _are_words(each)]
    read = vocabulary(chosen) if others else set()
    if any(3 * len(read & vocabulary(other)) < 2 * len(read) for other in others):
        document.note("it holds several lists of timed text that differ, and only one was read")


def _with_marks_joined(words: Layer, are_alone: bool) -> Layer:
    """Marks, and parts of words, may be listed as if they were words."""
    # Where a space opens each word, what has none goes on from the one before.
    spaced = sum(word.text != (word.text or "").lstrip() for word in words)
    are_spaced = are_alone and 2 * spaced > len(words)
    joined: Layer = []
    opening = ""
    for word in words:
        text = _text(word)
        is_part = _CLOSING.fullmatch(text) or (are_spaced and word.text == text)
        if _OPENING.fullmatch(text):
            opening += text
        elif is_part and joined and not opening and len(joined[-1].text or "") < _LONGEST_WORD:
            joined[-1].text = _text(joined[-1]) + text
            if not _CLOSING.fullmatch(text):
                joined[-1].end = word.end
        else:
            word.text, opening = opening + text, ""
            joined.append(word)
    return joined


def _within(holders: Layer, items: Layer) -> dict[Item, Layer]:
    """The items of each holder: those nested in it, or else those that it was last to precede."""
    inside: dict[Item, Layer] = defaultdict(list)
    held = set(holders)
    lanes = defaultdict(list)
    for holder in sorted((h for h in holders if not isnan(h.start)), key=lambda h: h.start):
        for speaker in {None, holder.speaker}:
            lanes[speaker].append(holder)
    is_nested, time = any(item.parent in held for item in items), -inf
    for item in items:
        if is_nested and item.parent:
            inside[item.parent].append(item)
        elif not is_nested and (lane := lanes[item.speaker] or lanes[None]):
            middle = item.start if isnan(item.end) else (item.start + item.end) / 2
            time = time if isnan(middle) else middle
            inside[lane[max(0, bisect_right(lane, time, key=lambda h: h.start) - 1)]].append(item)
    return inside


def _segment(item: Item, words: Layer) -> Utterance:
    loose = [Word(word.start, word.end, _text(word)) for word in words]
    is_sound = item.start <= item.end
    timed = timed_words(loose, item.start, item.end) if is_sound else ()
    return Utterance(*_span(item), _text(item), None, timed)
