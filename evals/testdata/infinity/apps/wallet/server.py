"""Behaves like an app's server in WebArena-Infinity: it keeps the state that the page sends, and serves its whole folder."""

from http.server import SimpleHTTPRequestHandler

states: list[bytes] = []


class AppHandler(SimpleHTTPRequestHandler):
    def do_PUT(self) -> None:
        states.append(self.rfile.read(int(self.headers["Content-Length"])))
        self.answer(200, b"{}")

    def do_POST(self) -> None:
        del states[1:]
        self.answer(200, b"{}")

    def do_GET(self) -> None:
        if self.path != "/api/state":
            super().do_GET()
        elif states:
            self.answer(200, states[-1])
        else:
            self.answer(404, b"{}")

    def answer(self, status: int, body: bytes) -> None:
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    raise SystemExit("This would listen on every interface.")
