"""Better words for a meeting's lines: a second hearing, and the glossary's spellings.

They lie over the lines as those were read or first heard. Ranks, edits and written minutes rest on
the lines beneath, so that no budget, model or glossary can move them.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import regex

from prosum.transforms.core.records import Meeting, Revision, Word
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.words import join_words, split_words, tokens
from prosum.transforms.summary.corrections import line_key, replaced
from prosum.transforms.text import glossary
from prosum.transforms.text.background import english_background

_WORTH_OFFERING, _MOST_OFFERED = 0.82, 8


def revise(
    meeting: Meeting, settings: Settings, hearings: Mapping[int, Sequence[Word]] = {}
) -> Meeting:
    """Earlier hearings stay, unless the options ask for recognition without a second one."""
    earlier, pairs = meeting.revisions or {}, settings.glossary.pairs
    if not (earlier or pairs or hearings):
        return meeting
    keeps = settings.transcribe is None or settings.accurate_model
    corrections = meeting.edited.corrections if meeting.edited else ()
    owners = [each.words for each in corrections if each.kind == "replace"]
    revisions = {}
    for row, line in enumerate(meeting.utterances):
        if not line.text:
            continue
        plain = Revision(line.text)
        was = earlier.get(line_key(line), plain)
        now = was if keeps and was.heard else plain
        if words := hearings.get(row):
            text = join_words([word.text for word in words])
            now = Revision(text, text, line._replace(words=tuple(words)).within(*line[:2]).words)
        needed = _corrected(was.text, owners)
        text = now.heard or line.text
        for old, new in pairs:
            changed = respelled(text, old, new)
            if changed != text and not needed & _corrected(text, owners) - _corrected(
                changed, owners
            ):
                text = changed
        # What the owner has corrected stays as they saw it.
        now = was if needed - _corrected(text, owners) else now._replace(text=text)
        if now != plain:
            revisions[line_key(line)] = now
    return replace(meeting, revisions=revisions)


def _corrected(text: str, owners: Sequence[Mapping[str, str]]) -> Counter[str]:
    """Which of the owner's words the text has once corrected, and how often."""
    for words in owners:
        text = replaced(text, words)
    spaced = f" {'  '.join(tokens(text))} " if owners else ""
    news = (new for words in owners for new in words.values())
    return +Counter({new: spaced.count(f" {'  '.join(tokens(new))} ") for new in news})


def respelled(text: str, old: str, new: str) -> str:
    """Whole words, but not where they are right already: "Ana => Ana Li" spares "Ana Li"."""
    if old.split()[0] not in text.lower():
        return text
    rest = regex.split(rf"(?<!\w){regex.escape(new)}(?!\w)", text)
    if old not in new.lower():
        rest = [text]
    return new.join(replaced(piece, {old: new}) for piece in rest)


def likely_pairs(shown: Meeting, terms: Sequence[str]) -> list[str]:
    """Lines that the glossary may lack, the commonest first. They are offered, and never used."""
    if not terms:
        return []
    words = [word for line in shown.utterances for word in (*split_words(line.text or ""), ".")]
    ordinary, pairs = english_background().spread, Counter[str]()
    for found in glossary.apart(glossary.resemblances(words, terms, _WORTH_OFFERING)):
        said = glossary.said(words, found)
        own, right = glossary.letters(said), glossary.letters(found.term)
        is_form = own != right and (own.startswith(right) or right in own or own in right)
        is_new = tokens(said) != tokens(found.term) and regex.sub(r"\D", "", own) == regex.sub(
            r"\D", "", right
        )
        if is_new and not is_form and not all(word in ordinary for word in tokens(said)):
            pairs[f"{said} => {found.term}"] += 1
    return [pair for pair, _ in pairs.most_common(_MOST_OFFERED)]
