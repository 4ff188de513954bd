"""`--writer local` against the same model reading the whole transcript in chunks, as peers do.

Run as `python -m benchmarks.minutes CALLS FOLDER`, with the CALLS of `benchmarks.calls`.
It takes calls evenly from the test series, and scores each kind of minutes against the published
notes. CPU times leave out loading the models, and reading the examples that open every question.
The FOLDER keeps what is written, so a run can be stopped, or shared out with `--only`.
"""

import argparse
import json
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rouge_score.rouge_scorer import RougeScorer

from prosum.transforms.core.records import Meeting
from prosum.transforms.core.settings import Settings
from prosum.transforms.minutes.local import questions
from prosum.transforms.minutes.local.runtime import Model, judge
from prosum.transforms.summary.composing import compose
from prosum.transforms.summary.steps import choose
from prosum.transforms.summary.writer import Writer
from training.outcomes.calls import published_text, read_calls

CHUNK_WORDS = 1500
SYSTEM = "You write the minutes of meetings."
MAP = "{}\n\nList the key points, decisions and action items above, in at most 100 words."
REDUCE = "{}\n\nJoin these notes into minutes of at most 300 words: points, decisions, actions."


class Shown(NamedTuple):
    text: str
    kind: str = ""
    cited: str = ""  # the speech, for whoever judges the line


def quoted(meeting: Meeting, _: str | None) -> list[Shown]:
    """The outcomes, and then the best passages up to the same length."""
    choice = choose(meeting, Settings())
    summary = compose(meeting, choice.ranking, Settings(), choice.wanted)
    rest = sorted((p for p in summary.passages if not p.outcome), key=lambda p: p.rank)
    said = " ".join(each.text or "" for each in (*summary.decisions, *summary.actions, *rest))
    return [Shown(" ".join(said.split()[:400]))]


def local(meeting: Meeting, model: str | None) -> list[Shown]:
    settings = Settings(writer="local", writer_model=model)
    overview, lines = Writer(meeting, choose(meeting, settings).ranking, settings).draft(meeting)
    shown = [Shown(overview or "")]
    for line in lines:
        cited = " ".join(meeting.utterances[row].text or "" for row in line.cites)
        shown.append(Shown(line.text or cited, line.kind, cited))
    return shown


def chunked(meeting: Meeting, model: str | None) -> list[Shown]:
    lines = np.array([f"{line.speaker}: {line.text}" for line in meeting.utterances], object)
    chunks = np.array_split(lines, -(-meeting.word_counts.sum() // CHUNK_WORDS))

    def ask(prompt: str, most_tokens: int) -> str:
        choice = Model(model).complete([SYSTEM, prompt], max_tokens=most_tokens)
        return choice["message"]["content"]

    notes = [ask(MAP.format("\n".join(chunk)), 200) for chunk in chunks]
    return [Shown(ask(REDUCE.format("\n\n".join(notes)), 550))]


WRITERS = {write.__name__: write for write in (quoted, local, chunked)}


def _kept(folder: Path, name: str, meeting: Meeting, model: str | None) -> dict[str, Any]:
    path = folder / name / f"{meeting.source.id}.json"
    if not path.exists():
        with Model(model).primed([questions.WRITE, *questions.WRITTEN]):
            judge()
        begun = time.process_time()
        lines = [line._asdict() for line in WRITERS[name](meeting, model)]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"seconds": time.process_time() - begun, "lines": lines}))
    return json.loads(path.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calls", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=9)
    parser.add_argument("--chunked", type=int, default=2, help="on so many, of middle length")
    parser.add_argument("--only", choices=WRITERS)
    parser.add_argument("--model", help="as for --writer-model")
    arguments = parser.parse_args()
    meetings = [call.meeting for call in read_calls(arguments.calls, test=True)]
    meetings = [meetings[int(at)] for at in np.linspace(0, len(meetings) - 1, arguments.count)]
    middle = np.median([meeting.word_counts.sum() for meeting in meetings])
    meetings.sort(key=lambda meeting: abs(meeting.word_counts.sum() - middle))
    scorer = RougeScorer(["rouge1", "rouge2"], use_stemmer=True)

    def measure(name: str, meeting: Meeting) -> list[float]:
        kept = _kept(arguments.folder, name, meeting, arguments.model)
        text = " ".join(line["text"] for line in kept["lines"])
        scores = scorer.score(published_text(arguments.calls / meeting.source.id), text).values()
        rouges = (100 * each.fmeasure for each in scores)
        return [meeting.word_counts.sum(), *rouges, len(text.split()), kept["seconds"]]

    few = meetings[: arguments.chunked]
    print("| Minutes | Calls | Their words | ROUGE-1 | ROUGE-2 | Words | CPU s |")
    for name, own in (("quoted", meetings), ("local", meetings), ("local", few), ("chunked", few)):
        if arguments.only in (None, name):
            means = np.mean([measure(name, meeting) for meeting in own], axis=0)
            print(f"| {name} | {len(own)} |", *(f"{mean:.1f} |" for mean in means), flush=True)


if __name__ == "__main__":
    main()
