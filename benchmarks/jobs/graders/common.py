"""What every app's graders share."""

import csv
import json
import os
import re
import sqlite3
import urllib.request
from pathlib import Path
from typing import Any

DATA = Path(os.environ["WEBAGENT_SCRATCH"])
GIVEN = Path(__file__).parent.parent / "files"


class NotDone(Exception):
    """The job was not done. Any other exception is a fault of the grader."""


def same(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise NotDone(f"{what}: found {found!r}, and not {wanted!r}")


def answers(answer: str, number: float) -> None:
    """The answer has the number, with or without commas between its thousands."""
    if number not in map(float, re.findall(r"\d+(?:\.\d+)?", answer.replace(",", ""))):
        raise NotDone(f"the answer does not say {number}")


def fetch(path: str) -> str:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(os.environ["WEBAGENT_URL"] + path, timeout=30) as response:
        return response.read().decode()


def fetch_json(path: str) -> Any:
    return json.loads(fetch(path))


def query(database: str, sql: str, *values: object) -> list[Any]:
    """Reads a SQLite file of the app's. One column comes as plain values, and several as tuples."""
    rows = sqlite3.connect(f"{(DATA / database).as_uri()}?mode=ro", uri=True).execute(sql, values).fetchall()
    return [row[0] if len(row) == 1 else row for row in rows]


def saved_rows() -> list[list[str]]:
    """The rows of the latest CSV file among the downloads, without its header."""
    files = sorted(Path(os.environ["WEBAGENT_DOWNLOADS"]).glob("*.csv"), key=os.path.getmtime)
    if not files:
        raise NotDone("no CSV file was saved")
    with files[-1].open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))[1:]


def holds_each(rows: list[list[str]], records: list[tuple[object, ...]]) -> None:
    """There is one row for each record, and it shows all of that record's values."""
    same("rows saved", len(rows), len(records))
    left = [" " + " ".join(" ".join(row).split()) + " " for row in rows]
    for record in records:
        row = next((row for row in left if all(f" {value} " in row for value in record if value is not None)), None)
        if row is None:
            raise NotDone(f"no saved row has {record}")
        left.remove(row)
