"""`prosum train`."""

import argparse
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from prosum.cli import options
from prosum.cli.console import progress_bar
from prosum.discovery import discover
from prosum.execution.batches import progress_weights
from prosum.graph import measured_here
from prosum.transforms import storage
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.extras import require
from prosum.transforms.core.process import cores, tune_worker
from prosum.transforms.core.records import Failure, Meeting, Source
from prosum.transforms.core.reporting import log, report_failure, report_progress
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.steps import Failed, attempt
from prosum.transforms.core.wording import counted, plain
from prosum.transforms.ranking.neural.adaptation import dump_adaptation
from prosum.transforms.ranking.svm.model_file import MOST_DELTAS, dump_model
from prosum.transforms.ranking.trained import is_trained
from prosum.transforms.research.adaptation.fitting import Adapted, adapt
from prosum.transforms.research.svm.training import SYSTEMS, TUNING_METRICS, Recipe, Trained, train
from prosum.transforms.summary.quality import references_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_output(parser, "MODEL", "the file to write")
    options.add_inputs(parser)
    options.add_engine(parser)
    parser.add_argument(
        "--ranker",
        choices=("svm", "auto"),
        default="svm",
        help="auto fits the default ranker to your labels, and takes none of the options below "
        "(default: %(default)s)",
    )
    parser.add_argument(
        "--system",
        choices=SYSTEMS,
        help="which features, and how the two kinds are combined "
        "(default: decision-level, or prosodic for meetings without text)",
    )
    options.add_normalize(parser)
    parser.add_argument(
        "--deltas",
        type=int,
        choices=range(MOST_DELTAS + 1),
        metavar="M",
        help="add the differences from M neighbours on either side (default: tuned)",
    )
    parser.add_argument(
        "--development",
        action="append",
        default=[],
        metavar="INPUT",
        help="the meetings to tune on (may be repeated; default: every fifth meeting)",
    )
    parser.add_argument(
        "--tune-for",
        choices=TUNING_METRICS,
        help=f"what tuning raises (default: {Recipe.metric})",
    )


def run(arguments: argparse.Namespace, beam_arguments: list[str]) -> int:
    options.refuse("train", beam_arguments)
    if arguments.system == "non-prosodic" and (arguments.normalize or arguments.deltas):
        raise UsageError("--normalize and --deltas are for prosodic features")
    if arguments.ranker == "auto":
        for option in ("system", "normalize", "deltas", "development", "tune_for"):
            if getattr(arguments, option) not in (None, []):
                raise UsageError(f"--{option.replace('_', '-')} is for --ranker svm")
    else:
        require("sklearn", "training an SVM")

    settings, path = Settings(engine=arguments.engine), storage.absolute(arguments.output)
    _check_output(path)
    meetings, failures = _load(arguments.inputs, arguments.exclude, settings)
    if arguments.ranker == "auto":
        adapted = adapt(meetings)
        storage.write_bytes(path, dump_adaptation(adapted.adaptation))
        _show_adapted(adapted, meetings, path)
        return int(bool(failures))

    normalize = Recipe.normalize if arguments.normalize is None else arguments.normalize
    recipe = Recipe(
        arguments.system, normalize, arguments.deltas, arguments.tune_for or Recipe.metric
    )
    development = None
    if arguments.development:
        development, further_failures = _load(arguments.development, arguments.exclude, settings)
        failures += further_failures
    trained = train(meetings, development, recipe)
    storage.write_bytes(path, dump_model(trained.model))
    _show(trained, recipe, path)
    return int(bool(failures))


def _load(
    inputs: Sequence[str], exclude: Sequence[str], settings: Settings
) -> tuple[list[Meeting], list[Failure]]:
    """Fitting happens on this machine, so the job's own steps measure the meetings here too."""

    def measure(source: Source) -> Meeting | Failed:
        outcome, _ = attempt("measure", source, measured_here, source, settings)
        report_progress(source.id, 1)
        return outcome

    found = discover(inputs, None, exclude)
    sources = found.transcribed()
    tune_worker()
    with progress_bar(progress_weights(sources, settings)), ThreadPoolExecutor(cores()) as pool:
        outcomes = list(pool.map(measure, sources))
    failed = [outcome.failure for outcome in outcomes if isinstance(outcome, Failed)]
    failures = sorted([*found.failures, *failed], key=lambda failure: failure.id)
    for failure in failures:
        report_failure(failure)
    meetings = [outcome for outcome in outcomes if isinstance(outcome, Meeting)]
    return meetings, [failure for failure in failures if failure.kind != "stray"]


def _check_output(path: str) -> None:
    existing = storage.stat(path)
    if existing is None and storage.list_files(path, recursive=False):
        raise UsageError(f"--output {path} is a folder; name the model file to write")
    if existing and existing.size and not is_trained(storage.read_range(existing, 0, 1024)):
        raise UsageError(f"--output {path} is not a model and would be overwritten")


def _show_adapted(adapted: Adapted, meetings: Sequence[Meeting], path: str) -> None:
    if ids := sorted(meeting.source.id for meeting in meetings if not len(references_of(meeting))):
        log.warning("Left out, no labels: %s", plain(", ".join(ids)))
    print(f"Fitted the default ranker to {counted(adapted.meetings, 'meeting')}.")
    if adapted.precisions is None:
        print("Not checked: that takes two meetings.")
    elif not adapted.adaptation.weights:
        print(
            "No fit did better on meetings that it had not seen, so it ranks as the default does."
        )
    else:
        before, after = adapted.precisions
        print(
            f"Word precision, on meetings left out in turn: {before:.3f} before, {after:.3f} after."
        )
    print(f"The model is {path}")


def _show(trained: Trained, recipe: Recipe, path: str) -> None:
    for reason in sorted(set(trained.left_out.values())):
        ids = sorted(id for id, why in trained.left_out.items() if why == reason)
        log.warning("Left out, %s: %s", plain(reason), plain(", ".join(ids)))
    meetings = counted(len(trained.training) + len(trained.development), "meeting")
    print(f"Trained a {trained.system} model on {meetings}.")
    if trained.development:
        print(
            f"Tuned on {plain(', '.join(trained.development))}: {recipe.metric} "
            f"{trained.merit:.3f}. Expect less on other meetings; `prosum evaluate` measures it."
        )
    else:
        print("Not tuned: that takes three meetings, or --development.")
    for svm, weight in zip(trained.model.machines, trained.model.weights, strict=True):
        print(f"  weight {weight:g}: {svm.description}")
    print(f"The model is {path}")
