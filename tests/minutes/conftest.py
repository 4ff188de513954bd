import json
import re
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from prosum.transforms.minutes.local import drafting, models, questions, runtime
from tests.job.conftest import SAMPLE, speech, workspace  # noqa: F401


class Writer:
    """A mock of an OpenAI-compatible server. `answer` gets the numbered lines that were sent."""

    def __init__(self):
        self.requests, self.headers, self.faults = [], [], []
        self.answer = self.minutes

    @staticmethod
    def line(said, phrase, kind, text, owner=None, due=None):
        cites = [row for row, words in said.items() if phrase in words][:1]
        return [{"cites": cites, "kind": kind, "text": text, "owner": owner, "due": due}] * len(
            cites
        )

    def minutes(self, said):
        lines = self.line(said, "fighting with", "point", "Helen was held up by a kettle.")
        lines += self.line(
            said, "three things", "decision", "They settle 3 things, such as the app."
        )
        lines += self.line(
            said, "mostly good news", "action", "Report on the app.", "Tom", "Christmas"
        )
        return {"lines": lines, "overview": "Maya led a <b>short</b> meeting. It was on the app."}

    def reply_to(self, request):
        """The status, and the body."""
        self.requests.append(request)
        fault = self.faults.pop(0) if self.faults else {}
        if "status" in fault:
            return fault["status"], {"error": {"message": fault.get("message", "no")}}
        sent = "".join(message["content"] for message in request["messages"])
        numbered = re.findall(r"^(\d+) (.*)", request["messages"][1]["content"], re.MULTILINE)
        content = json.dumps(self.answer({int(row): words for row, words in numbered}))
        message = {"role": "assistant", "content": fault.get("wrap", "{}").format(content)}
        choice = {
            "message": message | fault.get("message", {}),
            "finish_reason": fault.get("end", "stop"),
        }
        usage = {"prompt_tokens": fault.get("read", len(sent) // 4), "completion_tokens": 50}
        return 200, {"choices": [choice], "usage": usage}


@pytest.fixture
def writer():
    mock = Writer()

    class Handler(BaseHTTPRequestHandler):
        def send(self, status, body):
            data = json.dumps(body).encode()
            self.send_response(status)
            headers = {"Content-Type": "application/json", "Content-Length": len(data)}
            for name, value in (headers | {"Retry-After-Ms": 1, "Location": "/elsewhere"}).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

        def do_GET(self):
            self.send(200, {"data": [{"id": "mock-model"}]})

        def do_POST(self):
            mock.headers.append(str(self.headers))
            self.send(
                *mock.reply_to(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            )

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        mock.url = f"http://127.0.0.1:{server.server_port}/v1"
        yield mock
        server.shutdown()


@pytest.fixture
def call(workspace):  # noqa: F811
    """The synthetic demo meeting's transcript."""
    shutil.copy(SAMPLE / "sample.vtt", workspace.path("call.vtt"))
    return workspace


@pytest.fixture
def model(monkeypatch):
    """Answers by the first phrase that the latest excerpt holds."""

    class Scripted(dict):
        asked = ()
        doubted = ()

        def chance(self, said, sentence):
            return float(not any(phrase in sentence for phrase in self.doubted))

        def handle_chat_completions(self, request):
            turns = [message["content"] for message in request["messages"]]
            question = turns[-1]
            is_again = question.endswith(questions.AGAIN) or len(turns) == 2  # without the examples
            self.asked += (question,)
            fits = (answers for phrase, answers in self.items() if phrase in question)
            answers = next(fits, [questions.NOTHING])
            text = answers[-1] if is_again or turns[0] == questions.SORT else answers[0]
            likeliest = [{"top_logprobs": [{"token": text, "logprob": 0}]}]
            choice = {"message": {"content": text}, "finish_reason": "stop"}
            choice["logprobs"] = {"content": likeliest}
            return {"choices": [choice], "timings": {"prompt_n": 10, "predicted_n": 2}}

    scripted = Scripted(
        {questions.RESULT: ["It moves."], "Minutes:": ["It was on the launch. Bye."]}
    )
    monkeypatch.setattr(runtime, "_engine", lambda _: scripted)
    monkeypatch.setattr(models, "file_of", lambda _: "model.gguf")
    monkeypatch.setattr(drafting, "judge", lambda: scripted)
    monkeypatch.setattr(models, "judges_folder", lambda: "judge")
    return scripted
