"""What a writer is given of a meeting, and asking it for the minutes."""

from dataclasses import dataclass, replace

import numpy as np

from prosum.transforms.core.records import Meeting, Ranking
from prosum.transforms.core.settings import Settings
from prosum.transforms.minutes.checking import Checker, terms_in
from prosum.transforms.minutes.drafting import Drafter, Line, shortlist
from prosum.transforms.minutes.local import models
from prosum.transforms.minutes.local.drafting import LocalDrafter, Passage
from prosum.transforms.minutes.local.runtime import Model
from prosum.transforms.minutes.server import Server
from prosum.transforms.summary.corrections import revised
from prosum.transforms.summary.display import tidy
from prosum.transforms.summary.outcomes import find_outcomes
from prosum.transforms.summary.passages import passages
from prosum.transforms.summary.promises import stating_sentence
from prosum.transforms.summary.sections import section_codes
from prosum.transforms.text.language import is_english


@dataclass
class Writer:
    """For one meeting. What it reads is chosen before any name or word is corrected."""

    meeting: Meeting
    ranking: Ranking
    settings: Settings

    def __post_init__(self) -> None:
        meeting, ranking, settings = self.meeting, self.ranking, self.settings
        self.asked: Server | Model
        if settings.writer != "local":
            self.asked = Server(settings.writer or "", settings.writer_model)
            self.rows = shortlist(meeting, ranking, settings.writer_reads)
            return
        self.asked = Model(settings.writer_model)
        lists = zip(("decision", "action"), find_outcomes(revised(meeting), ranking), strict=True)
        outcomes = [Line(kind, q.indices, None, q.owner, q.due) for kind, own in lists for q in own]
        self._sorts = ranking.decision_scores is None or np.isnan(ranking.decision_scores).all()
        self._passages = passages(meeting, ranking, outcomes, settings.writer_reads)
        self.rows = sorted({row for passage in self._passages for row in passage.rows})

    @property
    def title(self) -> str | None:
        is_local = isinstance(self.asked, Model)
        return models.title_of(self.asked.model) if is_local else self.asked.model

    def terms(self, shown: Meeting) -> list[str]:
        """Those of the glossary that may have been said in what it reads."""
        said = " ".join(shown.utterances[row].text or "" for row in self.rows)
        return terms_in(said, self.settings.glossary.terms)

    def draft(self, shown: Meeting) -> tuple[str | None, list[Line]]:
        """The overview and the lines, from the meeting as its readers see it."""
        own = self.settings.writer_instructions
        checker = Checker(shown, bool(own), self.terms(shown))
        if isinstance(self.asked, Server):
            topics = section_codes(self.meeting)
            return Drafter(self.asked, shown, checker, topics, own).draft(self.rows)
        english = is_english(shown.tokens)
        fluent = (u._replace(text=u.text and tidy(u.text, english)) for u in shown.utterances)
        shown = replace(shown, utterances=tuple(fluent))
        drafter = LocalDrafter(self.asked, shown, checker, own)
        return drafter.draft([_stated(each, shown) for each in self._passages], bool(self._sorts))


def _stated(passage: Passage, meeting: Meeting) -> Passage:
    """With the sentence that states its outcome, to which the model is pointed."""
    if passage.quoted.kind == "point":
        return passage
    said = " ".join(meeting.utterances[row].text or "" for row in passage.quoted.cites)
    return passage._replace(quoted=passage.quoted._replace(text=stating_sentence(said)))
