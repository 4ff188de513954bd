import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial

import pytest

from prosum.execution.lanes import run_in_lanes
from prosum.transforms.core.errors import TransientError
from tests.builders import PROSUM


def test_a_lane_that_dies_fails_the_run_rather_than_hanging_it():
    with pytest.raises(TransientError, match="worker process died"):
        list(run_in_lanes([partial(time.sleep, 60), partial(os._exit, 9)], 2))


@pytest.mark.parametrize("stop", ["Ctrl-C", pytest.param("kill", marks=pytest.mark.heavy)])
def test_lanes_end_quietly_with_their_run_and_the_next_run_finishes(workspace, stop):
    for number in range(320):
        workspace.add_table(f"{number}.csv", rows=2)
    options = ["--formats", "md", "--ranker", "begin", "--direct_num_workers=2"]
    command = [PROSUM, "summarize", workspace.inputs, "--output", workspace.output, *options]
    run = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    try:
        assert any("summarized" in line for line in run.stderr)
        if stop == "kill":
            run.kill()
        else:
            os.killpg(run.pid, signal.SIGINT)  # as a terminal does
        # The pipe closes only once every lane has ended.
        said = [line for line in run.stderr if "summarized" not in line]
    finally:
        with suppress(ProcessLookupError):
            os.killpg(run.pid, signal.SIGKILL)
        run.wait()

    assert [line.split(";")[0] for line in said] == ["prosum: stopped"] * (stop == "Ctrl-C")
    assert workspace.summarize(*options) == 0
    assert workspace.counts["summarized"] + workspace.counts.get("up_to_date", 0) == 320


def test_a_container_gets_workers_for_its_cpu_limit_and_not_for_its_host():
    """The limit is a file in a mount namespace of the test's own."""
    limit = "mount -t tmpfs none /sys/fs/cgroup && echo 100000 100000 > /sys/fs/cgroup/cpu.max"
    contained = ["unshare", "--map-root-user", "--mount", "sh", "-c", f'{limit} && "$@"', "sh"]
    if sys.platform != "linux" or subprocess.run([*contained, "true"]).returncode:
        pytest.skip("needs a Linux mount namespace")
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs more cores than the limit")
    ask = "from prosum.execution.beam_options import Runner; print(Runner().workers)"
    assert subprocess.check_output([*contained, sys.executable, "-c", ask], text=True) == "1\n"
