"""What goes wrong only when workers' threads happen to meet."""

import subprocess
import sys

# Each collection hands over to another thread, as a finalizer does once in a while.
LOADING_AT_ONCE = """
import gc, time
from concurrent.futures import ThreadPoolExecutor
from prosum.transforms.ranking.neural import model

def load(depth):
    return load(depth - 1) if depth else model.from_bytes(model.BUNDLED.read_bytes())

gc.callbacks.append(lambda *_: time.sleep(0.0002))
gc.set_threshold(10)
with ThreadPoolExecutor(4) as pool:
    print(len(list(pool.map(load, range(100)))))
"""


def test_threads_can_load_a_model_at_once():
    done = subprocess.run([sys.executable, "-c", LOADING_AT_ONCE], capture_output=True, text=True)
    assert done.stdout == "100\n", done.stderr
