"""Runs Gitea in the current folder for as long as it takes to fill it with a project."""

import base64
import json
import os
import socket
import sqlite3
import subprocess
import time
import urllib.request
from typing import Any

GITEA = ["/bin/sh", os.path.join(os.environ["APP"], "serve.sh")]
REPO = "/repos/harbor/tariffs"
PORTS = ["Antwerp", "Busan", "Colombo", "Durban", "Genoa", "Hamburg", "Osaka", "Santos"]
LABELS = {"bug": "#d73a4a", "feature": "#0e8a16", "docs": "#0075ca", "urgent": "#fbca04"}
ISSUES = [
    "Dues at Genoa are rounded down", "Add rates for refrigerated containers", "Explain the weight bands", "Empty manifests cause a crash",
    "Export quotes as CSV", "List the supported currencies", "Osaka's night surcharge is applied twice", "Cache exchange rates",
    "Add an example to the README", "Negative weights are accepted", "Support 45 ft containers", "Describe the release process",
]
DUES = "\n\n".join(f'''def dues_at_{port.lower()}(containers: list[float]) -> float:
    """Harbour dues at {port}, in euros."""
    total = {120 + i * 15}
    for tons in containers:
        if tons > {18 + i}:
            total += tons * 2.5
    return total
''' for i, port in enumerate(PORTS))


def api(path: str, method: str = "POST", **body: Any) -> Any:
    request = urllib.request.Request(f"{os.environ['SITE_URL']}/api/v1{path}", json.dumps(body).encode(), method=method,
                                     headers={"Content-Type": "application/json", "X-Webauth-User": "harbor"})
    with urllib.request.urlopen(request, timeout=60) as response:
        return json.load(response)


def commit(path: str, text: str, message: str, method: str = "POST", **more: str) -> str:
    return api(f"{REPO}/contents/{path}", method, content=base64.b64encode(text.encode()).decode(), message=message, **more)["content"]["sha"]


def await_server() -> None:
    for _ in range(600):
        try:
            api("/version", "GET")
            return
        except OSError:
            time.sleep(0.1)
    raise SystemExit("Gitea did not start")


def fill_repository() -> None:
    api("/user/repos", name="tariffs", description="Works out harbour dues", auto_init=True, readme="Default", default_branch="main")
    dues = commit("tariffs/dues.py", DUES, "Work out dues for eight ports")
    commit("data/ports.csv", "port,berths\n" + "".join(f"{port},{i + 4}\n" for i, port in enumerate(PORTS)), "List the ports")
    commit("docs/bands.md", "# Weight bands\n\n| Band | Tons |\n|---|---|\n| Light | up to 18 |\n| Heavy | over 18 |\n", "Describe the bands")
    labels = [api(f"{REPO}/labels", name=name, color=color)["id"] for name, color in LABELS.items()]
    milestone = api(f"{REPO}/milestones", title="Spring release", description="New rates from 1 April")["id"]
    for i, title in enumerate(ISSUES):
        api(f"{REPO}/issues", title=title, labels=[labels[i % 3]] + labels[3:] * (i % 4 == 0), milestone=milestone * (i % 2 == 0),
            assignees=["harbor"] * (i % 3 == 0), closed=i in (5, 8),
            body=f"Seen with a **{20 + i} ton** container.\n\n```python\ndues_at_genoa([{20 + i}])\n```\n\n- [x] Reproduce\n- [ ] Add a test")
    for text in ("The invoice says 237.50, and the quote says 237.", "Related to #7."):
        api(f"{REPO}/issues/1/comments", body=text)
    commit("tariffs/dues.py", DUES.replace("2.5", "2.75", 2), "Raise two rates", "PUT", sha=dues, new_branch="rates")
    api(f"{REPO}/pulls", title="Raise the rates at Antwerp and Busan", head="rates", base="main")


def fill_long_list() -> None:
    """Enough issues for three pages."""
    api("/user/repos", name="berths", description="Repairs to the berths")
    for i in range(47):
        part = ["fender", "bollard", "ladder", "lamp", "crane rail"][i % 5]
        api("/repos/harbor/berths/issues", title=f"Repair the {part} at {PORTS[i % 8]}, berth {i // 8 + 1}", closed=i % 16 == 7)


def fill_database() -> None:
    """The API has no boards, and cannot backdate the activity that the heat map shows."""
    with sqlite3.connect("data/gitea.db") as db:
        db.execute("""insert into project (id, title, description, owner_id, repo_id, creator_id, is_closed, board_type, card_type, type, created_unix, updated_unix)
                      values (1, 'Spring release', '', 0, 1, 1, 0, 0, 0, 2, ?1, ?1)""", [int(time.time())])
        db.executemany('insert into project_board (id, title, "default", sorting, project_id, creator_id) values (?1, ?2, ?1 = 1, ?1, 1, 1)',
                       enumerate(["To do", "In progress", "Done"], 1))
        db.execute("insert into project_issue (issue_id, project_id, project_board_id, sorting) select id, 1, 1 + id % 3, id from issue where id <= 8")
        db.execute("update repository set num_projects = 1 where id = 1")
        db.execute("delete from action where repo_id != 1")  # The long list would crowd all else out of the feed.
        db.execute("update action set created_unix = created_unix - ((select max(id) from action) - id) / 2 * 9 * 86400")


with socket.create_server(("127.0.0.1", 0)) as probe:
    os.environ["PORT"] = str(probe.getsockname()[1])
os.environ["SITE_URL"] = f"http://127.0.0.1:{os.environ['PORT']}"
subprocess.run([*GITEA, "migrate"], check=True)
subprocess.run([*GITEA, "admin", "user", "create", "--username", "harbor", "--email", "harbor@example.com", "--password", "only for tests",
                "--must-change-password=false"], check=True)
with subprocess.Popen(GITEA) as server:
    try:
        await_server()
        fill_repository()
        fill_long_list()
        subprocess.run([*GITEA, "manager", "flush-queues"], check=True)
    finally:
        server.terminate()
fill_database()
