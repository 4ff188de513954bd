"""The owner's corrections. They come after ranking and listing, and so change neither."""

import hashlib
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np
import regex

from prosum.transforms.core.intervals import likenesses, overlaps
from prosum.transforms.core.records import Correction, Edited, Meeting, Utterance
from prosum.transforms.core.words import UNSPACED
from prosum.transforms.summary.display import tidy
from prosum.transforms.summary.records import Quotation
from prosum.transforms.text.english import FILLERS
from prosum.transforms.text.language import is_english
from prosum.transforms.text.sentences import join_phrases

Listed = list[tuple[str, Quotation]]  # each a decision, an action or a written point
_SAME_OUTCOME = 0.3  # of the time that two quotations span together
_LETTER = rf"[\w--[{UNSPACED}]]"


def replaced(text: str, words: Mapping[str, str]) -> str:
    """Whole words, in any case. A sentence's capital stays."""
    for old, new in words.items():

        def cased(found: regex.Match[str], old: str = old, new: str = new) -> str:
            is_opening = found[0][0].isupper() and not old[0].isupper() and new.islower()
            return new[0].upper() + new[1:] if is_opening else new

        spelled = r"\s+".join(map(regex.escape, old.split()))
        text = regex.sub(
            rf"(?V1i)(?<!{_LETTER}(?={_LETTER})){spelled}(?!(?<={_LETTER}){_LETTER})", cased, text
        )
    return text


def rows_in(meeting: Meeting, correction: Correction) -> list[int]:
    """Those that lie mostly within it."""
    shared = overlaps(meeting.bounds, correction.start, correction.end)
    same = np.flatnonzero(likenesses(meeting.bounds, correction.start, correction.end) > 0.9)
    return (same if len(same) else np.flatnonzero(shared > meeting.durations / 2)).tolist()


def line_key(line: Utterance) -> str:
    return f"{line.start:.2f} {zlib.crc32((line.text or '').encode(errors='replace'))}"


def revised(meeting: Meeting) -> Meeting:
    """With the words of the second hearing and the glossary, but not yet the owner's."""
    if not meeting.revisions:
        return meeting
    lines = list(meeting.utterances)
    for row, line in enumerate(lines):
        if revision := meeting.revisions.get(line_key(line)):
            text, heard, words = revision
            words = words if text == heard else ()
            lines[row] = line._replace(text=text, words=words, heard_again=bool(heard))
    return replace(meeting, utterances=tuple(lines))


def corrected(meeting: Meeting) -> Meeting:
    """Revised, and with the owner's words and names. What they replaced is kept, to be undone."""
    edited = meeting.edited or Edited(meeting.source)
    if edited.utterances or not (edited.names or edited.corrections or meeting.revisions):
        return meeting
    lines = [u._replace(speaker=meeting.name_of(u.speaker)) for u in revised(meeting).utterances]
    assigned: set[int] = set()
    for correction in edited.corrections:
        kind, text = correction.kind, correction.text
        texts: dict[int, str] = {}
        if kind == "replace":
            texts = {n: replaced(u.text, correction.words) for n, u in enumerate(lines) if u.text}
            texts = {row: new for row, new in texts.items() if new != lines[row].text}
        elif kind == "retype":
            texts = dict.fromkeys(rows_in(meeting, correction)[:1], text or "")
        elif kind == "assign":
            assigned.update(rows := rows_in(meeting, correction))
            for row in rows:
                lines[row] = lines[row]._replace(speaker=text)
        elif kind == "rename":
            for row in assigned:
                name = lines[row].speaker or ""
                lines[row] = lines[row]._replace(speaker=correction.words.get(name, name))
        for row, new in texts.items():
            lines[row] = lines[row]._replace(
                text=new, words=(), recognized=False, heard_again=False
            )
    edited = edited._replace(names={}, corrections=(), utterances=meeting.utterances)
    return replace(meeting, utterances=tuple(lines), edited=edited)


def corrected_lists(found: Listed, meeting: Meeting, shown: Meeting) -> Listed:
    """`found` are the `meeting`'s, and `shown` is that meeting corrected."""
    named = ((kind, replace(q, id=outcome_id(meeting, q.id or q.start))) for kind, q in found)
    listed = [(kind, _as_shown(each, meeting, shown)) for kind, each in named]
    for correction in meeting.edited.corrections if meeting.edited else ():
        if correction.kind == "replace":
            listed = [(kind, _reworded(each, correction.words)) for kind, each in listed]
        elif correction.kind in ("dismiss", "decision", "action", "point", "done", "reopen"):
            _apply(correction, listed, shown)
    return sorted(listed, key=lambda pair: pair[1].indices)


def with_replacements(text: str, meeting: Meeting) -> str:
    for correction in meeting.edited.corrections if meeting.edited else ():
        text = replaced(text, correction.words) if correction.kind == "replace" else text
    return text


def outcome_id(meeting: Meeting, key: object) -> str:
    """Unique in an archive, and short enough to type."""
    return hashlib.sha256(ascii((meeting.source.id, key)).encode()).hexdigest()[:10]


def _reworded(quotation: Quotation, words: Mapping[str, str]) -> Quotation:
    """A quotation's own words have been replaced already, but not those that were written."""
    is_reworded = quotation.checked or quotation.written
    text = replaced(quotation.text, words) if is_reworded else quotation.text
    return replace(quotation, text=text, due=quotation.due and replaced(quotation.due, words))


def _apply(correction: Correction, listed: Listed, shown: Meeting) -> None:
    spans = np.reshape([(each.start, each.end) for _, each in listed], (-1, 2))
    alike = likenesses(spans, correction.start, correction.end)
    # Two written lines may cite the same speech.
    alike += [each.id == correction.id for _, each in listed]
    if correction.kind == "point":
        alike *= [kind == "point" for kind, _ in listed]
    elif correction.text:
        alike *= [k == correction.kind or q.id == correction.id or not q.checked for k, q in listed]
    is_listed = alike.max(initial=0) >= _SAME_OUTCOME
    kind, quotation = listed.pop(int(alike.argmax())) if is_listed else ("", None)
    if correction.kind in ("done", "reopen") and quotation:
        listed.append(
            (kind, replace(quotation, done=(kind, correction.kind) == ("action", "done")))
        )
    elif correction.kind in ("decision", "action") or (correction.kind == "point" and quotation):
        if not (quotation or (rows := rows_in(shown, correction))):
            return  # it has been struck
        quotation = quotation or quotation_of(shown, rows)
        if correction.kind == "decision":
            quotation = replace(quotation, owner=None, due=None, done=False)
        else:
            quotation = replace(quotation, **correction.words)  # type: ignore[arg-type]
        if correction.text:
            quotation = replace(quotation, text=correction.text, recognized=False, written=False)
            if len({shown.utterances[row].speaker for row in quotation.indices}) > 1:
                quotation = replace(quotation, speaker=None)  # the words may be either's
        listed.append((correction.kind, replace(quotation, id=correction.id, checked=True)))


def _as_shown(quotation: Quotation, meeting: Meeting, shown: Meeting) -> Quotation:
    pairs = [(meeting.utterances[row], shown.utterances[row]) for row in quotation.indices]
    if quotation.written:
        return replace(quotation, speaker=pairs[0][1].speaker)
    names = {was.speaker: now.speaker for was, now in reversed(pairs)}
    owner = quotation.owner and names.get(quotation.owner, meeting.name_of(quotation.owner))
    if all(was == now for was, now in pairs):
        return replace(quotation, owner=owner)
    anew = quotation_of(shown, quotation.indices)
    return replace(anew, id=quotation.id, owner=owner, due=quotation.due)


def quotation_of(meeting: Meeting, rows: Sequence[int]) -> Quotation:
    """The rows in the order given, with an ellipsis wherever a speaker's words are left out."""
    lines, english = meeting.utterances, is_english(meeting.tokens)

    def is_missed(row: int) -> bool:
        return not (lines[row].text and FILLERS.issuperset(meeting.tokens[row]))

    def said(turn: list[int]) -> str:
        texts = [lines[turn[0]].text]
        for last, row in pairwise(turn):
            skipped = (at for at in range(last + 1, row) if lines[at].speaker == lines[row].speaker)
            texts += ["[…]" * any(map(is_missed, skipped)), lines[row].text]
        return tidy(join_phrases(list(filter(None, texts))), english)

    (speaker, text), *replies = (
        (speaker, said(list(own))) for speaker, own in groupby(rows, lambda row: lines[row].speaker)
    )
    return Quotation(
        tuple(sorted(rows)),
        lines[min(rows)].start,
        max(lines[row].end for row in rows),
        speaker,
        " — ".join([text, *(f"{name}: {words}" if name else words for name, words in replies)]),
        any(lines[row].recognized for row in rows),
    )
