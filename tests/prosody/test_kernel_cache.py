import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = """
import logging, sys, numpy as np
from concurrent.futures import ThreadPoolExecutor
from prosum.transforms.prosody.features import measure
logging.basicConfig()
tone = np.sin(np.arange(8000, dtype="f") * np.pi / 40)
pitches = ThreadPoolExecutor(2).map(lambda _: measure([tone], "fast")["f0_mean"].item(), "ab")
assert [round(pitch) for pitch in pitches] == [200, 200]
print("compiled" if "numba" in sys.modules else "cached")
"""


class Install:
    """A copy of the package with nothing compiled, run in new processes."""

    def __init__(self, folder):
        self.folder = folder
        self.user_cache = folder / "cache"
        self.kernels = folder / "prosum/transforms/prosody/kernels"
        checkout, ignore = Path(__file__).parents[2], shutil.ignore_patterns("__pycache__")
        shutil.copytree(checkout / "pipeline", folder / "prosum", ignore=ignore)
        shutil.copytree(checkout / "transforms", folder / "prosum/transforms", ignore=ignore)

    def make_read_only(self):
        # A file in the folder's place stops even root, which permissions would not.
        (self.kernels / "__pycache__").touch()

    def measure(self):
        environment = {**os.environ, "XDG_CACHE_HOME": str(self.user_cache)}
        command = [sys.executable, "-c", SCRIPT]
        run = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True
        )
        assert run.returncode == 0, run.stderr
        return run


def test_a_read_only_install_compiles_once(tmp_path):
    install = Install(tmp_path)
    install.make_read_only()
    assert [install.measure().stdout for _ in "ab"] == ["compiled\n", "cached\n"]
    [code] = install.user_cache.glob("prosum/kernels-*")
    code.write_bytes(code.read_bytes()[:-100])
    assert install.measure().stdout == "compiled\n"


@pytest.mark.heavy
def test_with_nowhere_to_write_a_run_warns_and_goes_on(tmp_path):
    install = Install(tmp_path)
    install.make_read_only()
    install.user_cache.touch()
    assert "NUMBA_CACHE_DIR" in install.measure().stderr
