"""A finished summary, as every output format sees it."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np
import pyarrow as pa

from prosum.transforms.core.records import Floats, Indices, Mask, Meeting, Ranking, Seconds, Source
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.wording import counted
from prosum.transforms.text.language import is_english
from prosum.transforms.transcripts.tables.arrow import to_table


@dataclass(frozen=True)
class Passage:
    """Chosen utterances that one speaker says in a row: a line of the summary."""

    indices: tuple[int, ...]  # into the meeting's utterances, in time order
    start: Seconds
    end: Seconds
    speaker: str | None
    text: str | None  # for display: fillers and stutters are dropped
    recognized: bool
    rank: int  # the best rank among its utterances
    reasons: tuple[str, ...]
    section: int  # into the summary's sections
    key: bool  # one of the few to read or hear first
    outcome: Literal["decision", "action"] | None = None  # it is quoted whole in that list


@dataclass(frozen=True)
class Quotation:
    """A decision or a next step, with the context that it needs to stand alone."""

    indices: tuple[int, ...]  # into the meeting's utterances, in time order
    start: Seconds
    end: Seconds
    speaker: str | None  # who speaks first
    text: str  # a reply follows a dash and its speaker's name: "Shall we wait? — Ana: Yes."
    recognized: bool = False
    id: str = ""  # the same in every run
    # Of an action: who will do it, by when in the speaker's words, and whether it has been done.
    owner: str | None = None
    due: str | None = None
    done: bool = False
    checked: bool = False  # the owner added it, or worded it
    written: bool = False  # a model wrote the text, and the rows are what it cites


@dataclass(frozen=True)
class Minutes:
    """What a language model wrote, besides the decisions and the actions."""

    model: str
    overview: str | None
    points: tuple[Quotation, ...]  # in time order


@dataclass(frozen=True)
class Section:
    """A stretch of the meeting on one topic."""

    start: Seconds
    end: Seconds
    # The input's name for the topic, or phrases from shown speech: never from the rest.
    title: str | None


@dataclass(frozen=True, eq=False)
class Summary:
    meeting: Meeting
    settings: Settings
    ranking: Ranking
    selected: Mask
    passages: tuple[Passage, ...]  # in time order
    sections: tuple[Section, ...]  # in time order; some may have no passage
    quality: Mapping[str, float]  # scores against the meeting's labels, when it has any
    section_codes: Indices  # each utterance's place in `sections`
    about: str | None = None  # the subject, in a line
    decisions: tuple[Quotation, ...] = ()  # in time order, whatever the budget
    actions: tuple[Quotation, ...] = ()
    minutes: Minutes | None = None
    unwritten: str | None = None  # why the writer gave no new minutes
    unheard: str | None = None  # why lines were not heard again

    def __repr__(self) -> str:
        return f"<Summary of {self.title!r}: {counted(len(self.passages), 'passage')}>"

    @property
    def source(self) -> Source:
        return self.meeting.source

    @property
    def date(self) -> str | None:
        """ISO 8601, with or without a time, if a file name, a manifest or an edit gives it."""
        return self.source.date

    def to_dict(self) -> dict[str, Any]:
        """What summary.json says of the meeting itself."""
        meeting, ranking, source = self.meeting, self.ranking, self.meeting.source
        chosen = np.flatnonzero(self.selected).tolist()
        speakers = (utterance.speaker for utterance in meeting.utterances if utterance.speaker)
        return {
            "id": source.id,
            "title": self.title,
            "about": self.about,
            "date": source.date,
            "date_is_guess": source.date_is_guess,
            "seconds": meeting.seconds,
            "summary_seconds": round(float(meeting.durations[chosen].sum()), 3),
            "shown_seconds": round(float(meeting.durations[self.shown].sum()), 3),
            "speakers": list(dict.fromkeys(speakers)),
            "speakers_found": meeting.speakers_found,
            "caveats": list(meeting.caveats),
            "lines": list(meeting.lines),
            "used": list(ranking.used),
            "notes": list(self.notes),
            "feature_weights": dict(ranking.feature_weights),
            "quality": {name: value for name, value in self.quality.items() if np.isfinite(value)},
            "decisions": list(map(_quoted, self.decisions)),
            "actions": list(map(_quoted, self.actions)),
            "minutes": self.minutes
            and vars(self.minutes) | {"points": list(map(_quoted, self.minutes.points))},
            "outcomes_not_sought": self.outcomes_not_sought,
            "utterances": [
                {
                    "start": float(meeting.starts[index]),
                    "end": float(meeting.ends[index]),
                    "speaker": meeting.utterances[index].speaker,
                    "text": meeting.utterances[index].text,
                    "score": float(ranking.scores[index]),
                    "rank": int(ranking.ranks[index]),
                    "recognized": meeting.utterances[index].recognized,
                    "heard_again": meeting.utterances[index].heard_again,
                }
                for index in chosen
            ],
            "passages": list(map(_fields, self.passages)),
            "sections": [asdict(section) for section in self.sections],
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False, allow_nan=False)

    @property
    def listed(self) -> tuple[Quotation, ...]:
        """The decisions, the actions and any written points."""
        return (*self.decisions, *self.actions, *(self.minutes.points if self.minutes else ()))

    @property
    def shown(self) -> Mask:
        """All that is meant for others: the selected utterances, and those quoted as outcomes."""
        quoted = [row for each in self.listed for row in each.indices]
        return self.selected | np.isin(np.arange(len(self.selected)), quoted)

    @property
    def outcomes_not_sought(self) -> Literal["words", "language", "ranker"] | None:
        """What kept decisions and next steps from being looked for, if anything did."""
        scores = self.ranking.decision_scores
        if self.minutes or (scores is not None and not np.isnan(scores).all()):
            return None
        was_ranked_unread = self.settings.ranker == "auto" and "text" not in self.ranking.used
        if (self.meeting.added_text and was_ranked_unread) or not self.meeting.has_text:
            return "words"
        return "ranker" if is_english(self.meeting.tokens) else "language"

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader should know about how the input was read."""
        return (
            *self.source.notes,
            *self.meeting.notes,
            *filter(None, [self.unwritten, self.unheard]),
        )

    @property
    def utterances(self) -> pa.Table:
        """Every utterance, chosen or not, as utterances.parquet has them."""
        table = to_table(self.meeting)
        added = {
            "score": pa.array(self.ranking.scores, pa.float64()),
            "decision_score": self._column(self.ranking.decision_scores),
            "action_score": self._column(self.ranking.action_scores),
            "rank": pa.array(self.ranking.ranks, pa.int64()),
            "selected": pa.array(self.selected),
            "section": pa.array(self.section_codes, pa.int64()),
            "meeting": pa.repeat(self.source.id, len(table)),
        }
        for place, (name, column) in enumerate(added.items(), table.column_names.index("text") + 1):
            table = table.add_column(place, name, column)
        again = pa.array([line.heard_again for line in self.meeting.utterances], pa.bool_())
        return table.add_column(table.column_names.index("recognized") + 1, "heard_again", again)

    def _column(self, scores: Floats | None) -> pa.Array:
        values = [None] * len(self.meeting) if scores is None else scores
        return pa.array(values, pa.float64(), from_pandas=True)

    @property
    def title(self) -> str:
        """The meeting's name, without the folders it was in."""
        return self.source.title or self.source.id.rpartition("/")[2]


def _fields(line: Passage | Quotation) -> dict[str, Any]:
    return {name: value for name, value in vars(line).items() if name != "indices"}


def _quoted(quotation: Quotation) -> dict[str, Any]:
    return {**_fields(quotation), "rows": list(quotation.indices)}
