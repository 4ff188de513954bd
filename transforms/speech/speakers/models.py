"""Finding the voice model that the settings name."""

import os

from prosum.transforms.audio.tracks import track_speakers
from prosum.transforms.core import hub
from prosum.transforms.core.errors import TransientError, UsageError
from prosum.transforms.core.records import Source
from prosum.transforms.core.settings import Settings
from prosum.transforms.speech.speakers.encoders import BundledEncoder, Encoder, FilterBankEncoder

# WeSpeaker's own exports, as the repository and the file. They were trained on VoxCeleb, and are
# under CC BY 4.0. No revision of them has been checked, so none is pinned.
NAMES = {
    "resnet34": "Wespeaker/wespeaker-voxceleb-resnet34-LM/voxceleb_resnet34_LM.onnx",
    "ecapa": "Wespeaker/wespeaker-ecapa-tdnn512-LM/voxceleb_ECAPA512_LM.onnx",
}


def require_speaker_model(settings: Settings) -> None:
    """Raise UsageError unless the model is at hand. Called once, before a run."""
    if settings.speaker_model:
        _named_encoder(settings.speaker_model).check()


def load_encoder(name: str | None) -> Encoder:
    """A failure here is never the meeting's fault."""
    try:
        return _named_encoder(name) if name else BundledEncoder()
    except UsageError as error:
        raise TransientError(f"on this worker, {error}") from error


def may_find_speakers(source: Source, settings: Settings) -> bool:
    """Whether they are looked for, unless a transcript names them."""
    is_mixed = len(source.tracks) == 1 and not any(track_speakers(source.tracks))
    return is_mixed and settings.speakers != "none"


def speakers_identity(source: Source, settings: Settings) -> list[object]:
    """All that the speakers found in a source depend on. It opens no recording or transcript."""
    if not may_find_speakers(source, settings):
        return []
    name = settings.speaker_model
    if name and os.path.isfile(name):
        return [settings.speakers, os.path.getsize(name), os.path.getmtime(name)]
    return [settings.speakers, name]


def _named_encoder(name: str) -> FilterBankEncoder:
    path = name if os.path.isfile(name) else _downloaded(name)
    try:
        return FilterBankEncoder(name, os.path.realpath(path))
    except Exception as error:  # the runtime's errors share no narrower class
        raise UsageError(f"--speaker-model {name} is not an ONNX model") from error


def _downloaded(name: str) -> str:
    """The hub is asked only for a model that is not yet in its local cache."""
    parts = NAMES.get(name, name.removeprefix("hf:")).split("/", 2)
    if len(parts) < 3 or not (name in NAMES or name.startswith("hf:")):
        raise UsageError(
            f"--speaker-model {name} is neither a file nor one of: {', '.join(NAMES)}, "
            "hf:OWNER/REPOSITORY/FILE"
        )
    with hub.fetching(f"the voice model {name}", "; --speaker-model also takes a file"):
        return hub.download("/".join(parts[:2]), parts[2])
