"""Who gets an answer.

The token opens every path. A cookie would also be sent to every other server on this machine.
"""

from secrets import compare_digest, token_urlsafe
from urllib.parse import unquote

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
_ON_EVERY_ANSWER = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Passes on the requests of our own pages, with the token taken off their paths."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self.token = token_urlsafe(24)
        self._tickets: set[bytes] = set()

    def ticket(self) -> str:
        """Leads to the token once. Other users can read the command that starts a browser."""
        ticket = token_urlsafe(24)
        self._tickets.add(ticket.encode())
        return ticket

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_ON_EVERY_ANSWER)
            await send(message)

        key, _, rest = scope["raw_path"].removeprefix(b"/").partition(b"/")
        # An id is a file's name, which need not be UTF-8.
        inner = {**scope, "path": "/" + unquote(rest, errors="surrogateescape")}
        await self._answerer(scope, key)(inner, receive, send_marked)

    def _answerer(self, scope: Scope, key: bytes) -> ASGIApp:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        # A site can point a name of its own at this address. A tunnel may change the port.
        if host.partition(":")[0] not in (HOST, "localhost"):
            return PlainTextResponse(f"This server answers only as {HOST} or localhost.", 403)
        if origin != f"http://{host}" and (origin or scope["method"] not in ("GET", "HEAD")):
            return PlainTextResponse("This server answers only its own pages.", 403)
        if key in self._tickets:
            self._tickets.remove(key)
        elif not compare_digest(key, self.token.encode()):
            return PlainTextResponse("Open the address that `prosum serve` printed.", 403)
        elif scope["raw_path"].count(b"/") > 1:
            return self._app
        return RedirectResponse(f"/{self.token}/")
