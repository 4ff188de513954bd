"""`prosum evaluate`."""

import argparse
from functools import partial
from pathlib import PurePath

from prosum.choices import read_model, settings_from
from prosum.cli import options
from prosum.cli.console import progress_bar
from prosum.discovery import discover
from prosum.evaluation_job import evaluation_job
from prosum.execution.batches import progress_weights
from prosum.execution.beam_options import Runner
from prosum.transforms import storage
from prosum.transforms.archive.layout import Document, Folder, read_document
from prosum.transforms.archive.metrics import Run
from prosum.transforms.core.errors import TransientError, UsageError
from prosum.transforms.core.extras import require
from prosum.transforms.core.reporting import log
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.wording import plain
from prosum.transforms.ranking import RANKERS
from prosum.transforms.ranking.trained import ranker_for
from prosum.transforms.research.evaluation.experiment import Experiment
from prosum.transforms.research.evaluation.files import REPORT, check_outputs
from prosum.transforms.speech.recognition.models import require_speech

_NO_LABELS = "nothing to evaluate: no meeting is an utterance table with a 1 in a `label` column"
_DEFAULT_RANKERS = ("auto", "walk", "longest", "begin", "random")


def _ratios(text: str) -> tuple[float, ...]:
    try:
        return tuple(sorted({settings_from(ratio=float(r)).budget.amount for r in text.split(",")}))
    except (ValueError, UsageError):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a list of shares, such as 0.1,0.2"
        ) from None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Other options go to Apache Beam, such as --runner or --direct_num_workers."
    options.add_output(parser)
    options.add_inputs(parser)
    parser.add_argument(
        "--rankers",
        type=options.names_from(tuple(RANKERS)),
        metavar="LIST",
        help=f"any of {', '.join(RANKERS)} "
        f"(default: {','.join(_DEFAULT_RANKERS)}, and svm with its --model)",
    )
    parser.add_argument(
        "--ratios",
        type=_ratios,
        default="0.1,0.2,0.3",
        metavar="LIST",
        help="the budgets (default: %(default)s)",
    )
    parser.add_argument(
        "--model",
        action="append",
        default=[],
        metavar="FILE",
        help="a model from `prosum train` (may be repeated, to compare models)",
    )
    options.add_normalize(parser)
    options.add_engine(parser)
    options.add_speech(parser, parser, ("all",))


def _models(paths: list[str]) -> dict[str, Settings]:
    """A lone SVM is `svm`. Other models go by their ranker and their file's name."""
    stems = [PurePath(path).stem for path in paths]
    if len(set(stems)) < len(paths):
        raise UsageError("--model: the results go by file name, so give the files different names")
    models = [Settings(ranker=ranker_for(data), model=data) for data in map(read_model, paths)]
    if [model.ranker for model in models] == ["svm"]:
        return {"svm": models[0]}
    return {f"{model.ranker}:{stem}": model for model, stem in zip(models, stems, strict=True)}


def _rankers(arguments: argparse.Namespace) -> dict[str, Settings]:
    models, names = _models(arguments.model), arguments.rankers
    kinds = {model.ranker for model in models.values()}
    if names is None:
        names = (*_DEFAULT_RANKERS, "svm") if "svm" in kinds else _DEFAULT_RANKERS
    if not names:
        raise UsageError("--rankers names no ranker")
    if "svm" in names and "svm" not in kinds:
        raise UsageError("the svm ranker needs --model FILE, from `prosum train`")
    if unused := kinds - set(names):
        raise UsageError(f"--model is for the {min(unused)} ranker; add it to --rankers")
    if "walk" not in names and arguments.normalize is not None:
        raise UsageError("--normalize is for the walk; add it to --rankers")
    rankers: dict[str, Settings] = {}
    for name in names:
        if name != "svm":
            normalize = arguments.normalize if name == "walk" else None
            rankers[name] = Settings(ranker=name, normalize=normalize)
        rankers |= {title: model for title, model in models.items() if model.ranker == name}
    return rankers


def run(arguments: argparse.Namespace, beam_arguments: list[str]) -> int:
    require("matplotlib", "prosum evaluate")
    rankers = _rankers(arguments)
    if (arguments.asr_model or arguments.asr_language) and not arguments.transcribe:
        raise UsageError("--asr-model and --asr-language are for --transcribe all")

    settings = Settings(
        engine=arguments.engine,
        transcribe=arguments.transcribe,
        asr_model=arguments.asr_model,
        asr_language=arguments.asr_language,
    )
    runner = Runner.parse(beam_arguments, arguments.parser)
    experiment = Experiment(rankers, arguments.ratios, settings)
    archive = Folder(storage.absolute(arguments.output))
    runner.check_reachable([*arguments.inputs, arguments.output])
    archive.check()
    check_outputs(archive)
    found = discover(arguments.inputs, archive.root, arguments.exclude)
    sources = found.transcribed()
    if not sources and not found.failures:
        raise UsageError(_NO_LABELS)
    if settings.uses_speech_model:
        require_speech(settings)
    record = archive.path("runs", Run(archive, settings).id, "evaluation.json")
    graph = partial(evaluation_job, experiment=experiment, archive=archive, record=record)
    with progress_bar(progress_weights(sources, settings)):
        runner.run(partial(graph, sources=sources, failed=found.failures))
    if not runner.waits:
        print(f"The job will write {archive.path(REPORT)}")
        return int(bool(found.failures))
    outcome = read_document(record)
    if outcome is None:
        raise TransientError(f"the Beam job ended without writing {record}")
    return _show(outcome, archive)


def _show(outcome: Document, archive: Folder) -> int:
    for failure in outcome["failures"]:
        log.error("%s failed: %s", plain(failure["id"]), plain(failure["cause"]))
    for note in outcome["notes"]:
        log.warning("%s", plain(note))
    if not outcome["rows"] and not outcome["failures"]:
        raise UsageError(_NO_LABELS)
    if outcome["rows"]:
        rows = [list(map(plain, row)) for row in outcome["headline"]]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for name, *cells in rows:
            print(name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="   ")
        print(f"\nThe full report is {archive.path(REPORT)}")
    return int(bool(outcome["failures"]))
