"""What a run has done so far. Tallies add up in any order."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from prosum.transforms.core.records import Failure

# Always reported, so that a query or an alert never meets a missing name.
COUNTS = (
    "found",
    "summarized",
    "up_to_date",
    "failed",
    "newly_failed",
    "kept",
    "passed_over",
    "pruned",
    "features_reused",
    "utterances",
    "writer_tokens_in",
    "writer_tokens_out",
)


@dataclass
class Tally:
    counts: dict[str, float] = field(default_factory=dict)
    audio_seconds: float = 0
    step_seconds: dict[str, float] = field(default_factory=dict)
    written: list[str] = field(default_factory=list)  # ids
    failures: list[Failure] = field(default_factory=list)
    passed_over: dict[str, float] = field(default_factory=dict)  # by reason
    quality: dict[str, dict[str, float]] = field(default_factory=dict)  # by meeting
    pruned: list[str] = field(default_factory=list)  # ids

    def add(self, other: "Tally") -> "Tally":
        for mine, theirs in (
            (self.counts, other.counts),
            (self.step_seconds, other.step_seconds),
            (self.passed_over, other.passed_over),
        ):
            for name, amount in theirs.items():
                mine[name] = mine.get(name, 0) + amount
        self.audio_seconds += other.audio_seconds
        self.written += other.written
        self.pruned += other.pruned
        self.failures += other.failures
        self.quality |= other.quality
        return self


def total(tallies: Iterable[Tally]) -> Tally:
    summed = Tally()
    for tally in tallies:
        summed.add(tally)
    return summed


def tally_passed_over(reasons: list[str]) -> Tally:
    return Tally({"passed_over": len(reasons)}, passed_over=dict(Counter(reasons)))


def tally_failure(failure: Failure) -> Tally:
    if failure.kind == "stray":
        return tally_passed_over(["not a transcript"])
    return Tally({"failed": 1, "newly_failed": int(failure.is_new)}, failures=[failure])
