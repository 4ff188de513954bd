"""Other summarizers, on dialogue acts."""

from collections.abc import Sequence
from functools import partial
from types import SimpleNamespace

import numpy as np
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.summarizers.lsa import LsaSummarizer
from sumy.summarizers.luhn import LuhnSummarizer
from sumy.summarizers.text_rank import TextRankSummarizer
from sumy.utils import get_stop_words

from benchmarks.model.scoring import BUDGET, Tables, Tally
from prosum.transforms.core.records import Mask, Meeting
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.words import tokens
from prosum.transforms.research.evaluation.scores import METRICS
from prosum.transforms.summary.budget import select
from prosum.transforms.summary.quality import Scorer
from prosum.transforms.summary.steps import choose
from prosum.transforms.text.english import FILLERS
from training.ranker.corpus import Labelled

SHOWN = ("word_precision", "rouge1_f", "rouge2_f", "decision_recall")


def _sumy(summarizer_type: type, meeting: Meeting) -> Mask:
    """Each utterance is a sentence. Fillers join sumy's own stop words."""
    summarizer = summarizer_type(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english") | FILLERS
    tokenizer = SimpleNamespace(to_words=tokens)
    sentences = [Sentence(utterance.text, tokenizer) for utterance in meeting.utterances]
    order: list[int] = []

    def note_order(best_first: list) -> list:
        order.extend(sentence.order for sentence in best_first)
        return []

    summarizer(ObjectDocumentModel([Paragraph(sentences)]), note_order)
    return select(meeting, np.array(order), BUDGET)


def _ours(ranker: str, meeting: Meeting) -> Mask:
    return choose(meeting, Settings(BUDGET, ranker)).wanted


SYSTEMS = {
    "Random": partial(_ours, "random"),
    "sumy LexRank": partial(_sumy, LexRankSummarizer),
    "sumy TextRank": partial(_sumy, TextRankSummarizer),
    "sumy LSA": partial(_sumy, LsaSummarizer),
    "sumy Luhn": partial(_sumy, LuhnSummarizer),
    "**prosum**": partial(_ours, "auto"),
    "Oracle": partial(_ours, "oracle"),
}


def tables(meetings: Sequence[Labelled]) -> Tables:
    tally = Tally()
    for labelled in meetings:
        scorer = Scorer(labelled.meeting)
        for title, system in SYSTEMS.items():
            scores = scorer.score(system(labelled.meeting))
            tally.add(title, labelled.corpus, {METRICS[name]: scores.get(name) for name in SHOWN})
    yield "peers", tally.table("System", map(METRICS.get, SHOWN))
