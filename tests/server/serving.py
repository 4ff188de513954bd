"""`prosum serve` over a small synthetic archive, and plain requests to it."""

import json
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlsplit

from prosum.cli import main as cli
from tests.builders import PROSUM
from tests.outputs.summaries import write_tones

ROWS = [(3 * n + 1, 3 * n + 3, ["Ana", "Ben"][n % 2], f"Point {n}.") for n in range(12)]
PAGE = "meetings/call/explorer.html"


class Answer(NamedTuple):
    status: int
    headers: dict
    body: bytes


class Server(NamedTuple):
    address: str
    process: subprocess.Popen

    def ask(self, path="", method="GET", body=None, **headers):
        """The path is sent as it is. Unless it starts with a slash, it follows the token."""
        url = urlsplit(self.address)
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        with closing(HTTPConnection(url.netloc, timeout=120)) as connection:
            connection.request(method, path if path[:1] == "/" else url.path + path, body, named)
            answer = connection.getresponse()
            return Answer(answer.status, answer.headers, answer.read())

    def post(self, path=PAGE, **change):
        origin = f"http://{urlsplit(self.address).netloc}"
        return self.ask(path, "POST", json.dumps(change), Origin=origin)


@contextmanager
def served(folder, options=("--no-browser",), **popen):
    command = [PROSUM, "serve", str(folder), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **popen) as process:
        try:
            yield Server(process.stdout.readline().strip(), process)
        finally:
            process.terminate()


def write_call(folder, rows=ROWS, name="call"):
    """Line `n` sounds as a tone of its own."""
    folder.mkdir(parents=True, exist_ok=True)
    write_tones(folder / f"{name}.wav", rows)
    table = [("start", "end", "speaker", "text"), *rows]
    (folder / f"{name}.csv").write_text("\n".join(",".join(map(str, row)) for row in table))


def summarize(inputs, output, ratio=0.3):
    """In the default formats. The first lines are chosen."""
    options = ["--output", output, "--ranker", "begin", "--ratio", ratio, "--speakers", "none"]
    assert cli.run(["summarize", *map(str, [inputs, *options])]) == 0
