"""What ICSI and AMI share: dialogue acts, topics, and summaries linked to an abstract."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np

from prosum.transforms import storage
from prosum.transforms.core.errors import InputError
from prosum.transforms.core.records import Labels, Meeting, Source, Utterance
from prosum.transforms.research.corpora.acts import Act, read_act
from prosum.transforms.research.corpora.nxt import Annotations, Release, id_of, number
from prosum.transforms.research.corpora.word_prosody import prosody_columns

# Jauhar's scale of noteworthiness.
NOT_EXTRACTED, EXTRACTED, LINKED_TO_ABSTRACT = 1.0, 2.0, 3.0


@dataclass(frozen=True)
class Corpus:
    """What differs from one corpus to another."""

    act_layer: str  # dialogue acts are in <meeting>.<agent>.<act_layer>.xml
    recordings: tuple[str, ...]  # what follows the meeting in an audio file's name; best first

    def meetings(self, release: Release) -> list[str]:
        """The names of the meetings that have dialogue acts."""
        names = release.names("", f".{self.act_layer}.xml")
        return sorted({name.partition(".")[0] for name in names})

    def acts(self, annotations: Annotations) -> list[Act]:
        """The acts that have words, in time order."""
        acts = [
            act
            for name, root in annotations.layer(self.act_layer).items()
            for element in root
            if (act := read_act(annotations, element, _speaker(name, element)))
        ]
        annotations.check_links()
        if not acts:
            raise InputError(f"{annotations.meeting}: none of its dialogue acts has timed words")
        return sorted(acts, key=lambda act: (act.utterance.start, act.utterance.end))

    def read(
        self, release: Release, name: str, references: Sequence[Collection[str]] = ()
    ) -> Meeting:
        """One meeting. `references`, each a set of act ids, replace the release's own summary."""
        annotations = Annotations(release, name)
        acts = self.acts(annotations)
        self._check_references(annotations, references)
        return Meeting(
            Source(name, storage.join(release.path, name)),
            _with_topics(annotations, [act.utterance for act in acts]),
            prosody_columns(annotations, acts),
            _labels(annotations, [act.id for act in acts], references),
            notes=annotations.check_links(),
        )

    def _check_references(
        self, annotations: Annotations, references: Sequence[Collection[str]]
    ) -> None:
        known = {id_of(act) for root in annotations.layer(self.act_layer).values() for act in root}
        if unknown := sorted(set().union(*references) - known):
            raise InputError(
                f"the references name {unknown[0]}, which is no dialogue act of "
                f"{annotations.meeting}: are they for this release?"
            )


def _speaker(file_name: str, act: Element) -> str:
    """ICSI names the person. AMI has only the agent's letter."""
    return act.get("participant") or file_name.split(".")[1]


def _topic_name(annotations: Annotations, topic: Element) -> str:
    """The annotator's own words, or else the name chosen from the list of AMI's scenario."""
    listed = (kind.get("name") for kind in annotations.pointed_at(topic, "scenario_topic_type"))
    own = topic.get("other_description") or topic.get("description")
    return own or next(listed, None) or "topic"


def _with_topics(annotations: Annotations, utterances: list[Utterance]) -> tuple[Utterance, ...]:
    """Each utterance takes the top-level topic under way when it starts."""
    topics = []
    for root in annotations.layer("topic").values():
        for topic in root:
            times = (number(child, "starttime") for child in annotations.children(topic))
            if known := [time for time in times if not math.isnan(time)]:
                topics.append((min(known), _topic_name(annotations, topic)))
    if not topics:
        return tuple(utterances)
    starts, names = zip(*sorted(topics), strict=True)
    distinct = _numbered(names)
    return tuple(
        utterance._replace(topic=distinct[max(0, bisect_right(starts, utterance.start) - 1)])
        for utterance in utterances
    )


def _numbered(names: Sequence[str]) -> list[str]:
    """Tell repeated names apart, so that two stretches of chitchat stay two topics."""
    seen: Counter[str] = Counter()
    distinct = []
    for name in map(str.strip, names):
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct


def _labels(
    annotations: Annotations, ids: list[str], references: Sequence[Collection[str]]
) -> Labels | None:
    extracted = {
        id_of(act)
        for root in annotations.layer("extsumm").values()
        for act in annotations.children(root)
    }
    if not references and not extracted:
        return None
    masks = np.array([[id in chosen for id in ids] for chosen in references or [extracted]])
    links = _links(annotations)
    if not links:
        return Labels(masks)
    relevance = [
        LINKED_TO_ABSTRACT if id in links else EXTRACTED if id in extracted else NOT_EXTRACTED
        for id in ids
    ]

    def supported(section: str) -> tuple[tuple[str, ...], ...] | None:
        """None where the abstract has no such section: ICSI's have none for actions."""
        roots = annotations.layer("abssumm").values()
        found = [element for root in roots for element in root.iter(section)]
        listed = {id_of(sentence) for element in found for sentence in element.iter("sentence")}
        return tuple(tuple(sorted(links.get(id, set()) & listed)) for id in ids) if found else None

    return Labels(masks, np.array(relevance), supported("decisions"), supported("actions"))


def _links(annotations: Annotations) -> dict[str, set[str]]:
    """For each linked act, the sentences of the abstractive summary that it supports."""
    links: dict[str, set[str]] = {}
    for root in annotations.layer("summlink").values():
        for link in root:
            sentences = {id_of(found) for found in annotations.pointed_at(link, "abstractive")}
            for act in annotations.pointed_at(link, "extractive"):
                links.setdefault(id_of(act), set()).update(sentences)
    return links
