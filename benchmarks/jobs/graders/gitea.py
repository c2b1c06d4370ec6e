"""Jobs in Gitea, graded by its API. The API has no boards, so those are read from its database."""

from typing import Any

from .common import GIVEN, fetch, fetch_json, holds_each, query, same, saved_rows

REPO = "/api/v1/repos/harbor/tariffs"


def before_and_after(path: str) -> tuple[str, str]:
    """A file as it was first committed, and as it is on main."""
    first = fetch_json(f"{REPO}/commits?sha=main&path={path}")[-1]["sha"]
    return fetch(f"{REPO}/raw/{path}?ref={first}"), fetch(f"{REPO}/raw/{path}?ref=main")


def issue(number: int) -> Any:
    return fetch_json(f"{REPO}/issues/{number}")


def change_a_line(_answer: str) -> None:
    before, after = before_and_after("tariffs/dues.py")
    same("dues.py", after, before.replace("total = 180", "total = 185"))


def add_a_line(_answer: str) -> None:
    before, after = before_and_after("data/ports.csv")
    same("ports.csv", after.splitlines(), [*before.splitlines(), "Valencia,12"])


def edit_an_issue(_answer: str) -> None:
    wanted = "Seen with a **21 ton** container.\n\n```python\ndues_at_busan([21])\n```\n\n- [x] Reproduce\n- [ ] Add a test"
    same("the description", issue(2)["body"].replace("\r\n", "\n"), wanted)


def swap_labels(_answer: str) -> None:
    same("the labels", sorted(label["name"] for label in issue(1)["labels"]), ["bug", "docs"])


def attach_a_file(_answer: str) -> None:
    comments = fetch_json(f"{REPO}/issues/4/comments")
    same("the comments", [comment["body"] for comment in comments], ["Here is the manifest."])
    attached = [fetch(f"/attachments/{asset['uuid']}") for asset in comments[0]["assets"]]
    same("the attachments", attached, [(GIVEN / "manifest.csv").read_text()])


def move_a_card(_answer: str) -> None:
    columns = dict(query("data/gitea.db", "select issue_id, project_board_id from project_issue"))
    same("each card's column", columns, {number: 3 if number == 3 else 1 + number % 3 for number in range(1, 9)})


def collect_issues(_answer: str) -> None:
    issues = fetch_json("/api/v1/repos/harbor/berths/issues?state=open&limit=50")
    holds_each(saved_rows(), [(each["title"], f"#{each['number']}") for each in issues])
