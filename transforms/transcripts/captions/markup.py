"""What is inside a cue: voices, word times, styling, and lines repeated for display."""

import html
import re
from itertools import pairwise

from prosum.transforms.core.records import Seconds, Utterance, Word
from prosum.transforms.core.words import split_words
from prosum.transforms.transcripts.captions.blocks import Block
from prosum.transforms.transcripts.strings import tidy
from prosum.transforms.transcripts.times import BRACKETED_STAMP, seconds_in
from prosum.transforms.transcripts.words import spread

_CLASSES = r"(?:\.[^\s<>]{0,200})?"
_VOICE = re.compile(rf"<v{_CLASSES}(?:\s([^<>]{{0,200}}))?>")
_WORD_TIME = re.compile(r"<((?:\d{1,4}:)?\d\d:[0-5]\d[.,]\d{3})>")
# Only the tags that captions use: "x < 5" and "<unk>" are what somebody said or wrote.
_STYLING = re.compile(
    rf"<rt>[^<]{{0,200}}|</?(?:[cibu]|ruby|rt){_CLASSES}>|</v>"
    rf"|</?(?:lang|font){_CLASSES}(?:\s[^<>]{{0,200}})?>|\{{\\[^{{}}]{{1,200}}\}}",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"<br ?/?>|\[br\]", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,32};")
# Captions time only a word's start. A word that would last longer than this is before a pause.
_LONGEST_WORD, _WORD_BEFORE_PAUSE = 1.0, 0.5


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _plain(text: str) -> str:
    unstamped = BRACKETED_STAMP.sub("", _WORD_TIME.sub("", text))
    return _unescaped(_STYLING.sub("", _LINE_BREAK.sub("\n", unstamped)))


def without_repeats(blocks: list[Block]) -> list[Block]:
    return _unscrolled(_shown_once(blocks))


def _shown_once(blocks: list[Block]) -> list[Block]:
    """Word-by-word captions show a sentence again for each word, to highlight it or to add it."""
    if _has_word_times(blocks):
        return blocks
    marked = ["\n".join(block.lines) for block in blocks]
    texts = [" ".join(_plain(text).split()) for text in marked]
    follows = [at for at in range(1, len(blocks)) if abs(blocks[at].start - blocks[at - 1].end) < 1]
    repeats = {at for at in follows if texts[at] == texts[at - 1] and marked[at] != marked[at - 1]}
    grows = {
        at
        for at in follows
        if len(blocks[at].lines) == 1 or blocks[at].lines[0] != blocks[at - 1].lines[-1]
        if texts[at] != texts[at - 1] and texts[at].startswith(texts[at - 1])
    }
    repeats |= grows if 2 * len(grows) > len(blocks) > 3 else set()
    kept: list[Block] = []
    shown: set[str] = set()  # a highlight that comes again belongs to a sentence said again
    for at, block in enumerate(blocks):
        if at in repeats and marked[at] not in shown:
            kept[-1] = kept[-1]._replace(end=block.end, lines=block.lines)
        else:
            kept.append(block)
            shown = set()
        if _STYLING.search(marked[at].removesuffix("</v>")):
            shown.add(marked[at])
    return kept


def _unscrolled(blocks: list[Block]) -> list[Block]:
    """YouTube scrolls its captions, so each cue opens with the last line of the one before."""
    repeats = {
        at: block
        for at, (before, block) in enumerate(pairwise(blocks), 1)
        if not _WORD_TIME.search(block.lines[0])
        and _plain(block.lines[0]).split() == _plain(before.lines[-1]).split()
    }
    scrolls = 2 * len(repeats) >= len(blocks) and any(len(b.lines) > 1 for b in repeats.values())
    if not scrolls and not (repeats and _has_word_times(blocks)):
        return blocks  # people do say "Yes." twice
    return [b._replace(lines=b.lines[1:]) if at in repeats else b for at, b in enumerate(blocks)]


def _has_word_times(blocks: list[Block]) -> bool:
    return any(_WORD_TIME.search(line) for block in blocks for line in block.lines)


def cues_of(blocks: list[Block]) -> list[Utterance]:
    """A cue for each voice in each block. The text keeps its line breaks."""
    timed = _has_word_times(blocks)
    cues = []
    for block in blocks:
        unvoiced, *voiced = _VOICE.split("\n".join(block.lines))
        for voice, marked in [(None, unvoiced), *zip(voiced[::2], voiced[1::2], strict=True)]:
            if text := _plain(marked).strip():
                words = (
                    _words(marked, block.start, block.end)
                    if timed and block.start <= block.end
                    else ()
                )
                end = words[-1].end if words else block.end
                speaker = _unescaped(voice).strip() if voice else block.speaker
                cues.append(Utterance(block.start, end, speaker, text, None, words, block.line))
    return cues


def _words(marked: str, start: Seconds, end: Seconds) -> tuple[Word, ...]:
    parts = _WORD_TIME.split(marked)
    phrases = [split_words(tidy(_plain(part))) for part in parts[::2]]
    if len(phrases) == 1 and len(phrases[0]) > 1:
        return ()
    times = [start]
    for stamp in parts[1::2]:
        times.append(min(max(seconds_in(stamp), times[-1]), end))
    words: list[Word] = []
    for texts, (opens, closes) in zip(phrases, pairwise([*times, end]), strict=True):
        if closes - opens > _LONGEST_WORD * len(texts):
            closes = round(opens + _WORD_BEFORE_PAUSE * len(texts), 3)
        words += spread(texts, opens, closes)
    return tuple(words)
