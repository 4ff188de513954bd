"""Installed as users install it, away from the checkout."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cloud.private_network import in_private_network

pytestmark = [pytest.mark.heavy, pytest.mark.install]
CHECKOUT = Path(__file__).parents[2]

USERS_PIPELINE = """
import apache_beam as beam
from apache_beam.testing.util import assert_that, equal_to

import prosum
import transforms

summary = prosum.summarize("sample.ogg", ratio=0.2)
assert summary.passages and summary.utterances.num_rows
with beam.Pipeline(options=beam.options.pipeline_options.PipelineOptions()) as root:
    results = root | beam.Create(["sample.ogg"]) | prosum.Summarize(ratio=0.2)
    counts = results.summaries | beam.Map(transforms.count)
    assert_that(counts, equal_to([len(summary.passages)]))
"""


def run(*command, cwd=None):
    result = subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def run_in(folder, *command):
    run(*command, cwd=folder)


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", folder)
    return folder / "bin"


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_job_runs_beside_a_users_own_pipeline_py(environment, tmp_path, origin):
    requirement = f"git+{CHECKOUT.as_uri()}"
    if origin == "wheel":
        run("git", "clone", CHECKOUT, tmp_path / "clone")
        run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", tmp_path / "clone")
        (requirement,) = (tmp_path / "dist").glob("*.whl")
    run(environment / "pip", "uninstall", "--yes", "prosum")
    run(environment / "pip", "install", "--no-compile", requirement)
    folder = tmp_path / "work"
    folder.mkdir()
    (folder / "transforms.py").write_text("def count(summary): return len(summary.passages)")
    (folder / "pipeline.py").write_text(USERS_PIPELINE)
    shutil.copy(CHECKOUT / "pipeline/assets/sample.ogg", folder)

    in_private_network(run_in, tmp_path, folder, environment / "prosum", "demo")
    modes = {"threads": [], "processes": ["--direct_running_mode=multi_processing"]}
    for name, options in modes.items():
        command = [environment / "prosum", "summarize", "sample.ogg", "-o", name, *options]
        in_private_network(run_in, tmp_path, folder, *command)
        own = [environment / "python", "pipeline.py", "--runner=FnApiRunner", *options]
        in_private_network(run_in, tmp_path, folder, *own)
    (files,) = environment.parent.glob("lib/*/site-packages/prosum-*/top_level.txt")
    assert files.read_text().split() == ["prosum"]

    threads, processes = (
        json.loads((folder / name / "meetings/sample/summary.json").read_text()) for name in modes
    )
    assert threads["utterances"]
    assert threads["utterances"] == processes["utterances"]
    assert (folder / "demo-output/meetings/synthetic-meeting/report.html").exists()
