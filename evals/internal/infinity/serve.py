"""Serves the app of WebArena-Infinity in the current folder, on loopback.

The app's own server.py keeps the state. Run by itself it listens on every interface, gives away the tasks and verifiers,
and lets anyone read or reset the state. So its handler gets only the requests that are let through here.
"""

import os
import re
import runpy
import sys
from http.server import ThreadingHTTPServer
from pathlib import Path

STATE = "/api/state"
VERIFIERS_STATE = f"/{os.environ['INFINITY_KEY']}{STATE}"
ICON_LINK = b"https://fonts.googleapis.com/icon?family=Material+Icons"
WEB_FONTS = re.compile(rb"<link [^>]*https://fonts\.g[^>]*>|@import url\(['\"]?https://fonts\.g[^)]*\);?")
INLINE_SCRIPT = re.compile(rb"<script>|\son[a-z]+=[\\\"']")
ICON_STYLE = b"""@font-face { font-family: "Material Icons"; font-display: block; src: url(/icons.woff2) }
.material-icons { font: 24px/1 "Material Icons"; display: inline-block; letter-spacing: normal; text-transform: none;
  white-space: nowrap; overflow-wrap: normal; direction: ltr; font-feature-settings: "liga" }"""

File = tuple[str, bytes]


def read_files(icon_font: Path) -> dict[str, File]:
    """Returns all that the browser may load, by path."""
    index = Path("index.html").read_bytes()
    files = {"/favicon.ico": ("image/x-icon", b"")}
    if ICON_LINK in index:
        index = index.replace(ICON_LINK, b"/icons.css")
        files["/icons.css"] = ("text/css", ICON_STYLE)
        files["/icons.woff2"] = ("font/woff2", icon_font.read_bytes())
    files["/"] = files["/index.html"] = ("text/html; charset=utf-8", WEB_FONTS.sub(b"", index))
    for sheet in Path("css").rglob("*.css"):
        files[f"/{sheet.as_posix()}"] = ("text/css; charset=utf-8", WEB_FONTS.sub(b"", sheet.read_bytes()))
    for script in Path("js").rglob("*.js"):
        files[f"/{script.as_posix()}"] = ("text/javascript; charset=utf-8", script.read_bytes())
    return files


def script_policy(files: dict[str, File]) -> str:
    """Markup that the model types must not run, as it could write the state. An app with inline scripts of its own needs them."""
    has_inline = any(INLINE_SCRIPT.search(body) for kind, body in files.values() if kind.startswith("text/"))
    return "script-src 'self'" + (" 'unsafe-inline'" if has_inline else "")


FILES = read_files(Path(sys.argv[1]))
POLICY = script_policy(FILES)


class Handler(runpy.run_path("server.py")["AppHandler"]):
    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        # The model can open any address, but only the page can load one as a script or a stream.
        opened = self.headers.get("Sec-Fetch-Mode") == "navigate"
        if path == VERIFIERS_STATE:
            self.path = STATE
            super().do_GET()
        elif path == "/api/events" and not opened:
            self.path = path
            super().do_GET()
        elif path in FILES and (not opened or path in ("/", "/index.html")):
            self.send_file(*FILES[path])
        else:
            self.refuse()

    def do_PUT(self) -> None:
        if self.path == STATE:
            super().do_PUT()
        else:
            self.refuse()

    def refuse(self) -> None:
        self.send_error(404)

    do_POST = do_HEAD = refuse

    def send_file(self, kind: str, body: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Content-Security-Policy", POLICY)
        # A script that came from the cache could be opened as a page.
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        """The log would hold the verifiers' key."""


class Server(ThreadingHTTPServer):
    # A page asks for more files at once than the default of 5.
    request_queue_size = 64


Server(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
