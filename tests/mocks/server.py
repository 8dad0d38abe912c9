"""A loopback HTTP server that records requests and can be told to fail."""

import json
import socket
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    path: str
    headers: dict
    body: dict  # the JSON of a POST, or the query of a GET
    method: str


@dataclass
class Reply:
    body: dict | str | list  # JSON, a page of text, or server-sent events
    status: int = 200
    headers: dict = field(default_factory=dict)


HANG = object()  # a reply that never comes
DROP = object()  # the connection closes without a reply


class MockServer(ThreadingHTTPServer):
    """Answers from `script` while it lasts, then with `answer`. Use it in a `with` block."""

    request_queue_size = 64

    def __init__(self, answer=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if answer:
            self.answer = answer
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.script = deque()
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.serve(dict(parse_qsl(urlsplit(self.path).query)))

    do_HEAD = do_GET

    def do_POST(self):
        self.serve(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    def serve(self, body):
        server = self.server
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(urlsplit(self.path).path, headers, body, self.command)
        server.requests.append(request)
        reply = server.script.popleft() if server.script else server.answer(request)
        if reply is HANG:
            server.closing.wait()
        elif reply is not DROP:
            with suppress(ConnectionError):  # a client may leave a stream early
                self.send(reply)

    def send(self, reply):
        if isinstance(reply.body, dict):
            kind, text = "application/json", json.dumps(reply.body, ensure_ascii=False)
        elif isinstance(reply.body, list):
            kind, text = "text/event-stream", "".join(f"{event}\n\n" for event in reply.body)
        else:
            kind, text = "text/html", reply.body
        data = text.encode()
        self.send_response(reply.status)
        headers = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": len(data)}
        for name, value in (headers | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    def log_message(self, *arguments):
        pass


def closed_origin():
    """Return a loopback address that was ours a moment ago, and where nothing now listens."""
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{listener.getsockname()[1]}"
