"""Which model `--writer local` runs, and where its file is."""

import os

from prosum.transforms.core import hub
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.hub import Published

DEFAULT = "HuggingFaceTB/SmolLM3-3B"
FILE = "model.gguf"


def _smol(name: str, revision: str, megabytes: int, *weights: str) -> Published:
    files = ("config.json", "tokenizer.json", *(weights or ["model.safetensors"]))
    return Published(f"HuggingFaceTB/{name}", revision, files, megabytes, "minutes.local.weights")


_SHARDS = (f"model-0000{part}-of-00002.safetensors" for part in (1, 2))
PINNED = {
    model.repository: model
    for model in (
        _smol("SmolLM3-3B", "fcdab600285a1a9288ed2b08a38e2499bb9cca79", 6167, *_SHARDS),
        _smol("SmolLM2-1.7B-Instruct", "31b70e2e869a7173562077fd711b654946d38674", 3425),
        _smol("SmolLM2-360M-Instruct", "a10cc1512eabd3dde888204e902eca88bddb4951", 726),
        _smol("SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac", 271),
    )
}


JUDGE = Published(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    ("tokenizer.json", "model.safetensors"),
    378,
)


def title_of(name: str | None) -> str:
    """For readers, who have no use for a path."""
    return os.path.basename(name or DEFAULT)


def file_of(name: str | None) -> str:
    """The GGUF file, which is fetched if it is not yet on this machine."""
    name = name or DEFAULT
    if os.path.isfile(name):
        with open(name, "rb") as file:
            if file.read(4) != b"GGUF":
                raise UsageError(f"--writer-model {name} is not a GGUF file")
        return name
    parts = name.split("/", 2)
    is_on_hub = len(parts) == 3 and name.endswith(".gguf") and not os.path.exists(parts[0] or "/")
    if name not in PINNED and not is_on_hub:
        raise UsageError(
            f"--writer-model {name} is no file, no OWNER/REPOSITORY/FILE.gguf on Hugging Face, "
            f"and none of {', '.join(PINNED)}"
        )
    with hub.fetching(name):
        if is_on_hub:
            return hub.download("/".join(parts[:2]), parts[2])
        if not (folder := hub.converted_folder(title_of(name), PINNED[name])).is_dir():
            hub.convert(PINNED[name], folder)
        return str(folder / FILE)


def judges_folder() -> str:
    """Of the model that checks each English line."""
    with hub.fetching(JUDGE.repository):
        paths = [hub.download(JUDGE.repository, name, JUDGE.revision) for name in JUDGE.files]
    return os.path.dirname(paths[0])
