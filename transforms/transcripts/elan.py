"""ELAN's annotation files. Their tiers are read as a TextGrid's are."""

from math import nan
from xml.etree.ElementTree import Element

from prosum.transforms.core.records import Seconds, Source, Utterance
from prosum.transforms.transcripts.decoding import Document
from prosum.transforms.transcripts.textgrid import cues_of_tiers


def read(document: Document, source: Source) -> list[Utterance]:
    root = document.xml("ELAN's XML")
    # The recording's time at the annotations' zero. A sound file's counts before a video's.
    media = sorted(
        root.iter("MEDIA_DESCRIPTOR"), key=lambda m: "audio" not in m.get("MIME_TYPE", "")
    )
    origin = _seconds(media[0].get("TIME_ORIGIN", "0")) if media else 0
    slots = {
        slot.get("TIME_SLOT_ID"): round(origin + _seconds(slot.get("TIME_VALUE", "")), 3)
        for slot in root.iter("TIME_SLOT")
    }

    def interval(annotation: Element) -> Utterance:
        start, end = (slots.get(annotation.get(f"TIME_SLOT_REF{n}"), nan) for n in (1, 2))
        return Utterance(start, end, None, annotation.findtext("ANNOTATION_VALUE", "").strip())

    # A tier with a parent holds its translation, glosses or words.
    tiers = [tier for tier in root.findall("TIER") if not tier.get("PARENT_REF")]
    return cues_of_tiers(
        (
            tier.get("PARTICIPANT") or tier.get("TIER_ID", "").removeprefix("default"),
            [interval(annotation) for annotation in tier.iter("ALIGNABLE_ANNOTATION")],
        )
        for tier in tiers
    )


def _seconds(milliseconds: str) -> Seconds:
    try:
        return float(milliseconds) / 1000
    except ValueError:
        return nan
