"""Writes a table, a module and a notebook that has been run, into the folder work."""

from pathlib import Path

import nbformat
import pandas as pd
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from trade import PORTS, orders

work = Path("work")
(work / "archive").mkdir(parents=True)
pd.DataFrame(orders(200)).to_csv(work / "orders.csv", index=False)
(work / "archive" / "notes.md").write_text("# Notes\n\nDues rise on **1 April**.\n")
(work / "dues.py").write_text("\n\n".join(f'''def dues_at_{port.lower()}(tons: float) -> float:
    """Harbour dues at {port}, in euros."""
    if tons > {18 + i}:
        return {120 + i * 15} + tons * 2.5
    return {120 + i * 15}
''' for i, port in enumerate(PORTS)))

notebook = new_notebook(metadata={"kernelspec": {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}}, cells=[
    new_markdown_cell("# Orders this spring\nWhich products ship most, and what the **dues** come to."),
    new_code_cell('import pandas as pd\n\norders = pd.read_csv("orders.csv")\norders.head(6)'),
    new_markdown_cell("## Units by product"),
    new_code_cell('for product, rows in orders.groupby("product"):\n    print(f"{product}: {rows.quantity.sum()}")'),
    new_code_cell("from dues import dues_at_genoa\n\ndues_at_genoa(26)"),
    new_code_cell(""),
])
NotebookClient(notebook, record_timing=False).execute(cwd=str(work), env={"PYTHONDONTWRITEBYTECODE": "1"})
nbformat.write(notebook, work / "orders.ipynb")
