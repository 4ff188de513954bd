"""The whole command, start-up included, against plain Parselmouth on the same utterances.

A meeting is an hour of real speech that nothing was tuned on, repeated, with no silence added.
Its table cuts it at lengths from 0.3 to 15 s and fills in synthetic speakers and text.
"""

import argparse
import csv
import os
import shutil
import tempfile
from importlib.resources import files
from itertools import accumulate, cycle, islice, pairwise
from pathlib import Path

import numpy as np

from benchmarks.baseline import baseline
from benchmarks.command import Cost, prosum
from benchmarks.common import cpu_seconds, cut, recordings
from benchmarks.encoding import FORMATS, HOUR, save_hour, save_repeated
from prosum.transforms.core.records import SAMPLE_RATE, Samples
from prosum.transforms.prosody.features import measure

WORDS_PER_SECOND = 2.7


def write_table(
    path: Path, slices: list[Samples], repeats: int = 1, period: int = HOUR, has_text: bool = True
) -> None:
    cues = (files("prosum") / "assets/sample.vtt").read_text().splitlines()
    words = cycle(" ".join(cue.partition(">")[2] for cue in cues if cue.startswith("<v")).split())
    edges = list(accumulate((len(part) / SAMPLE_RATE for part in slices), initial=0))
    speakers, columns = np.random.default_rng(0), 4 if has_text else 3
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["start", "end", "speaker", "text"][:columns])
        for shift in range(0, repeats * period, period):
            for start, end in pairwise(edges):
                text = " ".join(islice(words, round((end - start) * WORDS_PER_SECOND)))
                row = [start + shift, end + shift, "ABCD"[speakers.integers(4)], text]
                table.writerow(row[:columns])


def folder_of(files: list[Path], copies: int, parent: str) -> Path:
    folder = Path(tempfile.mkdtemp(dir=parent))
    for number in range(copies):
        for file in files:
            os.link(file, folder / f"{number}{file.suffix}")
    return folder


def summarize(folder: Path, *options: str) -> Cost:
    output = folder.with_suffix(".out")
    os.sync()  # or writing the inputs to disk would take a core from the run
    cost = prosum("summarize", folder, "--output", output, "--formats", "md", *options)
    shutil.rmtree(output)
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps the recordings for the next run")
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    sound = np.resize(np.concatenate(recordings()), 3600 * SAMPLE_RATE)
    slices = cut([sound])
    plain = cpu_seconds(lambda: baseline(slices))  # every hour is the same
    print(f"Baseline: {plain:.1f} CPU s an hour, {len(slices)} utterances\n")
    print("| Input | CPU s | Baseline / CPU | Wall s | Peak MB |")
    print("| --- | ---: | ---: | ---: | ---: |")

    def report(name: str, hours: int, files: list[Path], copies: int, *options: str) -> None:
        cpu, wall, peak = summarize(folder_of(files, copies, scratch), *options)
        ratio = plain * hours / cpu
        print(f"| {name} | {cpu:.1f} | {ratio:.1f}x | {wall:.1f} | {peak:.0f} |", flush=True)

    with tempfile.TemporaryDirectory(dir=arguments.folder) as scratch:
        table, long_table = Path(scratch, "hour.csv"), Path(scratch, "long.csv")
        write_table(table, slices)
        write_table(long_table, slices, 10)
        measure(slices[:1], "fast")  # compiles the kernels, which happens once for each install
        for suffix in arguments.formats:
            name, hour = suffix.upper(), save_hour(arguments.folder, suffix, sound)
            report(f"{name}, 1 h, table", 1, [hour, table], 1)
            report(f"{name}, 1 h, alone", 1, [hour], 1)
            report("The same, `--speakers none`", 1, [hour], 1, "--speakers=none")
            if suffix == "wav":
                long = save_repeated(hour, Path(scratch, "long.wav"), 10)
                report("WAV, 10 × 1 h, tables", 10, [hour, table], 10)
                report("WAV, 10 h, table", 10, [long, long_table], 1)
                report("WAV, 10 × 1 h, alone, `--speakers none`", 10, [hour], 10, "--speakers=none")


if __name__ == "__main__":
    main()
