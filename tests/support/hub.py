"""A stand-in for Hugging Face on loopback, which holds one file."""

import hashlib
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MEGABYTE = 1024 * 1024


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.holds(random.Random(1).randbytes(4 * MEGABYTE))
        self.status = None  # of every answer, if set
        self.breaks_at = None  # no byte past this one is sent
        self.gate = None  # with `breaks_at`: waits there until it is set, and then goes on
        self.knows_ranges = True
        self.starts = []  # where each download began
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def holds(self, content):
        self.content, self.etag = content, hashlib.sha256(content).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self, start=0):
        hub = self.server
        self.send_response(hub.status or (206 if start else 200))
        self.send_header("ETag", f'"{hub.etag}"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("Content-Length", str(len(hub.content) - start))
        self.end_headers()

    def do_GET(self):
        hub = self.server
        wanted = self.headers.get("Range", "0").removeprefix("bytes=").rstrip("-")
        start = int(wanted) if hub.knows_ranges else 0
        hub.starts.append(start)
        self.do_HEAD(start)
        self.wfile.write(hub.content[start : hub.breaks_at])
        if hub.gate and hub.gate.wait(60):
            self.wfile.write(hub.content[max(start, hub.breaks_at) :])

    def log_message(self, *args):
        pass
