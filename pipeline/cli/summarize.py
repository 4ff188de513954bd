"""`prosum summarize`."""

import argparse

from prosum.choices import Options, settings_from
from prosum.cli import closing, options
from prosum.cli.console import progress_bar
from prosum.execution.batches import progress_weights
from prosum.job import begin, carry_out, prepare
from prosum.transforms import storage
from prosum.transforms.archive.layout import Folder
from prosum.transforms.archive.metrics import Run
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.settings import TRANSCRIBE_MODES, Budget, Settings
from prosum.transforms.core.tally import Tally
from prosum.transforms.outputs import FORMATS
from prosum.transforms.ranking import RANKERS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s INPUT... --output DIR [options] [Beam options]"
    parser.epilog = "Other options go to Apache Beam, such as --runner or --direct_num_workers."
    options.add_output(parser)
    options.add_inputs(parser)
    parser.add_argument(
        "--formats",
        type=options.names_from(FORMATS),
        default=",".join(Settings.formats),
        metavar="LIST",
        help=f"any of {', '.join(FORMATS)} (default: %(default)s)",
    )
    parser.add_argument(
        "--speakers",
        type=lambda text: int(text) if text.isdecimal() else text,
        metavar="auto|none|N",
        help="tell speakers apart where the input names none (default: auto)",
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="show what would be paired and done; write nothing"
    )
    options.add_budget(parser, f"--ratio {Budget.amount}")

    writer = parser.add_argument_group("written minutes")
    writer.add_argument(
        "--writer",
        metavar="local|URL|none",
        help="write minutes with a small model on this machine (a 6 GB download), or send the best "
        "lines to this OpenAI-compatible server; none deletes written minutes",
    )
    writer.add_argument(
        "--writer-model",
        metavar="NAME|FILE",
        help="the server's model, or a GGUF file or hub name for local",
    )
    writer.add_argument(
        "--writer-reads",
        type=float,
        metavar="R",
        help=f"the share of the words that it gets (default: {Settings.writer_reads})",
    )
    writer.add_argument(
        "--writer-instructions", metavar="FILE", help="a language, a house style, what to look for"
    )

    again = parser.add_argument_group("running again over an archive")
    again.add_argument("--force", action="store_true", help="redo meetings that are up to date")
    again.add_argument(
        "--prune", action="store_true", help="remove the outputs of meetings whose files are gone"
    )
    again.add_argument(
        "--fail-on",
        choices=("any", "new"),
        default="any",
        help="which failures give exit status 1 (default: %(default)s)",
    )

    models = parser.add_argument_group("speech and voice models")
    options.add_speech(parser, models, TRANSCRIBE_MODES)
    models.add_argument(
        "--accurate-model",
        metavar="NAME|DIR|none",
        help="the Whisper model that hears the shown lines again, with --transcribe all "
        "(default: turbo, or none with --asr-model)",
    )
    parser.add_argument(
        "--glossary",
        metavar="FILE|none",
        help="a name or term on each line, or misheard => Right (default: the last run's)",
    )
    models.add_argument(
        "--speaker-model", metavar="NAME|FILE", help="a voice model in place of the bundled one"
    )

    research = parser.add_argument_group("research")
    research.add_argument(
        "--ranker",
        choices=RANKERS,
        metavar="NAME",
        help=f"{', '.join(RANKERS)} (default: {Settings.ranker}, or svm with --model)",
    )
    research.add_argument("--model", metavar="FILE", help="a model from `prosum train`")
    options.add_normalize(research)
    options.add_engine(research)


def run(arguments: argparse.Namespace, beam_arguments: list[str]) -> int:
    chosen = {name: getattr(arguments, name) for name in Options.__annotations__}
    archive = Folder(storage.absolute(arguments.output))
    runner = None
    if beam_arguments:  # otherwise Beam is imported only once there is work for it
        from prosum.execution.beam_options import Runner

        runner = Runner.parse(beam_arguments, arguments.parser)
        runner.check_reachable([*arguments.inputs, arguments.output])
    settings = settings_from(arguments.formats, archive, **chosen)
    asked = Run(archive, settings, prunes=arguments.prune, forces=arguments.force)
    job = prepare(arguments.inputs, asked, arguments.exclude)
    if arguments.dry_run:
        closing.show_plan(job.plan, settings)
        return _status(job.plan.tally(job.found), arguments.fail_on)
    begin(job)
    closing.log_plan(job)
    is_here = not runner or runner.is_local
    with progress_bar(progress_weights(job.plan.due if is_here else [], settings)):
        tally = carry_out(job, runner)
    if tally is None:
        print(f"The job will report to {job.run.metrics_path}")
        return _status(job.plan.tally(job.found), arguments.fail_on)
    outcomes = ("summarized", "up_to_date", "kept", "failed", "pruned")
    if not any(map(tally.counts.get, outcomes)) and not job.catalog.removed:
        raise UsageError(f"no recording or transcript in {', '.join(arguments.inputs)}")
    closing.show_outcome(job, tally)
    return _status(tally, arguments.fail_on)


def _status(tally: Tally, fail_on: str) -> int:
    return int(any(failure.is_new or fail_on == "any" for failure in tally.failures))
