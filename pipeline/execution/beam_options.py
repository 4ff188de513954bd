"""Beam's options, and running a graph with them."""

import argparse
import difflib
import os
import re
from collections.abc import Callable
from dataclasses import dataclass

import apache_beam as beam
from apache_beam.options.pipeline_options import (
    DirectOptions,
    GoogleCloudOptions,
    PipelineOptions,
    SetupOptions,
    StandardOptions,
    WorkerOptions,
)
from apache_beam.runners import create_runner

from prosum.transforms import storage
from prosum.transforms.core.errors import TransientError, UsageError
from prosum.transforms.core.process import cores
from prosum.transforms.core.reporting import log

_LOCAL_RUNNERS = ("direct", "fnapi", "switchingdirect")


def _check_names(arguments: list[str], own: argparse.ArgumentParser, is_portable: bool) -> None:
    """Beam drops what it does not know, so a mistyped option would silently do nothing."""
    parsers: list[argparse.ArgumentParser] = []
    names = PipelineOptions([]).get_all_options(add_extra_args_fn=parsers.append)
    if not (unknown := parsers[0].parse_known_args(arguments)[1]):
        return
    # A portable runner learns more options from its job server, and they may resemble Beam's.
    known = re.findall(r"--[\w-]+", own.format_help())
    known += [] if is_portable else [f"--{name}" for name in names]
    close = [
        match
        for word in unknown
        for match in difflib.get_close_matches(word.partition("=")[0], known, n=1, cutoff=0.75)
    ]
    if close or not (is_portable and unknown[0].startswith("--")):
        hint = f" (did you mean {close[0]}?)" if close else ""
        raise UsageError(f"not an option of prosum or of Beam: {' '.join(unknown)}{hint}")
    log.warning(
        "Left to the job server, which ignores what it does not know: %s", " ".join(unknown)
    )


def _root_cause(error: Exception) -> str:
    """Java's traces and Python's indent their frames, and name the first failure last."""
    lines = [line for line in str(error).strip().splitlines() if line[:1].strip()]
    return lines[-1].removeprefix("Caused by: ") if lines else repr(error)


@dataclass(frozen=True)
class Runner:
    arguments: tuple[str, ...] = ()

    @classmethod
    def parse(cls, arguments: list[str], own: argparse.ArgumentParser) -> "Runner":
        runner = cls(tuple(arguments))
        if unread := [word for word in arguments if word.startswith(("--s3_", "--aws_"))]:
            option = unread[0].partition("=")[0]
            raise UsageError(f"{option}: s3:// takes its settings from the AWS_* variables")
        is_portable = False
        if not runner.is_local:
            from apache_beam.runners.portability.portable_runner import PortableRunner

            try:
                made = create_runner(runner.options().view_as(StandardOptions).runner)
            except (ValueError, ImportError) as error:
                raise UsageError(f"--runner: {error}") from error
            is_portable = isinstance(made, PortableRunner)
        if arguments:
            _check_names(arguments, own, is_portable)
        return runner

    def options(self) -> PipelineOptions:
        return PipelineOptions(list(self.arguments))

    @property
    def name(self) -> str:
        named = self.options().view_as(StandardOptions).runner or "direct"
        return named.rpartition(".")[2].lower().removesuffix("runner")

    @property
    def is_local(self) -> bool:
        return self.name in _LOCAL_RUNNERS

    @property
    def workers(self) -> int:
        """For a local run. As in Beam, 0 asks for one on each core."""
        options = PipelineOptions(["--direct_num_workers=0", *self.arguments])
        return max(options.view_as(DirectOptions).direct_num_workers, 0) or cores()

    @property
    def is_in_process(self) -> bool:
        mode = self.options().view_as(DirectOptions).direct_running_mode
        return self.is_local and mode == "in_memory"

    @property
    def builds_template(self) -> bool:
        return bool(self.options().view_as(GoogleCloudOptions).template_location)

    @property
    def waits(self) -> bool:
        """Whether `run` returns with the job finished, rather than only submitted or built."""
        options = self.options()
        return self.is_local or not (
            self.builds_template
            or options.view_as(StandardOptions).no_wait_until_finish
            or options.get_all_options().get("dry_run")
        )

    def with_one_model(self) -> "Runner":
        """One process on each machine, for a model that fills its memory and its cores."""
        if self.name == "dataflow":
            return Runner((*self.arguments, "--experiments=no_use_multiple_sdk_containers"))
        if not self.is_local:
            return Runner((*self.arguments, "--sdk_worker_parallelism=1"))
        mode = self.options().view_as(DirectOptions).direct_running_mode
        if mode == "multi_processing" and self.workers > 1:
            log.warning("Using one worker process, since each would hold the writer's model.")
            return Runner((*self.arguments, "--direct_num_workers=1"))
        return self

    def check_reachable(self, paths: list[str]) -> None:
        """Fail here, rather than on every worker once the job has started."""
        if self.name != "dataflow" or not (self.waits or self.builds_template):
            return
        if local := [path for path in paths if not storage.is_remote(path)]:
            raise UsageError(f"Dataflow's workers cannot reach {local[0]}; use gs:// paths")
        setup, workers = self.options().view_as(SetupOptions), self.options().view_as(WorkerOptions)
        if not (setup.setup_file or setup.extra_packages or workers.sdk_container_image):
            raise UsageError(
                "Dataflow's workers need prosum: --sdk_container_image or --setup_file"
            )

    def _local_options(self) -> PipelineOptions:
        # Checking the types of our own graph would take half of the time spent building it.
        workers = f"--direct_num_workers={self.workers}"
        arguments = ["--no_pipeline_type_check", *self.arguments, workers]
        if self.is_in_process:
            # Threads in this process: no port is opened, and the kernels release the GIL.
            return PipelineOptions([*arguments, "--runner=FnApiRunner"])
        # A worker process would otherwise import from the working folder before our packages.
        os.environ["PYTHONSAFEPATH"] = "1"
        # DirectRunner hands worker processes their options, but first tries to download Prism.
        no_prism = f"--prism_location={os.path.join(os.devnull, 'prism')}"
        return PipelineOptions([no_prism, *arguments, "--runner=DirectRunner"])

    def run(self, build: Callable[[beam.Pipeline], object]) -> None:
        options = self._local_options() if self.is_local else self.options()
        try:
            root = beam.Pipeline(options=options)
        except ValueError as error:  # how Beam reports missing or conflicting options
            raise UsageError(str(error)) from error
        build(root)
        try:
            result = root.run()
            if self.waits:
                result.wait_until_finish()
        except Exception as error:
            raise TransientError(f"the Beam job failed: {_root_cause(error)}") from error
