"""A GGUF model in this process, run by llama.cpp."""

import atexit
import math
import os
import secrets
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import cycle
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from prosum.transforms.core.errors import TransientError, UsageError
from prosum.transforms.core.process import cores
from prosum.transforms.minutes.local.models import file_of, judges_folder

if TYPE_CHECKING:
    from prosum.transforms.minutes.local.entailment import Judge

_CONTEXT = 4096  # tokens
_in_use = threading.Lock()  # the model has a thread for each core
_loaded: dict[str | None, Any] = {}
atexit.register(_loaded.clear)


def _engine(name: str | None) -> Any:
    if name not in _loaded:
        _loaded.clear()
        try:
            _loaded[name] = _load(file_of(name))
        except (UsageError, RuntimeError) as error:
            raise TransientError(f"the model cannot be loaded: {error}") from error
    return _loaded[name]


def _load(path: str) -> Any:
    import xllamacpp

    options = xllamacpp.CommonParams()
    options.model.path = path
    options.n_ctx, options.n_parallel, options.cache_ram_mib = _CONTEXT, 1, 0
    options.cpuparams.n_threads = options.cpuparams_batch.n_threads = cores()
    options.n_threads_http, options.ui, options.warmup, options.verbosity = 1, False, False, -1
    # The library insists on listening. It gets a socket file, which goes with its private folder.
    options.api_keys = [secrets.token_hex()]
    with TemporaryDirectory(prefix="prosum-", ignore_cleanup_errors=True) as folder:
        options.hostnames = [os.path.join(folder, "writer.sock")]
        return xllamacpp.Server(options)


@cache
def judge() -> "Judge":
    from prosum.transforms.minutes.local.entailment import Judge  # its libraries are slow to import

    try:
        return Judge(judges_folder())
    except UsageError as error:
        raise TransientError(f"the model cannot be loaded: {error}") from error


@dataclass
class Model:
    model: str | None  # None is the default
    tokens_in: int = 0
    tokens_out: int = 0

    @contextmanager
    def primed(self, turns: Sequence[str]) -> Iterator[None]:
        """For one meeting's questions, which all open with these turns. They are read only once.

        Sums round differently with how a prompt is cut up, so each meeting starts from one state.
        """
        with _in_use:
            for question in "AB":
                self.complete([*turns, question], max_tokens=1)
            yield

    def answer(self, turns: Sequence[str], most_tokens: int) -> str:
        """Empty if it did not end. The system has the first turn, and then we and it alternate."""
        choice = self.complete(turns, max_tokens=most_tokens, stop=["\n"])
        return choice["message"]["content"] if choice["finish_reason"] == "stop" else ""

    def chances(self, turns: Sequence[str], answers: Iterable[str]) -> dict[str, float]:
        """Of each answer, by its first token."""
        choice = self.complete(turns, max_tokens=1, logprobs=True, top_logprobs=10)
        first = (choice.get("logprobs") or {}).get("content") or [{"top_logprobs": []}]
        likeliest = [(e["token"].strip(), math.exp(e["logprob"])) for e in first[0]["top_logprobs"]]
        return {
            a: sum(p for token, p in likeliest if token and a.startswith(token)) for a in answers
        }

    def complete(self, turns: Sequence[str], **options: Any) -> dict[str, Any]:
        roles = zip(cycle(("user", "assistant")), turns[1:])
        messages = [
            {"role": role, "content": text} for role, text in [("system", turns[0]), *roles]
        ]
        plain = {"temperature": 0, "chat_template_kwargs": {"enable_thinking": False}}
        reply = _engine(self.model).handle_chat_completions(
            {"messages": messages} | plain | options
        )
        if "choices" not in reply:
            raise TransientError(f"llama.cpp failed: {reply.get('error', reply).get('message')}")
        self.tokens_in += reply["timings"]["prompt_n"]
        self.tokens_out += reply["timings"]["predicted_n"]
        return reply["choices"][0]
