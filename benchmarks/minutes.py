"""`--writer local` against the same model reading the whole transcript in chunks, as peers do.

Run as `python -m benchmarks.minutes CALLS`, on the same folder as `benchmarks.calls`.
It takes calls evenly from the test series, and scores each kind of minutes against the published
notes. CPU times leave out loading the model, and reading the examples that open every question.
"""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from rouge_score.rouge_scorer import RougeScorer

from prosum.transforms.core.records import Meeting
from prosum.transforms.core.settings import Settings
from prosum.transforms.minutes.local import questions
from prosum.transforms.minutes.local.runtime import Model
from prosum.transforms.summary.composing import compose
from prosum.transforms.summary.steps import choose
from prosum.transforms.summary.writer import Writer
from training.outcomes.calls import read_calls

CHUNK_WORDS = 1500
SYSTEM = "You write the minutes of meetings."
MAP = "{}\n\nList the key points, decisions and action items above, in at most 100 words."
REDUCE = "{}\n\nJoin these notes into minutes of at most 300 words: points, decisions, actions."


def published(folder: Path) -> str:
    notes = json.loads((folder / "notes.json").read_text("utf-8"))
    lists = {"decision": notes.get("decisions", ()), "action": notes.get("action_items", ())}
    lists["highlight"] = [each for own in notes.get("highlights", {}).values() for each in own]
    return " ".join(note[field] for field, own in lists.items() for note in own)


def quoted(meeting: Meeting, _: str | None) -> list[str]:
    """The outcomes, and then the best passages up to the same length."""
    choice = choose(meeting, Settings())
    summary = compose(meeting, choice.ranking, Settings(), choice.wanted)
    rest = sorted((p for p in summary.passages if not p.outcome), key=lambda p: p.rank)
    said = " ".join(each.text or "" for each in (*summary.decisions, *summary.actions, *rest))
    return [" ".join(said.split()[:400])]


def local(meeting: Meeting, model: str | None) -> list[str]:
    settings = Settings(writer="local", writer_model=model)
    overview, lines = Writer(meeting, choose(meeting, settings).ranking, settings).draft(meeting)
    said = [" ".join(meeting.utterances[row].text or "" for row in line.cites) for line in lines]
    for line, cited in zip(lines, said, strict=True):
        print(json.dumps({"id": meeting.source.id, **line._asdict(), "said": cited}), flush=True)
    print(json.dumps({"id": meeting.source.id, "overview": overview}))
    return [overview or "", *(line.text or cited for line, cited in zip(lines, said, strict=True))]


def chunked(meeting: Meeting, model: str | None) -> list[str]:
    lines = np.array([f"{line.speaker}: {line.text}" for line in meeting.utterances], object)
    chunks = np.array_split(lines, -(-meeting.word_counts.sum() // CHUNK_WORDS))

    def ask(prompt: str, most_tokens: int) -> str:
        choice = Model(model).complete([SYSTEM, prompt], max_tokens=most_tokens)
        return choice["message"]["content"]

    notes = [ask(MAP.format("\n".join(chunk)), 200) for chunk in chunks]
    return [ask(REDUCE.format("\n\n".join(notes)), 550)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calls")
    parser.add_argument("--count", type=int, default=7)
    parser.add_argument("--chunked", type=int, default=1, help="on so many, of middle length")
    parser.add_argument("--model", help="as for --writer-model")
    arguments = parser.parse_args()
    meetings = [call.meeting for call in read_calls(arguments.calls, test=True)]
    meetings = [meetings[int(at)] for at in np.linspace(0, len(meetings) - 1, arguments.count)]
    middle = np.median([meeting.word_counts.sum() for meeting in meetings])
    meetings.sort(key=lambda meeting: abs(meeting.word_counts.sum() - middle))
    scorer = RougeScorer(["rouge1", "rouge2"], use_stemmer=True)

    def measure(write: Callable[[Meeting, str | None], list[str]], meeting: Meeting) -> list[float]:
        with Model(arguments.model).primed([questions.SHORTEN, *questions.SHORTENED]):
            begun = time.process_time()
        text = " ".join(write(meeting, arguments.model))
        seconds = time.process_time() - begun
        scores = scorer.score(published(Path(arguments.calls, meeting.source.id)), text).values()
        row = [*(100 * each.fmeasure for each in scores), len(text.split()), seconds]
        print("#", write.__name__, meeting.source.id, meeting.word_counts.sum(), np.round(row, 1))
        return row

    rows = {
        write.__name__: [measure(write, each) for each in meetings] for write in (quoted, local)
    }
    rows["local, on the same"] = rows["local"][: arguments.chunked]
    rows["chunked"] = [measure(chunked, each) for each in meetings[: arguments.chunked]]
    print("| Minutes | Calls | ROUGE-1 | ROUGE-2 | Words | CPU s |\n" + "| --- " * 6 + "|")
    for name, own in rows.items():
        print(f"| {name} | {len(own)} |", *(f"{mean:.1f} |" for mean in np.mean(own, axis=0)))


if __name__ == "__main__":
    main()
