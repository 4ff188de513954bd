"""Every object that has a time or a text. Those at one path in the JSON are a layer."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import isfinite, isnan, nan
from typing import Any
from unicodedata import normalize

from prosum.transforms.transcripts import fields, limits
from prosum.transforms.transcripts.strings import MICROPHONE, SYSTEM, tidy, without_debris
from prosum.transforms.transcripts.times import seconds_in

_TEXT = fields.names(["punctuatedword"], fields.TEXT, ["display", "value"])
_CHANNEL = fields.names(["channellabel", "channeltag", "channel", "channelindex"])
# A name beats the number or the account's id beside it.
_SPEAKER = fields.names(
    ["speakerdisplayname", "speakername", "detectedspeakername", "speakerinfo"], fields.SPEAKER
)
_ID = fields.names(["id", "speakerid", "speaker", "label", "index"])
_OWN_NAME = fields.names(["name", "displayname", "speakername"])
_NAME = fields.names(_OWN_NAME, ["label", "diarizationlabel", "id"])
_ROSTERS = ("speakers", "speakernames", "speakermap", "participants")
_SOURCES = {"microphone": MICROPHONE, "mic": MICROPHONE, "system": SYSTEM, "speaker": SYSTEM}
_GUESSES = ("alternatives", "nbest")  # the first is the best
_HOLDERS = (*_GUESSES, "timestamps", "offsets", "timestamp", "time", "times", "timing", "range")
_NOT_SPEECH = re.compile(
    r"translat|summar|chapter|highlight|entit|search|char(?:s|acters)|phoneme|syllab"
)


@dataclass(eq=False, slots=True)
class Item:
    start: float = nan  # in the file's own unit, unless it states one
    end: float = nan
    speaker: str | None = None
    channel: str | None = None
    text: str | None = None  # as written, with any space before it
    parent: "Item | None" = None  # the timed item that holds it
    is_clock: bool = False


Path = tuple[str, ...]


def layers_in(content: object, file: str) -> list[list[Item]]:
    layers = defaultdict(list)
    for count, (path, item) in enumerate(_items(content, ("",), Item())):
        limits.check_count(file, count, 4 * limits.MAX_ROWS, "objects")
        layers[path].append(item)
    names = dict(_rosters(content))
    for item in (item for items in layers.values() for item in items if item.speaker):
        item.speaker = names.get((item.speaker or "").removeprefix("Speaker "), item.speaker)
    return [
        items
        for path, items in layers.items()
        if ("[]" in path or len(items) > 1) and not all(isnan(item.start) for item in items)
    ]


def _rosters(node: object) -> Iterator[tuple[str, str]]:
    """The ids and names of speakers who are listed apart from what they say."""
    for key, child in node.items() if isinstance(node, dict) else ():
        if fields.bare(key) not in _ROSTERS:
            yield from _rosters(child)
            continue
        listed = [(None, each) for each in child] if isinstance(child, list) else []
        for id, name in child.items() if isinstance(child, dict) else listed:
            if isinstance(name, dict):
                id = name.get(fields.first_of(_ID, name), id)
                name = name.get(fields.first_of(_OWN_NAME, name))
            if (id := _name(id)) and isinstance(name, str) and (name := _name(name)):
                yield id.removeprefix("Speaker "), name


def _items(node: Any, path: Path, above: Item) -> Iterator[tuple[Path, Item]]:
    key = path[-2] if path[-1] == "[]" else path[-1]
    if isinstance(node, list) and len(node) == 3:  # ["word", 0.5, 0.9], in any order
        texts, times = ([each for each in node if type(each) is kind] for kind in (str, float))
        if (len(texts), len(times)) == (1, 2) and path[-1] == "[]":
            node = {"text": texts[0], "start": times[0], "end": times[1]}
    if isinstance(node, list):
        for number, child in enumerate(node[:1] if key in _GUESSES else node):
            if key == "channels":
                above = Item(channel=f"Channel {number}")
            if isinstance(child, list | dict):
                yield from _items(child, (*path, "[]"), above)
    elif isinstance(node, dict):
        item = _item(_flattened(node), key, above)
        if item.text is not None or (item.speaker and not isnan(item.start)):
            yield path, item
        for name, child in zip(map(fields.bare, node), node.values(), strict=True):
            are_parts = name == "tokens" and not isnan(item.start)  # of words, and of letters
            if isinstance(child, list | dict) and not are_parts and not _NOT_SPEECH.search(name):
                yield from _items(child, (*path, re.sub(r"\d+", "", name)), item)


def _flattened(node: dict[str, Any]) -> dict[str, Any]:
    """With the fields of its best guess, and of an object or a pair that holds its times."""
    flat = {fields.bare(name): value for name, value in node.items()}
    for name in _HOLDERS:
        match flat.get(name):
            case [dict(inner), *_] if name in _GUESSES:
                flat = {fields.bare(name): value for name, value in inner.items()} | flat
            case dict(inner) if fields.first_of(fields.START, inner):
                flat = {fields.bare(name): value for name, value in inner.items()} | flat
            case [float() | str() | None as start, float() | str() | None as end]:
                flat = {"start": start, "end": end} | flat
    return {name: value for name, value in flat.items() if not isinstance(value, list)}


@lru_cache(maxsize=256)
def _roles(names: tuple[str, ...], key: str) -> tuple[str | None, ...]:
    """Whose name `name` is, a word's or a speaker's, only the list's own name tells."""
    text = fields.first_of(_TEXT, names) or ("name" if key == "words" else None)
    is_speakers = text not in (None, "name") or "speaker" in key
    speaker = fields.first_of(_SPEAKER, (n for n in names if n != "name" or is_speakers))
    return (*fields.time_fields(names), text, speaker, fields.first_of(_CHANNEL, names))


def _item(flat: dict[Any, Any], key: str, above: Item) -> Item:
    present = tuple(
        name
        for name, value in flat.items()
        if value is not None and (value != "" or name not in _SPEAKER)
    )
    *times, text, speaker, channel = _roles(present, key)
    start, end, duration = (_time(flat[name], name) if name else nan for name in times)
    words = flat.get(text)
    if isinstance(words, float) and text != "value":  # a number that lost its quotes
        words = _name(words)
    # A field called just `speaker` or `channel` numbers them; a tag or an id is a name already.
    who = _name(flat.get(speaker), "Speaker " if speaker == "speaker" else "")
    # A recorder on one person's computer knows only which way the sound came.
    holder = flat[speaker] if isinstance(flat.get(speaker), dict) else flat
    if not (who := who or above.speaker) and isinstance(source := holder.get("source"), str):
        who = _SOURCES.get(fields.bare(normalize("NFKC", source)))
    return Item(
        start,
        round(start + duration, 6) if isnan(end) else end,
        above.speaker if (speaker, who) == ("speakertag", "0") else who,
        _name(flat.get(channel), "Channel ") or above.channel,
        without_debris(words) if isinstance(words, str) else None,
        above.parent if isnan(above.start) else above,
        isinstance(flat.get(times[0]), str) and ":" in flat[times[0]],
    )


def _time(value: object, name: str) -> float:
    if isinstance(value, dict):  # a protocol buffer's duration leaves out what is zero
        parts = (value.get("seconds", value.get("relative", 0.0)), value.get("nanos", 0.0))
        return _time(parts[0], "") + _time(parts[1], "") / 1e9
    if not isinstance(value, float | str):
        return nan
    try:
        number = float(value.replace(",", ".") if isinstance(value, str) else value)
    except ValueError:
        return seconds_in(str(value).strip())
    return number / (fields.per_second(name) or 1) if isfinite(number) else nan


def _name(value: object, before_number: str = "") -> str | None:
    if isinstance(value, dict):
        value = value.get(fields.first_of(_NAME, value))
    name = f"{value:.15g}" if isinstance(value, float) and isfinite(value) else value
    if not isinstance(name, str):
        return None
    name = without_debris(name)
    return before_number + name if name.isdigit() else tidy(name) or None
