"""Recognition beside faster-whisper, and the whole command on one core and on two.

    python -m benchmarks.recognition peer ES2002a.parquet       a table from `prosum import ami`
    python -m benchmarks.recognition command [MINUTES] [CORES ...]
    python -m benchmarks.recognition languages                  recordings that change language

The first two use AMI's ES2002a, on which only the judging of languages was tuned. The last joins
read sentences in English, French and Portuguese, on which nothing was.
"""

import os
import re
import sys
import tempfile
import time
from collections.abc import Iterable
from functools import partial
from itertools import pairwise
from operator import itemgetter
from pathlib import Path

import numpy as np
import soundfile
from faster_whisper import BatchedInferencePipeline, WhisperModel
from rapidfuzz.distance import Levenshtein

from benchmarks.command import prosum
from benchmarks.common import audio_folder, decode
from benchmarks.stages import speech_in, transcript_in, with_words
from prosum.transforms.core.intervals import covers, union
from prosum.transforms.core.process import tune_worker
from prosum.transforms.core.records import SAMPLE_RATE, Floats, Meeting, Samples, Word
from prosum.transforms.core.words import tokens
from prosum.transforms.speech.recognition.models import folder_of
from prosum.transforms.text.english import FILLERS

_ES2002A_FROM = 120  # seconds into the meeting
_FAST = ("--transcribe", "all", "--accurate-model", "none")
_MIXES = (
    ("en-0 en-1", "fr-0 fr-1 fr-2"),
    ("pt-0 pt-1", "en-2", "fr-3", "en-3 en-4", "pt-2"),
)


def spoken(texts: Iterable[str]) -> list[str]:
    return [token for token in tokens(" ".join(texts)) if token not in FILLERS]


def said_in(transcript: Meeting, scored: Floats) -> list[str]:
    words = sorted(word for utterance in transcript.utterances for word in utterance.words)
    middles = np.array([word[:2] for word in words]).mean(axis=1)
    return spoken(
        w.text for w, is_in in zip(words, covers(scored, middles, middles), strict=True) if is_in
    )


def by_prosum(meeting: Meeting) -> list[str]:
    utterances = with_words(meeting).utterances
    return [
        word.text for word in sorted((w for u in utterances for w in u.words), key=itemgetter(0))
    ]


def by_peer(peer: BatchedInferencePipeline, path: Path) -> list[str]:
    segments, _ = peer.transcribe(decode(path), beam_size=1, word_timestamps=True)
    return [segment.text for segment in segments]


def beside_peer(table: str) -> None:
    """Each decodes, detects speech and the language, and times words. Loading is left out."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:1])
    tune_worker()
    recording, excerpt = (
        audio_folder().parent / "speakers/es2002a.flac",
        audio_folder() / "ami-meeting",
    )
    scored = union(np.loadtxt(recording.with_suffix(".uem"), usecols=(2, 3))) + _ES2002A_FROM
    acts = transcript_in(excerpt / "es2004a.vtt").utterances
    references = {
        excerpt / "es2004a.wav": spoken(act.text or "" for act in acts),
        recording: said_in(transcript_in(table), scored),
    }
    model = WhisperModel(folder_of("base"), "cpu", compute_type="int8", cpu_threads=1)
    for number, (path, reference) in enumerate(references.items()):
        meeting = speech_in(path)
        if not number:
            by_prosum(meeting.take(np.arange(2)))
        systems = {
            "prosum": partial(by_prosum, meeting),
            "faster-whisper": partial(by_peer, BatchedInferencePipeline(model), path),
        }
        for name, system in systems.items():
            start = time.process_time()
            heard, seconds = spoken(system()), time.process_time() - start
            errors = Levenshtein.distance(reference, heard) / len(reference)
            print(
                f"{path.stem}, {name}: {seconds:.1f} CPU s, {errors:.1%} of {len(reference)} words",
                flush=True,
            )


def whole_command(minutes: str = "60", *core_counts: str) -> None:
    """With the default formats, on ES2002a repeated. Linux only."""
    sound = decode(audio_folder().parent / "speakers/es2002a.flac")
    with tempfile.TemporaryDirectory() as scratch:
        path, walls = f"{scratch}/meeting.flac", []
        soundfile.write(path, np.resize(sound, int(minutes) * 60 * SAMPLE_RATE), SAMPLE_RATE)
        available = sorted(os.sched_getaffinity(0))
        for count in core_counts or ("1", "2"):
            os.sched_setaffinity(0, available[: int(count)])  # the command inherits it
            cost = prosum("summarize", path, "-o", f"{scratch}/{count}", *_FAST)
            walls.append(cost.wall)
            print(
                f"{minutes} min on {count} core(s): {cost.cpu:.1f} CPU s, "
                f"{cost.wall:.1f} s, {walls[0] / cost.wall:.2f} times as fast as the first, "
                f"{cost.peak_megabytes:.0f} MB",
                flush=True,
            )


def _heard_in(sound: Samples) -> list[Word]:
    with tempfile.TemporaryDirectory() as scratch:
        soundfile.write(path := f"{scratch}/m.flac", sound, SAMPLE_RATE)
        meeting = speech_in(path)
        heard = with_words(meeting)
    return sorted(word for utterance in heard.utterances for word in utterance.words)


def _split(texts: Iterable[str]) -> list[str]:
    """At apostrophes too, where Whisper's timed words are split."""
    return re.findall(r"\w+", " ".join(texts).casefold())


def languages() -> None:
    """Each part's word errors within a mix, and when it is a recording of its own."""
    tune_worker()
    for mix in _MIXES:
        parts = [[audio_folder().parent / "languages" / n for n in part.split()] for part in mix]
        sounds = [np.concatenate([decode(p.with_suffix(".ogg")) for p in part]) for part in parts]
        edges = np.cumsum([0, *map(len, sounds)]) / SAMPLE_RATE
        together = _heard_in(np.concatenate(sounds))
        for name, part, sound, (start, end) in zip(
            mix, parts, sounds, pairwise(edges), strict=True
        ):
            said = _split(path.with_suffix(".txt").read_text("utf-8") for path in part)
            within = [word for word in together if start <= (word.start + word.end) / 2 < end]
            mixed, alone = (
                Levenshtein.distance(said, _split(word.text for word in words)) / len(said)
                for words in (within, _heard_in(sound))
            )
            print(f"{name}: {mixed:.1%} mixed, {alone:.1%} alone, of {len(said)}", flush=True)


if __name__ == "__main__":
    commands = {"peer": beside_peer, "command": whole_command}
    {**commands, "languages": languages}[sys.argv[1]](*sys.argv[2:])
