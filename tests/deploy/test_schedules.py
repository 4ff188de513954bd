"""The commands in the Flink and systemd schedules are run, so they cannot drift from the CLI."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template

import pytest
import yaml

from tests.builders import PROSUM, prosum
from tests.cloud import archives

DEPLOY = Path(__file__).parents[2] / "deploy"


@pytest.fixture
def paths(tmp_path):
    (tmp_path / "my recordings").mkdir()
    (tmp_path / "my recordings" / "a.csv").write_bytes(archives.table(1))
    return {"INPUT": str(tmp_path / "my recordings"), "OUTPUT": str(tmp_path / "out")}


def resources(name):
    return list(yaml.safe_load_all((DEPLOY / "flink" / name).read_text()))


def nightly_job():
    return resources("nightly.yaml")[-1]["spec"]["jobTemplate"]["spec"]


def test_the_flink_jobs_command_is_a_valid_call(paths):
    (container,) = nightly_job()["template"]["spec"]["containers"]
    words = [
        re.sub(r"\$\((\w+)\)", lambda name: paths[name[1]], word) for word in container["args"]
    ]
    pod = {"JOB_COMPLETION_INDEX": "0", "PATH": f"{Path(PROSUM).parent}:{os.defpath}"}
    planned = subprocess.run(
        [*container["command"], *words, "--dry-run"], env=pod, capture_output=True, text=True
    )
    assert planned.returncode == 0 and "a.csv" in planned.stdout, planned.stderr


def test_a_flink_cluster_ends_with_its_run_and_before_the_next():
    assert nightly_job()["activeDeadlineSeconds"] < 24 * 3600
    kinds = {each["kind"] for name in ("network.yaml", "nightly.yaml") for each in resources(name)}
    assert kinds == {"Service", "NetworkPolicy", "ServiceAccount", "CronJob"}


@pytest.mark.heavy
def test_the_flink_manifests_fit_kubernetes_schemas():
    import kubernetes_validate

    manifests = resources("network.yaml") + resources("nightly.yaml")
    kinds = {
        kubernetes_validate.validate(each, "1.33", strict=True) and each["kind"]
        for each in manifests
    }
    assert {"Service", "CronJob", "NetworkPolicy"} <= kinds


def test_the_systemd_services_command_summarizes(paths):
    unit = (DEPLOY / "systemd" / "prosum.service").read_text()
    words = shlex.split(re.search(r"^ExecStart=(.*) \$OPTIONS$", unit, re.MULTILINE)[1])
    assert prosum(*(Template(word).substitute(paths) for word in words[1:])).returncode == 0
    assert Path(paths["OUTPUT"], "meetings/a/summary.json").exists()


def test_under_systemd_numba_caches_in_the_one_folder_that_can_be_written(tmp_path):
    unit = (DEPLOY / "systemd" / "prosum.service").read_text().replace("%C", f"{tmp_path}/cache")
    variables = " ".join(re.findall(r"^Environment=(.*)", unit, re.MULTILINE)).split()
    writable = tmp_path / "cache" / re.search(r"^CacheDirectory=(.*)", unit, re.MULTILINE)[1]
    (tmp_path / "__pycache__").touch()  # as in a read-only install
    (tmp_path / "kernel.py").write_text("import numba\nnumba.njit(cache=True)(lambda: 1)()")
    environment = dict(variable.split("=") for variable in variables)
    subprocess.run([sys.executable, tmp_path / "kernel.py"], env=environment, check=True)
    assert list(writable.rglob("*.nbc"))


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_the_units(tmp_path):
    for unit in (DEPLOY / "systemd").iterdir():
        (tmp_path / unit.name).write_text(
            unit.read_text().replace("/opt/prosum/bin/prosum", PROSUM)
        )
    command = ["systemd-analyze", "verify", *tmp_path.iterdir()]
    verified = subprocess.run(command, capture_output=True, text=True)
    assert verified.returncode == 0 and "prosum" not in verified.stderr, verified.stderr
