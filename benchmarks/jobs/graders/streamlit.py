"""Jobs in a Streamlit app, graded by the records that it keeps."""

import json
from typing import Any

from .common import DATA, GIVEN, answers, same, saved_rows


def records(kind: str) -> list[Any]:
    path = DATA / f"{kind}.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def set_a_range(_answer: str) -> None:
    same("the quantities", [each["quantity"] for each in records("filters")[-1:]], [[137, 262]])


def filter_and_download(_answer: str) -> None:
    filters = records("filters")[-1:]
    same("the statuses", [sorted(each["statuses"]) for each in filters], [["Cancelled", "Pending", "Shipped"]])
    same("the orders saved", [int(row[0]) for row in saved_rows()], filters[0]["ids"])


def get_a_quote(answer: str) -> None:
    same("the last quote", records("quotes")[-1:], [{"container": "CNT-173", "tons": 21, "currency": "USD", "price": 1925}])
    answers(answer, 1925)


def place_an_order(_answer: str) -> None:
    same("the orders", records("orders"), [{
        "reference": "0042", "product": "Oak planks", "port": "Santos", "due": "2026-04-02", "insured": True, "note": "",
        "packing_list": (GIVEN / "manifest.csv").read_text(),
    }])
