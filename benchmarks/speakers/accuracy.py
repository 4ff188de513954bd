"""Speech given to the wrong speaker, the number of speakers, and the diarization error rate.

python -m benchmarks.speakers.accuracy [--tuning] [--speaker-model FILE] [--peer FOLDER]

With --peer, the recordings are written there as WAVs for peer.py, and its results are scored.
"""

import argparse
import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import soundfile
from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics.diarization import DiarizationErrorRate

from benchmarks.speakers.recordings import (
    HELD_OUT,
    TUNING,
    Recording,
    confusion,
    path_of,
    recording,
    speaker_count,
    turns_in,
)
from prosum.transforms.core.records import SAMPLE_RATE, Utterance
from prosum.transforms.core.settings import Settings

# Their transcripts have names and no times.
COUNTED = {
    TUNING: ("interview", "cantonese-d1", "cantonese-d2"),
    HELD_OUT: ("cantonese-r1", "cantonese-r2"),
}


def _annotation(turns: Sequence[Utterance]) -> Annotation:
    annotation = Annotation()
    for number, turn in enumerate(turns):
        annotation[Segment(turn.start, turn.end), number] = turn.speaker
    return annotation.support()


def _scored_time(truth: Recording) -> Timeline:
    uem = path_of(truth.name).with_suffix(".uem")
    rows = np.loadtxt(uem, usecols=(2, 3)) if uem.exists() else [(0, truth.seconds)]
    return Timeline([Segment(*row) for row in rows])


def report(names: tuple[str, ...], find: Callable[[str], Sequence[Utterance]]) -> None:
    print("recording     speakers  found   wrong     DER  DER with a 0.25 s collar")
    rates, total = [DiarizationErrorRate(collar=width) for width in (0, 0.5)], np.zeros(2)
    each = []
    for name in names:
        truth, found = recording(name), find(name)
        wrong, scored = confusion(truth, found)
        total += wrong, scored
        pair = _annotation(truth.turns), _annotation(found)
        shares = [wrong / max(scored, 0.01), *(r(*pair, uem=_scored_time(truth)) for r in rates)]
        each.append(shares[0])
        counts = (f"{len(annotation.labels()):7}" for annotation in pair)
        print(f"{name:13}", *counts, *(f"{share:7.1%}" for share in shares))
    print(f"{'all':29}", *(f"{share:7.1%}" for share in [total[0] / total[1], *map(abs, rates)]))
    print(f"{'mean of the recordings':29} {np.mean(each):7.1%}")
    for name in COUNTED[names]:
        print(f"{name:13} {speaker_count(name):7} {len({turn.speaker for turn in find(name)}):7}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--speaker-model")
    parser.add_argument("--peer", type=Path)
    arguments = parser.parse_args()
    names, folder = TUNING if arguments.tuning else HELD_OUT, arguments.peer

    def ours(name: str) -> Sequence[Utterance]:
        return turns_in(path_of(name), Settings(speaker_model=arguments.speaker_model))

    def theirs(name: str) -> Sequence[Utterance]:
        turns = json.loads((folder / f"{name}.senko.json").read_text())["turns"]
        return [Utterance(*turn) for turn in turns]

    if folder and not any(folder.glob("*.senko.json")):
        folder.mkdir(exist_ok=True)
        for name in names + COUNTED[names]:
            soundfile.write(folder / f"{name}.wav", recording(name).samples, SAMPLE_RATE)
        print(f"Run peer.py on {folder}, and then this again.")
    else:
        report(names, theirs if folder else ours)


if __name__ == "__main__":
    main()
