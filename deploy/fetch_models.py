"""Fetches every model that `prosum summarize` may need with the options given, as one string."""

import argparse
import shlex
import shutil
import sys
from pathlib import Path

from prosum.choices import require_models, settings_from
from prosum.transforms.core.hub import library
from prosum.transforms.minutes.local import models as writers
from prosum.transforms.speech.recognition import hub as recognizers
from prosum.transforms.speech.recognition.models import folder_of, model_for

OPTIONS = "transcribe asr-model asr-language accurate-model speaker-model writer writer-model"


def main(options: str) -> None:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    for name in OPTIONS.split():
        parser.add_argument(f"--{name}")
    settings = settings_from(**vars(parser.parse_known_args(shlex.split(options))[0]))
    # A pinned model is used only in its converted form. What was here before is not ours to delete.
    cache = Path(library("huggingface_hub.constants").HF_HUB_CACHE)
    pinned = (*recognizers.PINNED.values(), *writers.PINNED.values())
    originals = {cache / f"models--{model.repository.replace('/', '--')}" for model in pinned}
    originals -= set(cache.glob("*"))

    require_models(settings)
    if settings.uses_speech_model:  # a run would wait until it heard another language
        folder_of(model_for(settings, settings.asr_language))
    if settings.accurate_model:
        folder_of(settings.accurate_model)
    for folder in filter(Path.exists, originals):
        shutil.rmtree(folder)


if __name__ == "__main__":
    main(sys.argv[1])
