"""Libraries that an install may lack, and how to get them."""

from importlib.util import find_spec

from prosum.transforms.core.errors import UsageError

_RESEARCH = "the research extra: pip install '.[research]' in prosum's folder"
_REMEDIES = {
    "matplotlib": _RESEARCH,
    "sklearn": _RESEARCH,
    "parselmouth": "Parselmouth: pip install praat-parselmouth, which on ARM Linux compiles it",
}


def require(library: str, wanted: str) -> None:
    """It imports nothing, so it can be asked before the work begins."""
    if find_spec(library) is None:
        raise UsageError(f"{wanted} needs {_REMEDIES[library]}")
