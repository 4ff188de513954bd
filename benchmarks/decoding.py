"""An hour of the same speech in each format: its cost, its alignment and its ranking.

    python -m benchmarks.decoding FOLDER

The recordings are written to FOLDER, and used again if they are there.
"""

import argparse
import resource
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from benchmarks.baseline import baseline
from benchmarks.command import prosum
from benchmarks.common import cpu_seconds, cut, recordings
from benchmarks.encoding import FORMATS, HOUR, match, save_hour
from prosum.transforms import storage
from prosum.transforms.audio.clips import read_clips
from prosum.transforms.audio.isolation import stop_idle_decoders
from prosum.transforms.core.records import SAMPLE_RATE, Meeting, Source, Track, Utterance
from prosum.transforms.core.settings import Settings
from prosum.transforms.utterances.measure import pass_over
from prosum.transforms.utterances.spans import plan_spans


def cpu_with_decoder(work: Callable[[], object]) -> float:
    """Starting the decoder's process counts too."""
    stop_idle_decoders()
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    own = cpu_seconds(work)
    stop_idle_decoders()
    return own + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def measure_all(source: Source, transcript: Meeting | None) -> None:
    for span in plan_spans(source, transcript):
        pass_over(span, Settings())


def utterances_of(recording: Path, table: str | None) -> dict:
    """As the command ranks them."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, f"hour{recording.suffix}").symlink_to(recording.resolve())
        if table:
            Path(scratch, "hour.csv").write_text(table)
        prosum("summarize", scratch, "--output", Path(scratch, "out"), "--formats", "none")
        return pq.read_table(Path(scratch, "out/meetings/hour/utterances.parquet")).to_pydict()


def chosen_time(utterances: dict) -> set[int]:
    rows = zip(utterances["start"], utterances["end"], utterances["selected"], strict=True)
    return {
        t for start, end, chosen in rows if chosen for t in range(int(start * 10), int(end * 10))
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)

    sound = np.resize(np.concatenate(recordings()), HOUR * SAMPLE_RATE)
    slices = cut([sound])
    edges = np.cumsum([0, *map(len, slices)]) / SAMPLE_RATE
    utterances = tuple(map(Utterance, edges[:-1].tolist(), edges[1:].tolist()))
    table = "start,end\n" + "".join(f"{u.start},{u.end}\n" for u in utterances)
    highlights = [(start, start + 5.4) for start in range(20, HOUR, 36)]
    plain = cpu_seconds(lambda: baseline(slices))
    print(f"baseline: {plain:.1f} CPU seconds an hour, on samples already in memory")

    first = None
    for suffix in FORMATS:
        path = save_hour(arguments.folder, suffix, sound)
        file = storage.stat(storage.absolute(str(path)))
        assert file
        source = Source("hour", "hour", (Track(file),))
        measure_all(source, Meeting(source, utterances[:1]))
        decoding, given, found, clips = map(
            cpu_with_decoder,
            [
                partial(measure_all, source, Meeting(source, (Utterance(0, 0),))),
                partial(measure_all, source, Meeting(source, utterances)),
                partial(measure_all, source, None),
                partial(list, read_clips(source.tracks, highlights)),
            ],
        )
        print(f"\n{suffix}: decoding {decoding:.2f} s, 100 clips (15%) {clips:.2f} s")
        print(f"  extraction: {plain / given:.1f}x with a table, {plain / found:.1f}x without")

        (sought,) = read_clips(source.tracks, [(HOUR - 10, HOUR)])
        *_, read_on = read_clips(source.tracks, [(t, t + 10) for t in range(0, HOUR, 10)])
        late = [1000 * match(clip, sound[-10 * SAMPLE_RATE :])[0] for clip in (read_on, sought)]
        print(f"  late after an hour: {late[0]:.1f} ms reading on, {late[1]:.1f} ms seeking")

        ranked, bare = utterances_of(path, table), utterances_of(path, None)
        first = first or (ranked, bare)
        scores = [np.argsort(np.argsort(result["score"])) for result in (ranked, first[0])]
        shared = [
            len(chosen_time(ours) & chosen_time(wav)) / len(chosen_time(wav))
            for ours, wav in zip((ranked, bare), first, strict=True)
        ]
        print(f"  against the WAV: Spearman {np.corrcoef(scores)[0, 1]:.3f} with a table;", end=" ")
        print(f"summary shared {shared[0]:.0%} with a table, {shared[1]:.0%} without")


if __name__ == "__main__":
    main()
