"""TTML, also called DFXP: what YouTube and broadcasters give as XML."""

import html
import re
from collections.abc import Iterator
from math import isnan, nan
from xml.etree.ElementTree import Element

from prosum.transforms.core.records import Seconds
from prosum.transforms.transcripts.captions.blocks import Block
from prosum.transforms.transcripts.decoding import Document
from prosum.transforms.transcripts.times import seconds_in

_COUNTED = re.compile(r"(\d+(?:\.\d+)?)(h|m|s|ms|f|t|)")
_FRAMES = re.compile(r"(\d+:\d\d:\d\d):(\d+(?:\.\d+)?)")
_HIDING = {("textDecoration", "lineThrough"), ("display", "none"), ("visibility", "hidden")}


def read_blocks(document: Document) -> list[Block]:
    root = document.xml("TTML")
    for element in root.iter():  # each version of the standard has namespaces of its own
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name.rpartition("}")[2]: value for name, value in element.items()}
    try:
        return [b for body in root.findall("body") for b in _Reader(root).blocks(body, 0, {})]
    except RecursionError:
        raise document.error("its XML is nested too deeply") from None


class _Reader:
    def __init__(self, root: Element) -> None:
        def rate(name: str, default: float) -> float:
            numbers = [float(n) for n in re.findall(r"[1-9]\d{0,9}", root.get(name, ""))]
            return numbers[0] / (numbers[1:] or [1])[0] if numbers else default

        frames = rate("frameRate", 30) * rate("frameRateMultiplier", 1)
        ticks = rate("tickRate", frames if root.get("frameRate") else 1)
        self._units = {"h": 3600, "m": 60, "ms": 0.001, "f": 1 / frames, "t": 1 / ticks}
        self._names = {agent.get("id"): agent.findtext("name") for agent in root.iter("agent")}
        self._hiding: set[str | None] = set()
        for style in root.iter("style"):
            self._hiding |= {style.get("id")} if self._hides(style) else set()

    def blocks(self, element: Element, origin: Seconds, above: dict[str, str]) -> Iterator[Block]:
        """Times count from the start of the element above, whose speaker and style carry on."""
        start = origin + self._seconds(element.get("begin", "0"))
        element.attrib = above | element.attrib
        is_timed = element.get("begin") or element.find("span[@begin]") is None
        if element.tag in ("p", "span") and is_timed:
            end = origin + self._seconds(element.get("end", ""))
            end = start + self._seconds(element.get("dur", "")) if isnan(end) else end
            lines = [" ".join(line.split()) for line in self._marked(element).split("\0")]
            agent = element.get("agent")
            speaker = self._names.get(agent) or agent
            yield Block(round(start, 3), round(end, 3), [*filter(None, lines)], None, speaker)
            return
        above = {name: value for name, value in element.items() if name == "agent"}
        above |= {"display": "none"} if self._hides(element) else {}
        for child in element:
            if child.tag in ("div", "p", "span"):
                yield from self.blocks(child, start, above)

    def _marked(self, element: Element) -> str:
        """In WebVTT's markup, with a null for each line break."""
        if element.tag not in ("p", "span"):
            return "\0" * (element.tag == "br")
        inner = (self._marked(child) + html.escape(child.tail or "") for child in element)
        text = html.escape(element.text or "") + "".join(inner)
        return f"<s>{re.sub('</?s>', '', text)}</s>" if self._hides(element) else text

    def _hides(self, element: Element) -> bool:
        own = {(name, word) for name, value in element.items() for word in value.split()}
        return bool(own & _HIDING or self._hiding.intersection(element.get("style", "").split()))

    def _seconds(self, time: str) -> Seconds:
        if counted := _COUNTED.fullmatch(time := time.strip()):
            return float(counted[1]) * self._units.get(counted[2], 1)
        if framed := _FRAMES.fullmatch(time):
            return seconds_in(framed[1]) + float(framed[2]) * self._units["f"]
        return seconds_in(time) if time else nan
