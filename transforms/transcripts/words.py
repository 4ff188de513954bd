"""Times for the words that a transcript leaves untimed."""

from collections.abc import Sequence
from itertools import groupby
from math import isnan

from prosum.transforms.core.records import Seconds, Word


def timed_words(words: Sequence[Word], start: Seconds, end: Seconds) -> tuple[Word, ...]:
    """The words, in order between `start` and `end`. Those timed NaN share their gap."""
    if all(isnan(word.start) for word in words):
        return ()
    timed: list[Word] = []
    for has_time, group in groupby(range(len(words)), lambda at: not isnan(words[at].start)):
        indices = list(group)
        if has_time:
            for word in words[indices[0] : indices[-1] + 1]:
                begins = _clip(word.start, timed[-1].start if timed else start, end)
                timed.append(Word(begins, _clip(word.end, begins, end), word.text))
            continue
        after = indices[-1] + 1
        opens = timed[-1].end if timed else start
        closes = _clip(words[after].start, opens, end) if after < len(words) else end
        timed += spread([words[at].text for at in indices], opens, closes)
    return tuple(timed)


def spread(texts: Sequence[str], start: Seconds, end: Seconds) -> list[Word]:
    """Words that follow each other at an even pace."""
    times = [round(start + (end - start) * at / len(texts), 3) for at in range(len(texts))]
    times = [*(_clip(time, start, end) for time in times), end]
    return list(map(Word, times, times[1:], texts))


def _clip(time: Seconds, earliest: Seconds, latest: Seconds) -> Seconds:
    return earliest if isnan(time) else min(max(time, earliest), latest)
