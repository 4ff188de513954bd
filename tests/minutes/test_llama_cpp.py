"""The smallest chat model, in a real llama.cpp server on loopback and in the worker itself."""

import json
import shutil
import subprocess
import time
from contextlib import suppress
from urllib.request import urlopen

import psutil
import pytest

from benchmarks.servers import free_port
from prosum.transforms.archive.search.stored import listed_in
from prosum.transforms.minutes import prompts
from prosum.transforms.minutes.local import runtime
from prosum.transforms.minutes.local.models import file_of, judges_folder
from prosum.transforms.minutes.server import Server, TooLong
from tests.job.test_untimed import TALK

pytestmark = pytest.mark.heavy
CONTEXT = 512
SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def address():
    if not shutil.which("llama-server"):
        pytest.skip("llama.cpp is not installed")
    model, port = file_of(SMALLEST), free_port()
    options = f"--host 127.0.0.1 --port {port} -c {CONTEXT} -np 1 -t 1 --temp 0 --api-key secret"
    with subprocess.Popen(
        ["llama-server", "-m", model, *options.split()], stderr=subprocess.DEVNULL
    ) as process:
        for _ in range(600):
            with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/health"):
                break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/v1"
        process.terminate()


def test_the_server_names_its_model_follows_the_schema_and_says_when_it_is_full(
    address, monkeypatch
):
    server = Server(address, None)
    with pytest.raises(Exception, match="set PROSUM_WRITER_KEY"):
        server.ask("Answer in JSON.", "Hello.", prompts.JOINED)
    monkeypatch.setenv("PROSUM_WRITER_KEY", "secret")

    # So small a model would never stop by itself.
    schema = json.loads(
        json.dumps(prompts.MINUTES)
        .replace('"type": "array"', '"type": "array", "minItems": 1, "maxItems": 1')
        .replace('"type": "string"', '"maxLength": 30, "type": "string"')
        .replace('"type": ["string"', '"maxLength": 10, "type": ["string"')
    )
    reply = server.ask("Write the minutes, in JSON.", "1 Ana: We ship on Friday.", schema)
    assert reply.keys() == {"lines", "overview"} and reply["lines"][0]["kind"] in prompts.KINDS
    assert ".gguf" in server.model and server.tokens_in > 10 and server.tokens_out > 10

    with pytest.raises(TooLong):
        server.ask("Write the minutes.", "1 Ana: We ship on Friday.\n" * CONTEXT, prompts.MINUTES)


def test_a_local_model_writes_with_no_port_and_the_same_after_any_meeting(workspace, monkeypatch):
    monkeypatch.setattr(runtime, "cores", lambda: 1)  # spinning threads would fight other tests
    workspace.path("a.txt").write_text(TALK)
    workspace.path("b.txt").write_text(TALK.replace("the launch", "the party"))
    workspace.path("c.txt").write_text(TALK)
    # First, since a download leaves its connection open for a while.
    file_of(SMALLEST)
    judges_folder()
    before = set(psutil.Process().net_connections("inet"))
    assert workspace.summarize("--writer", "local", "--writer-model", SMALLEST) == 0
    assert set(psutil.Process().net_connections("inet")) <= before
    first, last = (workspace.summary(id) for id in "ac")
    assert first["minutes"]["model"] == "SmolLM2-135M-Instruct"
    said = [[(e["text"], e["written"]) for e in listed_in(each)] for each in (first, last)]
    assert any(is_written for _, is_written in said[0])
    assert said[0] == said[1] and workspace.counts["writer_tokens_out"] > 10
    assert (
        runtime.Model(file_of(SMALLEST))
        .answer(["Be brief.", "The capital of France?"], 20)
        .count("Paris")
    )
