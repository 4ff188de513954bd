"""`prosum serve`."""

import argparse
import signal
import socket
import threading
import webbrowser
from contextlib import suppress

import uvicorn

from prosum.archive import Archive
from prosum.cli import options
from prosum.server.guard import HOST, Guard
from prosum.server.routes import application
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.reporting import log


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**16:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_archive(parser)
    parser.add_argument("--port", type=_port, default=0, metavar="N", help="default: any free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(arguments: argparse.Namespace, beam_arguments: list[str]) -> int:
    options.refuse("serve", beam_arguments)
    archive = Archive(arguments.folder)
    archive.meetings()  # refuses any other folder, and mends the index before a page waits for it
    try:
        listener = socket.create_server((HOST, arguments.port))
    except OSError as error:
        raise UsageError(f"--port {arguments.port}: {error.strerror}") from error
    guard = Guard(application(archive))
    origin = f"http://{HOST}:{listener.getsockname()[1]}"
    config = uvicorn.Config(
        guard,
        log_config=None,
        access_log=False,  # it would hold the token
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=1,  # a page that is playing never hangs up
    )
    # uvicorn passes a signal on once it has shut down, and here that is the ordinary way to end.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with listener, suppress(KeyboardInterrupt):
        print(f"{origin}/{guard.token}/", flush=True)
        log.warning("Whoever has this address can read and edit the archive. Ctrl+C stops serving.")
        if not arguments.no_browser:
            address = f"{origin}/{guard.ticket()}"
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        uvicorn.Server(config).run([listener])
    return 0
