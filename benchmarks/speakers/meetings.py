"""Speech given to the wrong speaker in long simulated meetings.

python -m benchmarks.speakers.meetings [--varied] [--tuning] TABLE...

Each table, from `prosum import`, gives the turns. With --varied, its first 20 minutes are filled
with readers' voices, through simulated rooms, microphones and codecs.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.speakers.recordings import confusion, turns_in
from benchmarks.speakers.simulation import simulated, varied
from prosum.transforms.core.records import SAMPLE_RATE, Source
from prosum.transforms.storage import stat
from prosum.transforms.transcripts import read_transcript


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--varied", action="store_true")
    parser.add_argument("--tuning", action="store_true", help="take the tuning readers")
    arguments, rows = parser.parse_args(), []
    print("meeting  speakers found   wrong")
    for number, table in enumerate(arguments.tables):
        corpus = read_transcript(Source(table.stem, "", transcript=stat(str(table.resolve()))))
        is_held_out = not arguments.tuning
        truth = varied(corpus, number, is_held_out, 1200) if arguments.varied else simulated(corpus)
        with tempfile.TemporaryDirectory() as folder:
            soundfile.write(
                path := Path(folder, "meeting.wav"), truth.samples, SAMPLE_RATE, "FLOAT"
            )
            found = turns_in(path)
        rows.append(confusion(truth, found))
        counts = (f"{len({u.speaker for u in turns}):7}" for turns in (truth.turns, found))
        print(f"{table.stem:8}", *counts, f"{np.divide(*rows[-1]):7.1%}", flush=True)
    wrong, scored = np.transpose(rows)
    print(f"mean {np.mean(wrong / scored):.1%}; of all speech {wrong.sum() / scored.sum():.1%}")


if __name__ == "__main__":
    main()
