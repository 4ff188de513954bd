"""Which pieces of a meeting's speech are one person's.

The pieces are first put in too many groups. Then the two most alike are merged, and every piece is
assigned afresh, until the groups that remain differ clearly. Distances are measured against how
much one voice varies in this meeting, so that one threshold serves every room and voice model.
A longer meeting also shows in which directions a voice varies, and those count for less.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import coo_array, csr_array, triu
from scipy.spatial.distance import squareform
from scipy.special import softmax

from prosum.transforms.core.records import Floats, Indices, Samples
from prosum.transforms.speech.speakers.describing import Voices
from prosum.transforms.speech.speakers.encoders import unit

_PITCH_WEIGHT, _PITCH_RANGE = 0.5, 0.6  # of its logarithm, about the meeting's median
_FULL_SECONDS, _MOST_WEIGHT = 1.6, 1.25  # a piece's weight is its length in these units
_STEADY_SECONDS = 0.85  # shorter pieces resemble each other, so they shape no group
_USUAL_VARIANCE = 0.28  # of a voice's vectors, for a meeting too short to show its own

_MOST_SEEDS = 2000  # pieces that the first groups are made from, which bounds the time and memory
_PIECES_PER_GROUP, _FEWEST_GROUPS, _MOST_GROUPS = 3, 8, 64
_NEIGHBOURS = 0.7  # how far a seed is blended with the pieces beside it

# In assigning a piece: its likeness to a group, the group's size, and the pieces linked to it.
_LIKENESS, _SIZE, _LINK = 7.5, 0.5, 1.3
_ROUNDS = 6

# Two groups are two people if their squared distance is this many times a voice's variance.
_APART = 0.44
_DOUBT, _DOUBT_GROWTH = 0.5, 0.2  # more is asked of small groups, and more in a long meeting
# Past this many pieces a group's share counts, not its size: in time, any quirk recurs often.
_MOST_EVIDENCE = 300
_FULL_LENGTH = float(np.log(_MOST_EVIDENCE / 20))
_LINK_EVIDENCE, _SAME_LINK = 0.18, 0.3
_STRAY = 2.0  # against a small group that is mostly heard inside others' turns
_OWN_VARIANCE, _VARIANCE_BETWEEN = 0.3, 0.3  # exponents: how far the pair's own variances count
_USUAL_SHARE = 0.03  # of a voice's variance that lies along the line to another

# What a long meeting adds to that margin: the groups' distance once it is whitened, less the share
# of their links that join them. They come from a logistic regression on pairs of groups.
_WHITENED, _WHITENED_DOUBT, _JOINED, _WHITENED_APART = 3.5, 1.7, 1.1, 4.0
_MOST_SIZE = 100  # past which a group is no surer
_FEW_GROUPS = 14  # the first of the groups are too small to be judged so
_FEW_PAIRS = 100  # with fewer links, whitening holds back
_SHARPNESS = 2.0  # of a piece's whitened distance from a speaker, against its links


@dataclass(frozen=True, eq=False)
class _Pieces:
    points: Samples  # single precision, which halves a long meeting's memory
    weights: Samples
    same: csr_array  # links between pieces, in both directions
    different: csr_array
    steady: Indices  # the pieces that shape the groups

    @property
    def length(self) -> float:
        """0 for half a minute of talk or less, and growing with its logarithm."""
        return float(np.log(np.clip(len(self.steady), 20, _MOST_EVIDENCE) / 20))

    @cached_property
    def variance(self) -> float:
        """Of a piece about its speaker's centre. A median, as some changes are missed."""
        pairs = np.array(self.same.nonzero())
        a, b = pairs[:, np.isin(pairs, self.steady).all(axis=0) & (pairs[0] < pairs[1])]
        squares = np.square(self.points[a] - self.points[b]).sum(axis=1)
        seen = squares / (1 / self.weights[a] + 1 / self.weights[b])
        return max(float(np.median(np.r_[seen, [_USUAL_VARIANCE] * 3])), _USUAL_VARIANCE / 2)

    @cached_property
    def steps(self) -> Samples:
        """From each piece to the next in its voice, scaled as one whole piece's own variation."""
        a, b = triu(self.same).nonzero()
        scales = np.sqrt(1 / self.weights[a] + 1 / self.weights[b])
        return (self.points[a] - self.points[b]) / scales[:, None]

    @cached_property
    def whitened(self) -> Samples:
        """The points, such that a piece's usual squared distance from its speaker's centre is 1."""
        whitening = _whitening(self.steps, 1 + _FEW_PAIRS / len(self.steps))
        usual = np.median(np.square(self.steps @ whitening).sum(axis=1))
        return (self.points - self.points.mean(axis=0)) @ (whitening / np.sqrt(usual + 1e-9))


def speakers_of(voices: Voices, count: int | None = None) -> Indices:
    """A number for each piece. There are `count` of them, if there are pieces enough."""
    pieces = _pieces(voices, count or 1)
    if len(pieces.steady) < 2 or count == 1:
        return np.zeros(len(voices.seconds), dtype=np.int64)
    fewest = count or 1
    groups = _seeds(pieces, fewest)
    while True:
        groups = _reassigned(pieces, groups, fewest)
        if groups.max() < fewest:
            break
        margins, doubts = _margins(pieces, groups)
        if groups.max() < _FEW_GROUPS and len(pieces.steps):
            margins += pieces.length / _FULL_LENGTH * _whitened_margins(pieces, groups)
        # Of groups that all differ, the smallest are given up first.
        costs = np.where(margins > 0, margins / doubts, margins)
        kept, merged = np.unravel_index(costs.argmin(), costs.shape)
        if costs[kept, merged] > 0 and not count:
            break
        groups = _compact(np.where(groups == merged, kept, groups))
    speakers = _assigned(pieces, groups)
    speakers[pieces.steady] = groups
    return _refined(pieces, speakers)


def _pieces(voices: Voices, fewest: int) -> _Pieces:
    pitches = np.log(voices.pitches)
    if np.isfinite(pitches).any():
        pitches -= np.nanmedian(pitches)
    pitches = np.nan_to_num(pitches).clip(-_PITCH_RANGE, _PITCH_RANGE)
    longest = np.sort(voices.seconds)[::-1]
    shortest = min(_STEADY_SECONDS, longest[: max(len(longest) // 2, fewest)].min())
    # Two voices in a window are one piece of evidence, however many pieces they are cut in.
    shares = 1 / np.bincount(voices.different.ravel())[voices.different].max(axis=1)
    return _Pieces(
        unit(np.column_stack([voices.vectors, (_PITCH_WEIGHT * pitches).astype(np.float32)])),
        np.minimum(voices.seconds / _FULL_SECONDS, _MOST_WEIGHT).astype(np.float32),
        _links(voices.same, np.ones(len(voices.same)), len(pitches)),
        _links(voices.different, shares, len(pitches)),
        np.flatnonzero(voices.seconds >= shortest),
    )


def _seeds(pieces: _Pieces, fewest: int) -> Indices:
    """Ward's clustering of evenly spread pieces. The others join the nearest group."""

    weighted = pieces.points * pieces.weights[:, None]
    blended = unit(weighted + _NEIGHBOURS * (pieces.same @ weighted))[pieces.steady]
    step = -(-len(blended) // _MOST_SEEDS)
    seeds = blended[::step]
    count = np.clip(len(seeds) // _PIECES_PER_GROUP, _FEWEST_GROUPS, _MOST_GROUPS)
    distances = np.sqrt(np.maximum(2 - 2 * squareform(seeds @ seeds.T, checks=False), 0))
    tree = linkage(distances, "ward")
    seeded = _compact(fcluster(tree, max(count, 2 * fewest), "maxclust"))
    groups = (blended @ unit(_members(seeded).T @ seeds).T).argmax(axis=1)
    groups[::step] = seeded
    return groups


def _reassigned(pieces: _Pieces, groups: Indices, fewest: int) -> Indices:
    anew = _compact(_assigned(pieces, groups)[pieces.steady])
    return anew if anew.max() + 1 >= fewest else groups


def _assigned(pieces: _Pieces, groups: Indices) -> Indices:
    """Every piece's likeliest group."""
    members = _members(groups) * pieces.weights[pieces.steady, None]
    cosines = pieces.points @ unit(members.T @ pieces.points[pieces.steady]).T
    own = _LIKENESS / pieces.variance * pieces.weights[:, None] * cosines
    return _linked(pieces, own + _SIZE * np.log(members.sum(axis=0))).argmax(axis=1)


def _refined(pieces: _Pieces, speakers: Indices) -> Indices:
    """By linear discriminants, which tell more of a short piece than its angle to a centre does."""
    chances = _members(speakers)
    for _ in range(2 if speakers.max() and pieces.length else 0):
        members = chances * pieces.weights[:, None]
        centres = members.T @ pieces.points / (members.sum(axis=0)[:, None] + 1e-6)
        residues = (pieces.points - chances @ centres) * np.sqrt(pieces.weights)[:, None]
        whitening = _whitening(residues, 1)
        centres = centres @ whitening
        nearness = pieces.points @ (whitening @ centres.T) - np.square(centres).sum(axis=1) / 2
        chances = _linked(pieces, _SHARPNESS * pieces.weights[:, None] * nearness)
    refined = chances.argmax(axis=1)
    return refined if len(set(refined)) == len(set(speakers)) else speakers


def _whitening(residues: Samples, caution: float) -> Samples:
    variances, directions = np.linalg.eigh(residues.T @ residues / len(residues))
    return directions / np.sqrt(variances.clip(0) + caution * variances.mean() + 1e-9)


def _linked(pieces: _Pieces, own: Samples) -> Samples:
    """Each piece's chance of each group, by mean-field inference over the links."""
    chances, links = softmax(own, axis=1), _LINK * (pieces.same - pieces.different)
    for _ in range(_ROUNDS):
        chances = (chances + softmax(own + links @ chances, axis=1)) / 2
    return chances


def _margins(pieces: _Pieces, groups: Indices) -> tuple[Floats, Floats]:
    """For each pair of groups: how clearly they are two people, and their centres' doubt."""
    points, weights = pieces.points[pieces.steady], pieces.weights[pieces.steady]
    members = _members(groups) * weights[:, None]
    sizes = members.sum(axis=0)
    centres = members.T @ points / sizes[:, None]
    squares = np.square(centres).sum(axis=1)
    distances = np.maximum(_pairwise(squares) - 2 * centres @ centres.T, 1e-6)
    freedom = _pairwise(np.bincount(groups).astype(float) - 1)

    own = (_pairwise(sizes * (1 - squares)) + 4 * pieces.variance) / (freedom + 4)
    variance = pieces.variance * (own / pieces.variance) ** _OWN_VARIANCE
    # One voice cut in two is spread along the line between its halves, and two voices are not.
    products = points @ centres.T
    to_own = products[np.arange(len(groups)), groups] * sizes[groups] - weights  # itself left out
    along = (to_own / np.maximum(sizes[groups] - weights, 1e-3))[:, None] - products
    along -= (members.T @ along / sizes[:, None])[groups]
    spread = members.T @ np.square(along) / distances / (_USUAL_SHARE * variance)
    variance *= ((spread + spread.T + 8) / (freedom + 8)) ** _VARIANCE_BETWEEN

    sizes *= min(_MOST_EVIDENCE / len(groups), 1)
    doubts = _pairwise(1 / sizes)
    doubt = 1 + _DOUBT + _DOUBT_GROWTH * pieces.length  # the 1 removes the distances' bias
    margins = distances / variance - doubt * doubts + _link_evidence(pieces, groups, sizes) - _APART
    np.fill_diagonal(margins, np.inf)
    return margins, doubts


def _whitened_margins(pieces: _Pieces, groups: Indices) -> Floats:
    members = _members(groups) * pieces.weights[pieces.steady, None]
    sizes = members.sum(axis=0)
    centres = members.T @ pieces.whitened[pieces.steady] / sizes[:, None]
    distances = _pairwise(np.square(centres).sum(axis=1)) - 2 * centres @ centres.T
    doubts = _pairwise(1 / np.minimum(sizes, _MOST_SIZE))
    same = _links_between(pieces, groups, pieces.same)
    joined = same / (np.minimum.outer(*[same.sum(axis=1)] * 2) + 3)
    apart = _WHITENED * np.log(distances.clip(1e-6)) - _WHITENED_DOUBT * np.log(doubts)
    return apart - _JOINED * joined - _WHITENED_APART


def _links_between(pieces: _Pieces, groups: Indices, links: csr_array) -> Floats:
    members = np.zeros((len(pieces.points), groups.max() + 1))
    members[pieces.steady, groups] = 1
    return members.T @ (links @ members)


def _link_evidence(pieces: _Pieces, groups: Indices, sizes: Floats) -> Floats:
    """Above 0 where the segmentation heard two groups as two voices, and below where as one."""
    same, different = (_links_between(pieces, groups, n) for n in (pieces.same, pieces.different))
    told_apart = (different - _SAME_LINK * same) / (different + same + 3)
    links = same.sum(axis=1)
    strays = (links - same.diagonal()) / (links + 1) / sizes  # such as laughs and exclamations
    strays *= _STRAY * pieces.length
    return _LINK_EVIDENCE * told_apart - np.maximum(strays[:, None], strays)


def _links(pairs: Indices, weights: Floats, count: int) -> csr_array:
    one_way = coo_array(
        (weights.astype(np.float32), (pairs[:, 0], pairs[:, 1])), shape=(count, count)
    )
    return csr_array(one_way + one_way.T)


def _members(groups: Indices) -> Samples:
    return np.eye(groups.max() + 1, dtype=np.float32)[groups]


def _compact(groups: Indices) -> Indices:
    return np.unique(groups, return_inverse=True)[1]


def _pairwise(values: Floats) -> Floats:
    return values[:, None] + values
