"""A site that counts its visits in memory. Its child holds the port too, so the port is free only once both have ended."""

import json
import os
import signal
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

state = {"probes": 0, "saved": 0, "variables": dict(os.environ)}
PAGE = b"""<button onclick="fetch('/save')">Save</button> <a download="report.txt" href="/report">Export</a>"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if self.path == "/crash":
            print("out of memory", flush=True)
            os.killpg(0, signal.SIGKILL)
        state["probes"] += self.path == "/health"
        state["saved"] += self.path == "/save"
        self.send_response(200 if state["probes"] >= 3 else 503)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write({"/state": json.dumps(state).encode(), "/report": b"Total 7"}.get(self.path, PAGE))


server = ThreadingHTTPServer((os.environ["HOST"], int(sys.argv[1])), Handler)
if os.fork() == 0:
    signal.pause()
server.serve_forever()
