"""Asking an OpenAI-compatible server. No error quotes a reply, as it may hold the key."""

import json
import os
import re
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from prosum.transforms.core.errors import TransientError, UsageError

KEY = "PROSUM_WRITER_KEY"
_RETRIES, _TIMEOUT_SECONDS = 4, 900
# Ollama drops what does not fit, and only its count shows it: no tokenizer is this tight.
_MOST_CHARACTERS_IN_A_TOKEN = 5.5
_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
_ADVICE = {401: f"set {KEY}", 403: f"check {KEY}", 404: "check the address and --writer-model"}


class TooLong(TransientError):
    """The request and its answer do not fit in the model's context."""


def check_address(url: str) -> None:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise UsageError("--writer is local, none, or an address such as http://localhost:11434/v1")
    if parts.username or parts.password or parts.query:
        raise UsageError(f"--writer is stored, so it may hold no key: put that in {KEY}")


@cache
def _client(url: str, key: str) -> Any:
    import openai

    def only_ours(request: Any) -> None:
        """The library adds what its own variables hold, which is meant for another service."""
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        request.headers["Authorization"] = f"Bearer {key or 'none'}"

    # Speech goes to this very address: not where it redirects, nor through a proxy if it is local.
    http = openai.DefaultHttpxClient(
        follow_redirects=False,
        trust_env=urlsplit(url).hostname not in ("localhost", "127.0.0.1", "::1"),
        event_hooks={"request": [only_ours]},
    )
    return openai.OpenAI(
        base_url=url,
        api_key="none",
        max_retries=_RETRIES,
        timeout=_TIMEOUT_SECONDS,
        http_client=http,
    )


@dataclass
class Server:
    url: str
    model: str | None  # None is the only one that it has
    tokens_in: int = 0
    tokens_out: int = 0

    def ask(self, system: str, user: str, schema: dict[str, Any]) -> dict[str, Any]:
        """The reply as a JSON object. Not every server enforces the schema."""
        import openai

        client = _client(self.url, os.environ.get(KEY, ""))
        shape = {"name": "minutes", "strict": True, "schema": schema}
        try:
            self.model = self.model or _only([each.id for each in client.models.list()])
            reply = client.chat.completions.create(
                model=self.model,
                messages=[{"role": "system", "content": system}, {"role": "user", "content": user}],
                response_format={"type": "json_schema", "json_schema": shape},
            )
            choice, usage = reply.choices[0], reply.usage
        except openai.APIStatusError as error:
            status = error.status_code
            if status == 413 or re.search(r"context[ _](size|length|window)", error.message, re.I):
                raise TooLong("the writer's context is too small") from None
            advice = f": {_ADVICE[status]}" if status in _ADVICE else ""
            raise TransientError(f"the writer answered with status {status}{advice}") from None
        except openai.APIConnectionError:
            raise TransientError(f"the writer at {self.url} cannot be reached") from None
        except (AttributeError, IndexError, TypeError, ValueError):
            raise TransientError(f"{self.url} does not answer as an OpenAI server does") from None
        read = (usage and usage.prompt_tokens) or 0
        self.tokens_in += read
        self.tokens_out += (usage and usage.completion_tokens) or 0
        was_cut = 0 < read < len(system + user) / _MOST_CHARACTERS_IN_A_TOKEN
        if was_cut or choice.finish_reason == "length":
            raise TooLong("the writer's context is too small")
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise TransientError("the writer refused")
        return _object_in(choice.message.content or "")


def _only(models: list[str]) -> str:
    if len(models) != 1:
        raise TransientError(f"the writer has {len(models)} models: name one with --writer-model")
    return models[0]


def _object_in(text: str) -> dict[str, Any]:
    """After any reasoning, and within any fence."""
    answer = text.rpartition("</think>")[2]
    try:
        return json.JSONDecoder().raw_decode(answer, answer.index("{"))[0]
    except ValueError:
        raise TransientError("the writer's reply is not JSON") from None
