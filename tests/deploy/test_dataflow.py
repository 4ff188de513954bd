"""All of Dataflow that can run without Google Cloud: its client library builds the real job."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.builders import prosum
from tests.cloud import archives

pytestmark = pytest.mark.heavy

ROOT = Path(__file__).parents[2]
DATAFLOW = ROOT / "deploy" / "dataflow"
# Stands in for gcloud and docker: notes each call, and says that nothing exists yet.
RECORDER = """#!/bin/sh
for word; do printf '%s\\0' "$word"; done >> "$CALLS"; printf '\\0' >> "$CALLS"
case "$*" in *describe*) exit 1;; esac
"""


def install(tmp_path, input, output, options=""):
    """The calls that install.sh makes."""
    for program in ("gcloud", "docker"):
        (tmp_path / program).write_text(RECORDER)
        (tmp_path / program).chmod(0o755)
    settings = {"PROJECT": "acme", "INPUT": input, "OUTPUT": output, "OPTIONS": options}
    tools = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "CALLS": str(tmp_path / "calls")}
    subprocess.run([DATAFLOW / "install.sh"], env=settings | tools, check=True, capture_output=True)
    return [call.split("\0") for call in (tmp_path / "calls").read_text().split("\0\0")[:-1]]


def flag(call, name):
    return next(word.partition("=")[2] for word in call if word.startswith(f"--{name}="))


def job_options(bucket):
    staging = f"{bucket.url}/staging"
    return [
        *("--runner=DataflowRunner", "--project=acme", "--region=us-central1", "--no_auth"),
        *(f"--staging_location={staging}", f"--temp_location={staging}"),
        f"--template_location={staging}/job_object",
    ]


def staged_graph(bucket):
    from apache_beam.portability.api import beam_runner_api_pb2

    (name,) = [name for name in bucket.names("staging/") if name.endswith("pipeline.pb")]
    return beam_runner_api_pb2.Pipeline.FromString(bucket.get(name))


def test_a_shared_bucket_grants_writing_only_below_the_output(tmp_path):
    calls = install(tmp_path, "gs://shared/recordings", "gs://shared/summaries/")
    grants = {(flag(c, "role"), flag(c, "condition")) for c in calls if "gs://shared" in c}
    below = "resource.name.startsWith('projects/_/buckets/shared/objects/summaries/')"
    assert grants == {
        ("roles/storage.objectViewer", "None"),
        ("roles/storage.objectUser", f"title=prosum-output,expression={below}"),
    }


def test_the_scheduled_request_builds_a_job_even_with_a_known_bad_meeting(bucket, tmp_path):
    from google.cloud.dataflow_v1beta3 import LaunchFlexTemplateRequest, TemplateMetadata

    options = "--ratio 0.1 --exclude 'one to one*'"
    calls = install(tmp_path, f"{bucket.url}/in", f"{bucket.url}/out", options)
    (build,) = [call for call in calls if call[0] == "build"]
    assert flag(build, "build-arg") == f"OPTIONS={options}"
    launch = LaunchFlexTemplateRequest.from_json(flag(calls[-1], "message-body")).launch_parameter
    metadata = TemplateMetadata.from_json((DATAFLOW / "metadata.json").read_text())
    for declared in metadata.parameters:
        assert all(re.fullmatch(r, launch.parameters[declared.name]) for r in declared.regexes)

    twins = {"A.csv": archives.table(1), "a.csv": archives.table(2)}
    archives.upload(bucket, twins | {"due.csv": archives.table(3), "one to one.csv": b"private"})
    # Google's launcher passes each parameter as an option, beside those of the job.
    parameters = [f"--{name}={value}" for name, value in launch.parameters.items()]
    command = [sys.executable, DATAFLOW / "launch.py", *parameters, *job_options(bucket)]
    launched = subprocess.run(command, capture_output=True, text=True)
    assert launched.returncode == 0, launched.stderr

    assert json.loads(bucket.get("staging/job_object"))["type"] == "JOB_TYPE_BATCH"
    graph = staged_graph(bucket).components
    (environment,) = graph.environments.values()
    assert launch.parameters["sdk_container_image"].encode() in environment.payload
    steps = {transform.unique_name.partition("/")[0] for transform in graph.transforms.values()}
    assert {"Meetings due", "Rank", "Publish", "Add up", "Save metrics"} <= steps
    metrics = archives.last_metrics(bucket)
    assert (metrics["counts"]["found"], metrics["counts"]["failed"]) == (2, 1)
    assert not archives.download(bucket)


def test_a_launch_that_builds_no_job_fails(bucket):
    bucket.proxy.fault = lambda request: 403
    paths = [f"--input={bucket.url}/in", f"--output={bucket.url}/out", "--sdk_container_image=i"]
    command = [sys.executable, DATAFLOW / "launch.py", *paths, *job_options(bucket)]
    launched = subprocess.run(command, capture_output=True, text=True)
    assert launched.returncode == 1 and "prosum: cannot read" in launched.stderr


def test_what_setup_file_stages_is_all_that_a_worker_needs(bucket, tmp_path):
    checkout = tmp_path / "checkout"
    for name in ("pipeline", "transforms"):
        shutil.copytree(ROOT / name, checkout / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, checkout)
    archive = {"talk.wav": archives.speech(20, 30), "words.csv": archives.table(0)}
    archives.upload(bucket, archive)
    built = archives.summarize(bucket, *job_options(bucket), f"--setup_file={checkout}/setup.py")
    assert built.returncode == 0, built.stderr

    (name,) = [name for name in bucket.names("staging/") if name.endswith("workflow.tar.gz")]
    package, site = tmp_path / "workflow.tar.gz", tmp_path / "site"
    package.write_bytes(bucket.get(name))
    offline = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation"]
    pip = [sys.executable, "-m", "pip", "install", *offline, f"--target={site}", package]
    subprocess.run(pip, check=True)

    expected = archives.local_scores(archive, tmp_path)
    worker = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = [sys.executable, "-c", "import prosum; print(prosum.__file__)"]
    assert subprocess.check_output(where, text=True, **worker).startswith(str(site))
    assert prosum("summarize", "in", "--output", "there", **worker).returncode == 0
    assert archives.scores_on_disk(tmp_path / "there") == expected != {}
