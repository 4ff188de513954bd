"""The addresses, which follow the output folder's own, so that the links in its pages hold."""

import time
from collections.abc import Callable, Sequence
from threading import Lock
from typing import TypeVar

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from prosum.archive import Archive
from prosum.server import changes, media, pages
from prosum.transforms.archive.fingerprints import digest
from prosum.transforms.archive.layout import INDEX, Document, Folder
from prosum.transforms.archive.migration import current_summary
from prosum.transforms.core.errors import Conflict, ProsumError, TransientError, UsageError
from prosum.transforms.core.wording import plain
from prosum.transforms.outputs.names import EXPLORER

_Result = TypeVar("_Result")
_MEETING = "/meetings/{id:path}/"
# Seconds. A meeting that has been served is waited for longer: a busy machine writes slowly.
_BRIEF_PAUSES, _PAUSES = (0.05, 0.25), (0.05, *[0.25] * 30)


def application(archive: Archive) -> Starlette:
    writing = Lock()  # so that a change is checked against all those before it

    served: set[str] = set()

    def in_turn(write: Callable[[], _Result]) -> _Result:
        with writing:
            return write()

    def summary_of(request: Request) -> Document:
        id = request.path_params["id"]
        try:
            summary = _patiently(
                lambda: archive.summary(id), _PAUSES if id in served else _BRIEF_PAUSES
            )
        except HTTPException:
            served.discard(id)
            raise
        served.add(id)
        if summary["id"] != id:  # the archive forgives a spelling, which a path must not
            raise HTTPException(404)
        return current_summary(id, summary)

    def meetings(request: Request) -> Response:
        return HTMLResponse(pages.meetings(archive, request.query_params))

    def actions(request: Request) -> Response:
        return HTMLResponse(pages.actions(archive, request.query_params))

    def meeting(request: Request) -> Response:
        summary = summary_of(request)
        edits = archive.edits(summary["id"])
        version = digest(summary, [edit.name for edit in edits], archive.people_version())
        headers = {"ETag": f'"{version}"'}
        if request.headers.get("if-none-match") == headers["ETag"]:
            return Response(status_code=304, headers=headers)
        published = _patiently(lambda: archive.published(summary["id"]))
        page = pages.meeting(published, summary, edits, archive.people())
        return HTMLResponse(page, headers=headers)

    def output(request: Request) -> Response:
        return media.output(request, summary_of(request), Folder(archive.root))

    def original(request: Request) -> Response:
        return media.original(request, summary_of(request))

    def decoded(request: Request) -> Response:
        return media.decoded(request, summary_of(request))

    async def edit(request: Request) -> Response:
        change = changes.Change.model_validate_json(await request.body())

        def write() -> Response:
            id, people = summary_of(request)["id"], archive.people_version()
            _patiently(lambda: changes.check(archive, id, change))
            if change.forget:
                archive.forget(*change.forget, relabel=False)
            struck = archive.edit(
                id, **change.model_dump(exclude={"seen", "forget"}), relabel=False
            )
            # The other meetings may be many, so the page does not wait for them.
            has_changed = archive.people_version() != people
            others = BackgroundTask(archive.relabel, turn=writing) if has_changed else None
            return JSONResponse({"struck": struck}, background=others)

        return await run_in_threadpool(in_turn, write)

    async def tick(request: Request) -> Response:
        asked = changes.Tick.model_validate_json(await request.body())
        await run_in_threadpool(in_turn, lambda: archive.mark_done(asked.id, asked.done))
        return JSONResponse({})

    routes = [
        Route("/", meetings),
        Route(f"/{INDEX}", meetings),
        Route("/actions.html", actions),
        Route("/actions.html", tick, methods=["POST"]),
        Route(_MEETING + EXPLORER, meeting),
        Route(_MEETING + EXPLORER, edit, methods=["POST"]),
        Route(_MEETING + "recording-{number:int}", original),
        Route(_MEETING + "recording-{number:int}.wav", decoded),
        Route(_MEETING + "{name}", output),
    ]
    refusals = dict.fromkeys((ProsumError, ValidationError), _refusal)
    app = Starlette(routes=routes, exception_handlers=refusals)
    app.router.redirect_slashes = False  # it would leave the token out
    return app


def _patiently(read: Callable[[], _Result], pauses: Sequence[float] = _PAUSES) -> _Result:
    """A meeting is absent for a moment while a run or an edit replaces its files."""
    for pause in pauses:
        try:
            return read()
        except (UsageError, TransientError):
            time.sleep(pause)
    try:
        return read()
    except UsageError as error:
        raise HTTPException(404, plain(str(error))) from error


def _refusal(request: Request, error: Exception) -> Response:
    status = (
        409 if isinstance(error, Conflict) else 503 if isinstance(error, TransientError) else 400
    )
    return PlainTextResponse(plain(str(error)), status)
