"""Whisper, through faster-whisper: the language of a window, and its words."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from prosum.transforms.core.intervals import overlaps
from prosum.transforms.core.process import cores
from prosum.transforms.core.records import SAMPLE_RATE, Samples, Word
from prosum.transforms.speech.recognition import hub
from prosum.transforms.speech.recognition.doubt import LOOP_TOKENS, is_loop, is_made_up
from prosum.transforms.speech.recognition.windows import WINDOW_SECONDS, Decoded, Window

_WORTH_HEARING = 1.5  # seconds of speech left after the last word
_SHORTEST_JUDGED = 3 * SAMPLE_RATE
_MOST_WORKERS = 4  # windows heard at once; further cores become their threads


class Whisper:
    packs_turns = True

    def __init__(self, folder: str) -> None:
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
        extract = self._model.feature_extractor
        encoded = self._model.encode(extract(samples)[:, : extract.nb_max_frames])
        (chances,) = self._model.model.detect_language(encoded)
        return {token.strip("<|>"): chance for token, chance in chances}

    def hear(self, windows: Iterable[Window], language: str) -> Iterator[Decoded]:
        return (Decoded(window, self._words(window, language)) for window in windows)

    def _words(self, window: Window, language: str) -> list[Word]:
        words: list[Word] = []
        position = 0.0
        while True:
            heard = self._decode(window.samples[int(position * SAMPLE_RATE) :], language)
            if heard is None:
                return words + window.gaps(position)
            words += [Word(position + start, position + end, text) for start, end, text in heard]
            if not heard or words[-1].end < position + 1:
                return words
            # Whisper may stop early: at a change of voice, or at its limit of tokens.
            position = words[-1].end
            if overlaps(window.speech, position, WINDOW_SECONDS).clip(0).sum() < _WORTH_HEARING:
                return words

    def _decode(self, samples: Samples, language: str) -> list[Word] | None:
        """None if the words are not to be believed."""

        def attempt(**restraints: float) -> Any:
            segments, _ = self._model.transcribe(
                samples,
                language=language,
                temperature=0.0,
                without_timestamps=True,
                word_timestamps=True,
                **restraints,
            )
            # Only the first: the next would be made of whatever silence follows its last word.
            return next(iter(segments), None)

        segment = attempt()
        if segment and is_loop(segment.tokens):
            # The usual cure is to sample at random, which would make runs differ.
            segment = attempt(repetition_penalty=1.3, no_repeat_ngram_size=LOOP_TOKENS)
        if segment and is_made_up(segment.tokens, segment.avg_logprob):
            return None
        words = segment.words if segment else []
        return [Word(float(word.start), float(word.end), word.word) for word in words]
