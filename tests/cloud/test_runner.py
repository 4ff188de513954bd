"""What prosum tells a runner, and what it makes of the answer."""

import argparse
from concurrent.futures import ThreadPoolExecutor

import apache_beam as beam
import grpc
import pytest
from apache_beam.options.pipeline_options import DebugOptions
from apache_beam.portability.api import beam_job_api_pb2 as api
from apache_beam.portability.api import beam_job_api_pb2_grpc as services

from benchmarks.servers import HOST
from prosum.execution.beam_options import Runner
from prosum.transforms.core.errors import TransientError, UsageError

OWN = argparse.ArgumentParser()
OWN.add_argument("--ratio")
JAVA = """org.apache.flink.runtime.JobException: Recovery is suppressed
\tat org.apache.flink.runtime.Handler.handleFailure(Handler.java:139)
Caused by: {}
\tat org.apache.beam.runners.fnexecution.Client.onNext(Client.java:180)
\t... 12 more
"""
FROM_PYTHON = """java.lang.RuntimeException: Error received from SDK harness: Traceback:
  File "sdk_worker.py", line 253, in _execute
    response = task()
MemoryError: no room
"""


class JobServer(services.JobServiceServicer):
    """Has an option of its own, as Flink's has, and fails every job with a Java trace."""

    def __init__(self, trace):
        self.trace = trace

    def DescribePipelineOptions(self, request, context):
        return api.DescribePipelineOptionsResponse(options=[{"name": "execution_mode_for_batch"}])

    def Prepare(self, request, context):
        self.options = dict(request.pipeline_options)
        return api.PrepareJobResponse()

    def Run(self, request, context):
        return api.RunJobResponse()

    def GetStateStream(self, request, context):
        yield api.JobStateEvent(state="FAILED")

    def GetMessageStream(self, request, context):
        message = {"importance": "JOB_MESSAGE_ERROR", "message_text": self.trace}
        yield api.JobMessagesResponse(message_response=message)


@pytest.mark.parametrize(
    ("cause", "told"),
    [
        ("java.io.IOException: Insufficient buffers", "java.io.IOException: Insufficient buffers"),
        (FROM_PYTHON, "MemoryError: no room"),
    ],
)
def test_a_job_server_gets_its_own_options_and_its_failure_is_named(cause, told):
    server, jobs = grpc.server(ThreadPoolExecutor(4)), JobServer(JAVA.format(cause))
    services.add_JobServiceServicer_to_server(jobs, server)
    arguments = [
        "--runner=PortableRunner",
        f"--job_endpoint={HOST}:{server.add_insecure_port(f'{HOST}:0')}",
        "--environment_type=EXTERNAL",
        "--environment_config=unused",
        "--sdk_location=container",
        *("--execution_mode_for_batch", "BATCH_FORCED"),
    ]
    server.start()
    try:
        with pytest.raises(TransientError) as failure:
            Runner.parse(arguments, OWN).run(lambda root: root | beam.Impulse())
    finally:
        server.stop(None)
    assert jobs.options["beam:option:execution_mode_for_batch:v1"] == "BATCH_FORCED"
    assert str(failure.value) == f"the Beam job failed: {told}"


def test_only_a_portable_runner_takes_unknown_options_and_none_takes_a_slip():
    Runner.parse(["--runner=FlinkRunner", "--checkpointing_interval=10"], OWN)
    with pytest.raises(UsageError, match="--checkpointing_interval"):
        Runner.parse(["--checkpointing_interval=10"], OWN)
    with pytest.raises(UsageError, match="did you mean --ratio"):
        Runner.parse(["--runner=FlinkRunner", "--object_reuse", "--ration=1"], OWN)


def test_one_model_is_one_process_on_each_machine():
    dataflow = Runner(("--runner=DataflowRunner", "--experiments=mine")).with_one_model()
    experiments = dataflow.options().view_as(DebugOptions).experiments
    assert experiments == ["mine", "no_use_multiple_sdk_containers"]
    flink = Runner(("--runner=FlinkRunner", "--sdk_worker_parallelism=2")).with_one_model()
    assert flink.options().get_all_options()["sdk_worker_parallelism"] == "1"
    processes = Runner(("--direct_running_mode=multi_processing", "--direct_num_workers=3"))
    assert processes.with_one_model().workers == 1
    assert Runner(("--direct_num_workers=3",)).with_one_model().workers == 3  # threads share it
