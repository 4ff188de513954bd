"""Matching written tokens with heard ones, and so finding when each was said.

Runs of identical tokens are anchors. Only the text between two anchors is aligned symbol by symbol,
so time and memory grow with the length of a meeting rather than with its square.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from prosum.transforms.core.records import Floats, Indices, Mask

_SHORTEST_ANCHOR = 3
# People repeat phrases, so anchors beyond a leap of many tokens count only if they hold enough.
_LEAP, _LEAST_SUPPORT = 40, 20
_SPARE_TOKENS = 10
_MOST_CELLS = 30_000_000  # so much text with no anchor on either side is unrelated anyway
_SAME, _DIFFERENT, _SKIP = 2, -1, -1
_PAIR, _SKIP_WRITTEN, _SKIP_HEARD = range(3)


@dataclass(frozen=True, eq=False)
class Match:
    """A row or a value for each written token."""

    times: Floats  # start and end; NaN where nothing heard stands opposite
    agreement: Floats  # the share of its symbols that were heard as written
    anchored: Mask


def match(written: Sequence[str], opens: Mask, heard: Sequence[str], heard_times: Floats) -> Match:
    """`opens` marks the tokens that begin a sentence: any amount of speech may come before one."""
    found = Match(
        np.full((len(written), 2), np.nan), np.zeros(len(written)), np.zeros(len(written), bool)
    )
    free = np.r_[opens, True]
    first, first_heard = 0, 0
    for last, last_heard, size in [*_anchors(written, heard), (len(written), len(heard), 0)]:
        between = slice(first, last)
        opposite = np.arange(first_heard, last_heard)
        # Where the text skips a part of the recording, its loose ends stay near their anchors.
        reach = 2 * (last - first) + _SPARE_TOKENS
        opposite = opposite[
            ((first > 0) & (opposite < first_heard + reach))
            | ((size > 0) & (opposite >= last_heard - reach))
        ]
        if first < last and len(opposite):
            found.times[between], found.agreement[between] = _match_symbols(
                [symbols(token) for token in written[between]],
                free[first : last + 1],
                [symbols(heard[index]) for index in opposite.tolist()],
                heard_times[opposite],
            )
        first, first_heard = last + size, last_heard + size
        found.times[last:first] = heard_times[last_heard:first_heard]
        found.agreement[last:first], found.anchored[last:first] = 1, True
    return found


def symbols(token: str) -> Sequence[str]:
    """Characters need no dictionary, and align as well as whole words or phonemes do."""
    return token.replace("'", "")


def divided(times: Floats, counts: Indices) -> Floats:
    """Each (start, end) row cut into its count of equal parts."""
    rows = np.repeat(np.arange(len(counts)), counts)
    places = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
    shares = np.column_stack([places, places + 1]) / counts[rows, None]
    return times[rows, :1] + shares * np.diff(times)[rows]


def _anchors(written: Sequence[str], heard: Sequence[str]) -> list[list[int]]:
    """Runs of identical tokens, as their two starts and their size, less those met by chance."""
    blocks = Levenshtein.editops(written, heard).as_matching_blocks()
    runs = np.array([tuple(block) for block in blocks if block.size >= _SHORTEST_ANCHOR])
    if not len(runs):
        return []
    leaps = np.abs(np.diff(runs[:, 1] - runs[:, 0])) > _LEAP
    chains = np.r_[0, np.cumsum(leaps)]
    support = np.bincount(chains, runs[:, 2])
    return runs[support[chains] >= min(_LEAST_SUPPORT, support.max())].tolist()


def _match_symbols(
    written: list[Sequence[str]], free: Mask, heard: list[Sequence[str]], heard_times: Floats
) -> tuple[Floats, Floats]:
    """The times and the agreement of each written token, from those of its symbols."""
    sizes, heard_sizes = (np.array([len(token) for token in side]) for side in (written, heard))
    times = np.full((len(written), 2), np.nan)
    if sizes.sum() * heard_sizes.sum() > _MOST_CELLS:
        return times, np.zeros(len(written))
    _, codes = np.unique([s for token in written + heard for s in token], return_inverse=True)
    ours, theirs = np.split(codes, [sizes.sum()])
    free_before = np.zeros(len(ours) + 1, bool)
    free_before[np.r_[0, np.cumsum(sizes)]] = free

    rows, columns = viterbi(ours, theirs, free_before).T
    owners = np.repeat(np.arange(len(written)), sizes)[rows]
    starts, ends = divided(heard_times, heard_sizes)[columns].T
    np.fmin.at(times[:, 0], owners, starts)
    np.fmax.at(times[:, 1], owners, ends)
    return times, np.bincount(owners, ours[rows] == theirs[columns], len(written)) / sizes


def viterbi(written: Indices, heard: Indices, free_before: Mask) -> Indices:
    """The (written, heard) pairs of the best alignment.

    Heard symbols are skipped at no cost where `free_before` says so, and only there: a sentence
    then stays in one piece instead of picking up chance matches from minutes around.
    """
    columns = np.arange(len(heard) + 1)
    moves = np.full((len(written) + 1, len(columns)), _SKIP_HEARD, np.int8)
    scores = columns * (0 if free_before[0] else _SKIP)
    for row, symbol in enumerate(written, 1):
        paired = scores[:-1] + np.where(heard == symbol, _SAME, _DIFFERENT)
        skipped = scores + _SKIP
        arrived = np.r_[skipped[0], np.maximum(paired, skipped[1:])]
        ramp = columns * (0 if free_before[row] else _SKIP)
        scores = np.maximum.accumulate(arrived - ramp) + ramp
        moves[row] = np.where(
            scores > arrived, _SKIP_HEARD, np.where(arrived > skipped, _PAIR, _SKIP_WRITTEN)
        )

    pairs = []
    row, column = len(written), len(heard)
    while row and column:
        move = int(moves[row, column])
        row, column = row - (move != _SKIP_HEARD), column - (move != _SKIP_WRITTEN)
        if move == _PAIR:
            pairs.append((row, column))
    return np.array(pairs[::-1], dtype=np.int64).reshape(-1, 2)
