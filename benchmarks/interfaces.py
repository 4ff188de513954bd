"""CPU seconds of `summarize` by length, input, output format and storage.

The bucket is on fake-gcs-server (`source .ci/install-engines`), whose own CPU is not counted.
"""

import argparse
import os
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.archive import folder_of, write_table
from benchmarks.command import prosum
from benchmarks.common import cut, recordings
from benchmarks.encoding import HOUR, encode, save_hour, save_repeated
from benchmarks.servers import fake_gcs_bucket
from prosum.transforms.core.records import SAMPLE_RATE
from prosum.transforms.outputs import FORMATS


def make_meetings(folder: Path, scratch: str) -> dict[str, list[Path]]:
    """For each length, a 16 kHz WAV and its table."""
    sound = np.resize(np.concatenate(recordings()), HOUR * SAMPLE_RATE)
    brief, hour = sound[: 120 * SAMPLE_RATE], save_hour(folder, "wav", sound)
    lengths = {
        "2 min": (encode(Path(scratch, "brief.wav"), brief, "pcm_s16le", SAMPLE_RATE), brief, 1),
        "1 h": (hour, sound, 1),
        "10 h": (save_repeated(hour, Path(scratch, "long.wav"), 10), sound, 10),
    }
    meetings = {}
    for name, (wav, samples, repeats) in lengths.items():
        table = Path(scratch, f"{name}.csv")
        write_table(table, cut([samples]), repeats)
        meetings |= {f"{name}, table": [wav, table], f"{name}, alone": [wav]}
    return meetings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps a recording for the next run")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["NO_GCE_CHECK"] = "true"
    columns = [
        "Input",
        "Default",
        "In a bucket",
        "Up to date",
        "`none`",
        *map("`{}`".format, FORMATS),
    ]
    print("|", " | ".join(columns), "|\n| --- |" + " ---: |" * (len(columns) - 1))

    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        for name, files in make_meetings(folder, scratch).items():
            inputs = folder_of(files, 1, scratch)
            command = ("summarize", inputs, "--output", f"{inputs}.out")
            with fake_gcs_bucket() as bucket:
                for file in inputs.iterdir():
                    bucket.put(f"in/{file.name}", file.read_bytes())
                remote = prosum("summarize", f"{bucket.url}/in", "--output", f"{bucket.url}/out")
            costs = [prosum(*command), remote, prosum(*command)]
            costs += [prosum(*command, "--formats", only) for only in ("none", *FORMATS)]
            print(f"| {name} |", *(f"{cost.cpu:.1f} |" for cost in costs), flush=True)


if __name__ == "__main__":
    main()
