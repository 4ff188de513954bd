"""QMSum's meetings (Zhong et al. 2021, MIT), cut into sentences and given made-up times."""

import json
import os
import re
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from prosum.transforms.core.records import Indices, Meeting, Source, Utterance
from prosum.transforms.summary.budget import WORDS_PER_SECOND
from prosum.transforms.text.sentences import split_sentences

_ANNOTATION = re.compile(r"\{\w+\}|(?<=[A-Z])_")  # "{vocalsound}", and the joints of "T_V_"
_SPACED_MARK = re.compile(r" (?=[,.?!])")


@dataclass(frozen=True)
class Marked:
    meeting: Meeting
    codes: Indices  # each utterance's stretch of one topic, numbered in time order
    titles: list[str]  # of each stretch

    @property
    def edges(self) -> list[int]:
        """The first row of each stretch, and the end."""
        return np.searchsorted(self.codes, np.arange(self.codes[-1] + 2)).tolist()

    @property
    def domain(self) -> str:
        name = self.meeting.source.id
        return "Committees" if name[0].islower() else "ICSI" if name[0] == "B" else "AMI"


def _sentences(turn: str) -> list[str]:
    text = _SPACED_MARK.sub("", " ".join(_ANNOTATION.sub("", turn).split()))
    return [sentence for sentence in split_sentences(text) if re.search(r"\w", sentence)]


def _marked(name: str, content: dict) -> Marked:
    """Talk that belongs to no topic goes with the one before it, or else with the first."""
    openings = {
        int(span[0]): topic["topic"]
        for topic in content["topic_list"]
        for span in topic["relevant_text_span"]
    }
    titles, utterances, codes, now = [openings[min(openings)]], [], [], 0.0
    title = titles[0]
    for number, turn in enumerate(content["meeting_transcripts"]):
        title = openings.get(number, title)
        for sentence in _sentences(turn["content"]):
            if title != titles[-1]:
                titles[len(titles) if utterances else 0 :] = [title]
            start, now = now, now + len(sentence.split()) / WORDS_PER_SECOND
            utterances.append(Utterance(start, now, turn["speaker"], sentence))
            codes.append(len(titles) - 1)
    return Marked(Meeting(Source(name, name), tuple(utterances)), np.array(codes), titles)


def read_qmsum(part: str) -> list[Marked]:
    """`part` is "train" or "val"."""
    folder = os.environ.get("PROSUM_TEST_DATA")
    if not folder:
        sys.exit("This benchmark needs qmsum.tar.xz: set PROSUM_TEST_DATA to its folder.")
    with tarfile.open(Path(folder) / "qmsum.tar.xz") as archive:
        found = {
            Path(member.name).stem: json.load(archive.extractfile(member))
            for member in archive
            if member.isfile() and Path(member.name).parent.name == part
        }
    return [_marked(name, found[name]) for name in sorted(found)]
