"""Running the installed command, and what it cost."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

# A child inherits its parent's peak memory, so the command is started from a process that is small.
_LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, usage.ru_stime)
"""


class Cost(NamedTuple):
    cpu: float  # seconds, with those of its own children
    wall: float
    peak_megabytes: float  # of its largest process
    kernel: float = 0  # of the CPU seconds


def prosum(*arguments: object, program: str | None = None) -> Cost:
    command = [program or Path(sys.executable).with_name("prosum"), *map(str, arguments)]
    started = time.perf_counter()
    result = subprocess.run([sys.executable, "-c", _LAUNCHER, *command], capture_output=True)
    if result.returncode:
        sys.exit(os.fsdecode(result.stderr))
    cpu, peak, kernel = map(float, result.stdout.split())
    return Cost(cpu, time.perf_counter() - started, peak, kernel)
