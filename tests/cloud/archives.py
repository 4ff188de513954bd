"""Small archives to put in a bucket, and what a run made of them."""

import io
import json
from importlib.resources import as_file, files

import pyarrow.parquet as pq
import soundfile

from tests.builders import prosum

SAMPLE = files("prosum") / "assets"


def speech(start, seconds, format="WAV"):
    """Part of the synthetic sample meeting."""
    with as_file(SAMPLE / "sample.ogg") as path, soundfile.SoundFile(path) as sample:
        sample.seek(start * sample.samplerate)
        sound = sample.read(seconds * sample.samplerate)
    encoded = io.BytesIO()
    soundfile.write(encoded, sound, sample.samplerate, format=format)
    return encoded.getvalue()


def table(number):
    """An utterance table that differs with `number`, and so do its scores."""
    rows = [
        f"{4 * row},{4 * row + 1 + (row * 7 + number) % 29 / 10},{'AB'[row % 2]},"
        f"Point {row} of meeting {number} is about {'the budget ' * (1 + (row + number) % 4)}today."
        for row in range(10)
    ]
    return "\n".join(["start,end,speaker,text", *rows]).encode()


def mixed_archive():
    """Every way through the graph: with a transcript, without, a transcript alone, a failure."""
    return {
        "both.ogg": (SAMPLE / "sample.ogg").read_bytes(),
        "both.vtt": (SAMPLE / "sample.vtt").read_bytes(),
        "team/réunion [1].wav": speech(20, 30),
        "words.csv": table(0),
        "broken.mp3": b"This is text.",
    }


def upload(bucket, archive):
    for name, data in archive.items():
        bucket.put(f"in/{name}", data)


def summarize(bucket, *options, output="out"):
    return prosum("summarize", f"{bucket.url}/in", "--output", f"{bucket.url}/{output}", *options)


def download(bucket, output="out"):
    """Every file of every meeting, by its path below meetings/."""
    prefix = f"{output}/meetings/"
    return {name.removeprefix(prefix): bucket.get(name) for name in bucket.names(prefix)}


def scores(meeting_files):
    """Each meeting's utterances with their scores, ranks and features."""
    return {
        path.rpartition("/")[0]: pq.ParquetFile(io.BytesIO(data)).read().to_pydict()
        for path, data in meeting_files.items()
        if path.endswith("/utterances.parquet")
    }


def local_scores(archive, folder):
    """The scores from a plain run on this disk, to compare others with."""
    for name, data in archive.items():
        (folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "in" / name).write_bytes(data)
    done = prosum("summarize", folder / "in", "--output", folder / "out", "--formats", "none")
    assert "a fault in prosum" not in done.stderr, done.stderr
    return scores_on_disk(folder / "out")


def scores_on_disk(output):
    tables = (output / "meetings").rglob("utterances.parquet")
    return scores({t.relative_to(output / "meetings").as_posix(): t.read_bytes() for t in tables})


def last_metrics(bucket, output="out"):
    return json.loads(bucket.get(bucket.names(f"{output}/runs/")[-1]))
