"""CPU seconds of the latest commit's command against those of earlier commits, in one run.

Each commit is installed over this environment's libraries. The two commands take turns, after a
short run that compiles their kernels, and each one's least counts.

`tables` is real speech as WAV, repeated, with a table of synthetic turns and no text. `bare` is
AMI's ES2002a as M4A, with `--transcribe all --asr-model moonshine` and the default formats.
"""

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.archive import folder_of, write_table
from benchmarks.command import prosum
from benchmarks.common import audio_folder, cut, decode, recordings
from benchmarks.encoding import FORMATS, HOUR, encode
from prosum.transforms.core.records import SAMPLE_RATE, Samples

CHECKOUT = Path(__file__).parents[1]
_FAST = "--transcribe=all --asr-model=moonshine"
_WARM_UP = 30 * SAMPLE_RATE


def installed(commit: str, folder: Path) -> str:
    """The command as that commit had it."""
    source, environment = folder / commit / "source", folder / commit / "environment"
    if not (program := environment / "bin/prosum").exists():
        source.mkdir(parents=True, exist_ok=True)
        files = subprocess.check_output(["git", "archive", commit], cwd=CHECKOUT)
        subprocess.run(["tar", "-x"], input=files, cwd=source, check=True)
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        pip = [environment / "bin/pip", "install", "--quiet", "--no-deps", source]
        subprocess.run(pip, check=True)
    libraries = (path for path in sys.path if path.endswith("site-packages"))
    own = sysconfig.get_path("purelib", "venv", {"base": str(environment)})
    Path(own, "libraries.pth").write_text("\n".join(libraries))
    return str(program)


def with_table(path: Path, sound: Samples, repeats: int = 1) -> list[Path]:
    encode(path, sound, "pcm_s16le", SAMPLE_RATE, repeats=repeats)
    table = path.with_suffix(".csv")
    write_table(table, cut([sound]), repeats, len(sound) // SAMPLE_RATE, has_text=False)
    return [path, table]


def table_inputs(scratch: str, seconds: int) -> dict[str, Path]:
    sound = np.resize(np.concatenate(recordings()), seconds * SAMPLE_RATE)
    one, length = with_table(Path(scratch, "one.wav"), sound), seconds / 60
    cases = {
        "": (with_table(Path(scratch, "brief.wav"), sound[:_WARM_UP]), 1),
        f"WAV, {length:g} min": (one, 1),
        f"WAV, 10 × {length:g} min": (one, 10),
        f"WAV, {10 * length:g} min": (with_table(Path(scratch, "long.wav"), sound, 10), 1),
    }
    return {name: folder_of(files, copies, scratch) for name, (files, copies) in cases.items()}


def bare_inputs(scratch: str, seconds: int) -> dict[str, Path]:
    sound = decode(audio_folder().parent / "speakers/es2002a.flac")
    codec, rate, bit_rate, channels = FORMATS["m4a"]
    inputs = {}
    for name, length in (("", _WARM_UP), (f"M4A, {seconds / 60:g} min", seconds * SAMPLE_RATE)):
        planes = np.broadcast_to(np.resize(sound, length), (channels, length))
        path = encode(Path(scratch, f"{len(inputs)}.m4a"), planes, codec, rate, bit_rate)
        inputs[name] = folder_of([path], 1, scratch)
    return inputs


def cpu_of(program: str, inputs: Path, option: str) -> float:
    output = inputs.with_suffix(".out")
    cost = prosum("summarize", inputs, "--output", output, *option.split(), program=program)
    if len(list(output.glob("meetings/*/summary.json"))) != len({p.stem for p in inputs.iterdir()}):
        sys.exit(f"{program} did not summarize every meeting")
    shutil.rmtree(output)
    return cost.cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps the commits' installs for the next run")
    parser.add_argument("--only", choices=("tables", "bare"))
    parser.add_argument("--tables-commit", default="8eaab24")
    parser.add_argument("--bare-commit", default="cd5e4a2")
    parser.add_argument("--tables-seconds", type=int, default=HOUR, help="also ten times this")
    parser.add_argument("--bare-seconds", type=int, default=600)
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=CHECKOUT, text=True).strip()
    kinds = {
        "tables": (table_inputs, given.tables_seconds, given.tables_commit, "--formats=md"),
        "bare": (bare_inputs, given.bare_seconds, given.bare_commit, _FAST),
    }
    print("| Input | Commit | Its CPU s | The latest's | Ratio | Each round |")
    print("| --- | --- | ---: | ---: | ---: | --- |")
    for kind in [given.only] if given.only else kinds:
        make_inputs, seconds, commit, option = kinds[kind]
        programs = [installed(each, given.folder.resolve()) for each in (commit, head)]
        with tempfile.TemporaryDirectory(dir=given.folder) as scratch:
            cases = make_inputs(scratch, seconds)
            os.sync()  # or writing the inputs to disk would take a core from the runs
            for name, inputs in cases.items():
                rounds = range(given.rounds if name else 1)
                costs = np.array([[cpu_of(p, inputs, option) for p in programs] for _ in rounds])
                if name:  # the nameless one warms up
                    theirs, ours = costs.min(axis=0)
                    each = ", ".join(f"{a:.1f} and {b:.1f}" for a, b in costs)
                    figures = f"{theirs:.2f} | {ours:.2f} | {ours / theirs:.2f} | {each}"
                    print(f"| {name} | {commit} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
