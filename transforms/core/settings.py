"""What the user asked for. It travels to every worker."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from prosum.transforms.core.errors import UsageError

Unit = Literal["ratio", "words", "seconds"]
ENGINES = ("fast", "praat")
TRANSCRIBE_MODES = ("highlights", "all", "none")
NORMALIZATIONS = ("speaker", "topic", "window")


@dataclass(frozen=True)
class Budget:
    """How long a summary is: a share of the meeting, or so many words or seconds."""

    unit: Unit = "ratio"
    amount: float = 0.15


def budget_among(options: Mapping[str, Any]) -> Budget | None:
    """The one that is given, under its unit's name."""
    given = [Budget(u, float(options[u])) for u in get_args(Unit) if options.get(u) is not None]
    if len(given) > 1:
        raise UsageError("give only one of ratio, words and seconds")
    for budget in given:
        if budget.unit == "ratio" and not 0 < budget.amount <= 1:
            raise UsageError(f"--ratio {budget.amount:g} is not above 0 and up to 1, such as 0.15")
        if not 0 < budget.amount < math.inf:
            raise UsageError(f"--{budget.unit} {budget.amount:g} is not a number above 0")
    return given[0] if given else None


@dataclass(frozen=True)
class Glossary:
    """The user's own vocabulary."""

    terms: tuple[str, ...] = ()  # as they are to be spelled; the right side of each pair too
    pairs: tuple[tuple[str, str], ...] = ()  # what is misheard, and what is right

    @classmethod
    def stored(cls, value: object) -> "Glossary":
        """From its fields as JSON has them. Anything else, such as its digest, gives none."""
        whole = value if isinstance(value, dict) else {}
        return cls(tuple(whole.get("terms", ())), tuple(map(tuple, whole.get("pairs", ()))))


@dataclass(frozen=True)
class Settings:
    budget: Budget = Budget()
    ranker: str = "auto"
    # The model file's content rather than its path, which a cluster worker could not open.
    model: bytes | None = field(default=None, repr=False)
    # None leaves the choice to the ranker; () is no normalization.
    normalize: tuple[str, ...] | None = None
    engine: str = "fast"
    formats: tuple[str, ...] = ("md", "vtt", "html", "audio")
    # Where the input names nobody: find the speakers, leave them unknown, or find so many.
    speakers: Literal["auto", "none"] | int = "auto"
    speaker_model: str | None = None  # None is the bundled one
    # None recognizes nothing, and keeps the recognized words that a meeting has; "none" drops them.
    transcribe: Literal["highlights", "all", "none"] | None = None
    asr_model: str | None = None
    asr_language: str | None = None  # None detects it
    accurate_model: str | None = None  # hears again what is shown; None is no second hearing
    glossary: Glossary = field(default=Glossary(), repr=False)
    # An address. None sends nothing, and keeps the minutes that a meeting has; "none" drops them.
    writer: str | None = None
    writer_model: str | None = None
    writer_reads: float = 0.3
    writer_instructions: str | None = field(default=None, repr=False)

    @property
    def writes(self) -> bool:
        return self.writer not in (None, "none")

    @property
    def uses_speech_model(self) -> bool:
        """Loading a speech model may download it, so that happens only on request."""
        return self.transcribe in ("highlights", "all") or self.asr_model is not None
