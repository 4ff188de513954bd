"""The default summary of a bare recording, against the opening and against true turns.

python -m benchmarks.speakers.summaries CACHE TABLE...

Each table, from `prosum import`, becomes simulated audio, except that ES2002a's has a real excerpt.
What is measured is kept in the CACHE folder, so that another ranker can be scored at once.
"""

import pickle
import sys
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.speakers.recordings import Recording, confusion, recording
from benchmarks.speakers.simulation import simulated
from prosum.graph import measured, measured_here, summarized
from prosum.transforms.core.intervals import covers, union
from prosum.transforms.core.records import SAMPLE_RATE, Floats, Mask, Meeting, Source, Track
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.steps import One
from prosum.transforms.storage import stat
from prosum.transforms.summary.budget import select
from prosum.transforms.transcripts import read_transcript
from prosum.transforms.transcripts.cues import utterances_from_cues
from prosum.transforms.utterances.steps import Reading
from training.ranker.conditions import spoken_words

EXCERPT, EXCERPT_START = "ES2002a", 120.0
COLUMNS = ("opening", "none", "found", "true")


def _measured(truth: Recording, folder: Path) -> tuple[dict[str, Meeting], float]:
    """The meeting with no speakers, found ones and true turns; the share with a wrong speaker."""
    path = folder / f"{truth.name}.wav"
    soundfile.write(path, truth.samples, SAMPLE_RATE)
    source = Source(truth.name, str(path), (Track(stat(str(path))),))
    turns = Meeting(source, tuple(utterances_from_cues(truth.turns)))
    meetings = {
        "none": measured_here(source, Settings(speakers="none")),
        "found": measured_here(source, Settings()),
        "true": measured(One(Reading(source, transcript=turns, is_aligned=True)), Settings()).item,
    }
    path.unlink()
    return meetings, np.divide(*confusion(truth, meetings["found"].utterances))


def _precisions(corpus: Meeting, meetings: dict[str, Meeting]) -> Floats:
    """Of the words that are heard in each summary, the share that people chose."""
    said = spoken_words(corpus)
    times = np.mean([one.word[:2] for one in said], axis=1)
    times -= EXCERPT_START if corpus.source.id == EXCERPT else 0
    chosen = corpus.labels.references.mean(axis=0)[[one.act for one in said]]

    def precision(meeting: Meeting, selected: Mask) -> float:
        return chosen[covers(union(meeting.bounds[selected]), times, times)].mean()

    found, settings = meetings["found"], Settings()
    summaries = (summarized(One(meetings[name]), settings).item for name in COLUMNS[1:])
    opening = precision(found, select(found, np.arange(len(found)), settings.budget))
    return np.array([opening, *(precision(each.meeting, each.selected) for each in summaries)])


def main() -> None:
    folder, rows = Path(sys.argv[1]).resolve(), []
    folder.mkdir(exist_ok=True)
    print("meeting  minutes speakers found  wrong ", *(f"{name:>7}" for name in COLUMNS))
    for table in (Path(name).resolve() for name in sys.argv[2:]):
        corpus = read_transcript(Source(table.stem, "", transcript=stat(str(table))))
        if not (kept := folder / f"{table.stem}.pickle").exists():
            truth = recording("es2002a") if table.stem == EXCERPT else simulated(corpus)
            kept.write_bytes(pickle.dumps(_measured(truth, folder)))
        meetings, wrong = pickle.loads(kept.read_bytes())
        rows.append(_precisions(corpus, meetings))
        sizes = [meetings["found"].seconds / 60]
        sizes += [meetings[name].speaker_codes.max() + 1 for name in ("true", "found")]
        cells = [*(f"{size:7.0f}" for size in sizes), *(f"{x:7.1%}" for x in (wrong, *rows[-1]))]
        print(f"{table.stem:8}", *cells, flush=True)
    scores = np.array(rows)
    draws = scores[np.random.default_rng(0).integers(len(rows), size=(2000, len(rows)))].mean(
        axis=1
    )
    print(f"{'mean':40}", *(f"{share:7.1%}" for share in scores.mean(axis=0)))
    for ours, theirs in [(1, 0), (2, 0), (3, 0), (2, 3)]:
        ratio = scores[:, ours].mean() / scores[:, theirs].mean()
        low, high = np.percentile(draws[:, ours] / draws[:, theirs], [2.5, 97.5])
        print(f"{COLUMNS[ours]} / {COLUMNS[theirs]}: {ratio:.2f} (95%: {low:.2f} to {high:.2f})")


if __name__ == "__main__":
    main()
