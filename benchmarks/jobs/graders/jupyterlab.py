"""Jobs in JupyterLab, graded by the files that it saves."""

import json

from .common import DATA, GIVEN, same

WORK = DATA / "work"


def rerun_a_cell(_answer: str) -> None:
    cell = json.loads((WORK / "orders.ipynb").read_text())["cells"][4]
    same("the cell", "".join(cell["source"]), "from dues import dues_at_genoa\n\ndues_at_genoa(30)")
    same("its output", ["".join(output.get("data", {}).get("text/plain", "")) for output in cell["outputs"]], ["270.0"])


def add_a_function(_answer: str) -> None:
    text = (WORK / "dues.py").read_text()
    same("the functions for ports", text.count("def dues_at_"), 12)
    same("the end of dues.py", [line for line in text.splitlines() if line][-3:], ["    return 285", "def double(dues):", "    return (dues * 2)"])


def move_two_files(_answer: str) -> None:
    files = sorted(str(path.relative_to(WORK)) for pattern in ("*.*", "archive/*.*") for path in WORK.glob(pattern) if path.is_file())
    same("the files", files, ["archive/dues.py", "archive/notes.md", "archive/orders.csv", "orders.ipynb"])


def upload_a_file(_answer: str) -> None:
    same("manifest.csv", [path.read_text() for path in WORK.glob("manifest.csv")], [(GIVEN / "manifest.csv").read_text()])
