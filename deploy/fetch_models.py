"""Fetches every model that `prosum summarize` may need with the options given, as one string."""

import argparse
import shlex
import sys

from prosum.choices import require_models, settings_from
from prosum.transforms.speech.recognition.models import folder_of, model_for


def main(options: str) -> None:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    for name in (
        "--transcribe",
        "--asr-model",
        "--asr-language",
        "--accurate-model",
        "--speaker-model",
    ):
        parser.add_argument(name)
    settings = settings_from(**vars(parser.parse_known_args(shlex.split(options))[0]))
    require_models(settings)
    if settings.uses_speech_model:  # a run would wait until it heard another language
        folder_of(model_for(settings, settings.asr_language))
    if settings.accurate_model:
        folder_of(settings.accurate_model)


if __name__ == "__main__":
    main(sys.argv[1])
