"""Whisper, through faster-whisper: the language of a window, and its words."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from prosum.transforms.core import hub
from prosum.transforms.core.intervals import overlaps
from prosum.transforms.core.process import cores, keep_large_blocks
from prosum.transforms.core.records import SAMPLE_RATE, Samples, Word
from prosum.transforms.speech.recognition.doubt import LOOP_TOKENS, is_loop, is_made_up
from prosum.transforms.speech.recognition.windows import WINDOW_SECONDS, Decoded, Window

_WORTH_HEARING = 1.5  # seconds of speech left after the last word
_SHORTEST_JUDGED = 3 * SAMPLE_RATE
_MOST_WORKERS = 4  # windows heard at once; further cores become their threads
_BEAM = 5
# The marks that go with the next word, and with the last.
_OPENING, _CLOSING = "\"'“¿([{-", "\"'.。,，!！?？:：”)]}、"


class Encoded(NamedTuple):
    """Nearly all of a large model's cost. It can be decoded in several ways."""

    states: Any
    frames: int  # that hold sound


class Whisper:
    packs_turns = True

    def __init__(self, folder: str) -> None:
        keep_large_blocks()
        workers = min(cores(), _MOST_WORKERS)
        self._model = hub.library("faster_whisper").WhisperModel(
            folder, "cpu", compute_type="int8", cpu_threads=cores() // workers, num_workers=workers
        )
        # The weights know their number of mel bands, with or without a preprocessor_config.json.
        features = {**self._model.feat_kwargs, "feature_size": self._model.model.n_mels}
        self._model.feature_extractor = type(self._model.feature_extractor)(**features)
        self.is_multilingual = self._model.model.is_multilingual

    def languages_of(self, window: Window) -> dict[str, float]:
        """Unlike its words, this does not need the window padded to 30 s, which costs far more."""
        samples = np.pad(window.samples, (0, max(_SHORTEST_JUDGED - len(window.samples), 0)))
        return self.languages_in(self.encode(samples, padding=0))

    def languages_in(self, encoded: Encoded) -> dict[str, float]:
        if not self.is_multilingual:
            return {"en": 1.0}
        (chances,) = self._model.model.detect_language(encoded.states)
        return {token.strip("<|>"): chance for token, chance in chances}

    def hear(self, windows: Iterable[Window], language: str) -> Iterator[Decoded]:
        return (Decoded(window, self._words(window, language)) for window in windows)

    def _words(self, window: Window, language: str) -> list[Word]:
        words: list[Word] = []
        position = 0.0
        while True:
            encoded = self.encode(window.samples[int(position * SAMPLE_RATE) :])
            heard = self.decode(encoded, language)
            if heard is None:
                return words + window.gaps(position)
            words += [Word(position + start, position + end, text) for start, end, text in heard]
            if not heard or words[-1].end < position + 1:
                return words
            # Whisper may stop early: at a change of voice, or at its limit of tokens.
            position = words[-1].end
            if overlaps(window.speech, position, WINDOW_SECONDS).clip(0).sum() < _WORTH_HEARING:
                return words

    def encode(self, samples: Samples, padding: float = WINDOW_SECONDS) -> Encoded:
        """Whisper was trained on windows padded to 30 s, and costs less on shorter ones."""
        extract = self._model.feature_extractor
        features = extract(samples)[:, :-1][:, : extract.nb_max_frames]
        frames = features.shape[1]
        added = min(int(padding * self._model.frames_per_second), extract.nb_max_frames - frames)
        return Encoded(self._model.encode(np.pad(features, ((0, 0), (0, added)))), frames)

    def decode(self, encoded: Encoded, language: str, prompt: str = "") -> list[Word] | None:
        """None if the words are not to be believed. It leans towards the words of the `prompt`."""
        model, library = self._model, hub.library("faster_whisper")
        tokenizer = library.tokenizer.Tokenizer(
            model.hf_tokenizer, self.is_multilingual, "transcribe", language
        )

        def attempt(**restraints: float) -> tuple[list[int], float]:
            (result,) = model.model.generate(
                encoded.states,
                [model.get_prompt(tokenizer, [], without_timestamps=True, hotwords=prompt)],
                beam_size=_BEAM,
                return_scores=True,
                suppress_tokens=library.transcribe.get_suppressed_tokens(tokenizer, [-1]),
                **restraints,
            )
            return [t for t in result.sequences_ids[0] if t < tokenizer.eot], result.scores[0]

        tokens, log_chance = attempt()
        if is_loop(tokens):
            # The usual cure is to sample at random, which would make runs differ.
            tokens, log_chance = attempt(repetition_penalty=1.3, no_repeat_ngram_size=LOOP_TOKENS)
        if not tokens:
            return []
        if is_made_up(tokens, log_chance):
            return None
        seconds = encoded.frames / model.frames_per_second
        segment: dict[str, Any] = {"seek": 0, "start": 0.0, "end": seconds, "tokens": tokens}
        model.add_word_timestamps(
            [[segment]], tokenizer, encoded.states, encoded.frames, _OPENING, _CLOSING, 0.0
        )
        return [Word(float(w["start"]), float(w["end"]), w["word"]) for w in segment["words"]]
