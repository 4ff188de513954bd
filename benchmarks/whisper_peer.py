"""faster-whisper as its manual has it: batched, with its defaults, in a process of its own.

python -m benchmarks.whisper_peer MODEL_FOLDER RECORDING      prints its words and its CPU seconds
"""

import json
import resource
import sys
from pathlib import Path

from faster_whisper import BatchedInferencePipeline, WhisperModel

from benchmarks.common import decode


def main(folder: str, recording: str) -> None:
    model = WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=1)
    # It would read this from a preprocessor_config.json, which prosum's folders do without.
    model.feature_extractor = type(model.feature_extractor)(feature_size=model.model.n_mels)
    segments, _ = BatchedInferencePipeline(model).transcribe(decode(Path(recording)))
    text = "".join(segment.text for segment in segments)
    usage = resource.getrusage(resource.RUSAGE_SELF)
    cost = {"cpu": usage.ru_utime + usage.ru_stime, "kernel": usage.ru_stime}
    print(json.dumps({"text": text, **cost, "peak_megabytes": usage.ru_maxrss / 1024}))


if __name__ == "__main__":
    main(*sys.argv[1:])
