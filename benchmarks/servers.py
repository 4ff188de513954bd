"""Storage servers on loopback, behind a proxy that records requests and can fail them."""

import http.client
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock
from urllib.parse import unquote

HOST = "127.0.0.1"
_EMULATOR = (
    "import sys; from gcp_storage_emulator.server import create_server; "
    "import socketserver; socketserver.TCPServer.request_queue_size = 128; "
    "create_server(sys.argv[1], int(sys.argv[2]), in_memory=True).run()"
)


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def engine(name):
    """The path of a program that .ci/install-engines builds."""
    if path := shutil.which(name):
        return path
    raise FileNotFoundError(f"{name} is not on the PATH: source .ci/install-engines")


@contextmanager
def serving(command, port):
    """Run a server for the length of the block, which starts once the server listens."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + 120
        while True:
            with socket.socket() as probe:
                if probe.connect_ex((HOST, port)) == 0:
                    break
            assert process.poll() is None and time.monotonic() < deadline, (
                f"{command} did not start"
            )
            time.sleep(0.02)
        yield process
    finally:
        process.kill()
        process.wait()


@dataclass
class Request:
    method: str
    path: str  # with its query, unquoted
    target: str  # the path; for an upload, the object's name
    headers: Message
    bytes_returned: int = 0
    fault: object = None


class Proxy(ThreadingHTTPServer):
    """Passes requests to a server on loopback, records them, and fails those that a test picks.

    `fault(request)` returns None, an HTTP status, a body, "drop" (before the server sees the
    request), "lose" (after the server has acted) or "cut" (halfway through the response).
    """

    request_queue_size = 128

    def __init__(self, server_port):
        super().__init__((HOST, 0), _Forwarder)
        self.upstream_port = server_port
        self.url = f"http://{HOST}:{self.server_port}"
        self.requests = []
        self.connections = set()
        self.fault = lambda request: None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def process_request(self, connection, client_address):
        self.connections.add(connection)
        super().process_request(connection, client_address)

    def close_request(self, connection):
        super().close_request(connection)
        self.connections.discard(connection)

    def wait_until_idle(self):
        """What a killed client had already sent still reaches the server."""
        while self.connections:
            time.sleep(0.01)

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # tests kill clients on purpose
            super().handle_error(request, client_address)

    def bytes_read(self, name):
        """How much was downloaded of the objects whose names hold this text."""
        downloads = (request for request in self.requests if "alt=media" in request.path)
        return sum(request.bytes_returned for request in downloads if name in request.path)


class _Forwarder(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def forward(self):
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length:
            raise ConnectionAbortedError
        path, uploaded = unquote(self.path), re.search(rb'"name": "(.*?)"', body[:1000])
        target = uploaded[1].decode() if uploaded else path
        request = Request(self.command, path, target, self.headers)
        self.server.requests.append(request)
        request.fault = fault = self.server.fault(request)
        self.close_connection = fault in ("drop", "lose", "cut")
        if isinstance(fault, int):
            self.answer(fault, [], b'{"error": {"message": "refused by the test"}}')
        elif isinstance(fault, bytes):
            self.answer(200, [], fault)
        elif fault != "drop":
            upstream = http.client.HTTPConnection(HOST, self.server.upstream_port)
            upstream.request(self.command, self.path, body, dict(self.headers))
            response = upstream.getresponse()
            # Google explains every error in a body, which can be cut short like any other.
            content = response.read() or (b"{}" if response.status >= 400 else b"")
            upstream.close()
            request.bytes_returned = len(content)
            if fault != "lose":
                self.answer(response.status, response.getheaders(), content, fault == "cut")

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = forward

    def answer(self, status, headers, content, cut=False):
        self.send_response_only(status)
        for name, value in headers:
            if name.lower() not in ("content-length", "transfer-encoding", "connection"):
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if cut else content)

    def log_message(self, *arguments):
        pass


class Bucket:
    """A new bucket. The product reaches it through `proxy`; `put`, `get` and `names` go direct."""

    def __init__(self, port, proxy):
        from google.auth.credentials import AnonymousCredentials
        from google.cloud.storage import Client

        endpoint = {"api_endpoint": f"http://{HOST}:{port}"}
        client = Client("test", AnonymousCredentials(), client_options=endpoint)
        self._bucket = client.create_bucket(f"test-{uuid.uuid4().hex[:12]}")
        self.url = f"gs://{self._bucket.name}"
        self.proxy = proxy

    def put(self, name, data, encoding=None):
        blob = self._bucket.blob(name)
        blob.content_encoding = encoding
        blob.upload_from_string(data)

    def get(self, name):
        return self._bucket.blob(name).download_as_bytes()

    def delete(self, name):
        self._bucket.blob(name).delete()

    def names(self, prefix=""):
        return sorted(blob.name for blob in self._bucket.list_blobs(prefix=prefix))


@contextmanager
def _bucket_on(command, port):
    with (
        serving(command, port),
        Proxy(port) as proxy,
        mock.patch.dict(os.environ, STORAGE_EMULATOR_HOST=proxy.url),
    ):
        yield Bucket(port, proxy)


def emulated_bucket():
    port = free_port()
    return _bucket_on([sys.executable, "-c", _EMULATOR, HOST, str(port)], port)


def fake_gcs_bucket():
    port = free_port()
    options = f"-scheme http -host {HOST} -port {port} -backend memory -log-level error"
    return _bucket_on([engine("fake-gcs-server"), *options.split()], port)
