"""Times the same suite in webagent and in Playwright Test, in turns. Run it with scripts/bench-flows."""

import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

ROUNDS = 9
PEER = ".tools/playwright"


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def compare(django: str, todomvc: str) -> None:
    commands = {
        "webagent": ["bin/webagent", "test", "testdata/frontends/flows", "--var", f"django={django}", "--var", f"todomvc={todomvc}"],
        "Playwright Test": [f"{PEER}/node_modules/.bin/playwright", "test", "--config", PEER],
    }
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(ROUNDS + 1):
        for name, command in commands.items():
            began = time.monotonic()
            run = subprocess.run(command, env=os.environ | {"DJANGO": django, "TODOMVC": todomvc}, capture_output=True, text=True, check=False)
            seconds[name].append(time.monotonic() - began)
            if run.returncode != 0:
                sys.exit(f"{name} failed:\n{run.stdout}{run.stderr}")
    for name, (_warm_up, *times) in seconds.items():
        print(f"{name}: {statistics.median(times):.2f} s ({min(times):.2f} to {max(times):.2f})")


files = ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=f"{PEER}/node_modules/todomvc/examples/vanillajs"))
threading.Thread(target=files.serve_forever, daemon=True).start()
with tempfile.TemporaryDirectory() as folder:
    admin = subprocess.Popen([sys.executable, "testdata/frontends/admin_site.py", f"{folder}/db"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    try:
        compare(admin.stdout.readline().strip(), f"http://127.0.0.1:{files.server_port}")
    finally:
        admin.terminate()
