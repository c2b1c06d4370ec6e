"""Writes the sample files in this folder, with other programs than those that read them.

Needs chromium, and: pip install openpyxl xlsxwriter xlwt pikepdf msoffcrypto-tool pillow
"""

import datetime
import os
import pathlib
import subprocess
import tempfile

import openpyxl
import pikepdf
import xlsxwriter
import xlwt
from msoffcrypto.format.ooxml import OOXMLFile
from PIL import Image, ImageDraw

os.chdir(pathlib.Path(__file__).parent)

with tempfile.TemporaryDirectory() as scratch:
    page = pathlib.Path(scratch, "invoice.html")
    page.write_text(
        """<meta charset=utf-8><style>body { font-family: "DejaVu Sans" } section { break-after: page }</style>
        <section><h1>Invoice 00417</h1><p>Café Müller, Москва 😀</p>
        <table><tr><td>Office chair<td>€1,234.50<tr><td>Desk<td>€99.00</table></section>
        <section><div style="border: 1px solid; height: 9em"></div></section>
        <div style="columns: 2"><div>The left column begins,<br>and ends.</div><div>The right column begins,<br>and ends too.</div></div>
        <p>A well-<br>known name</p>""",
        encoding="utf-8",
    )
    subprocess.run(
        ["chromium", "--headless", "--no-sandbox", "--disable-background-networking", "--disable-component-update",
         "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={scratch}", "--no-pdf-header-footer",
         "--print-to-pdf=invoice.pdf", page],
        check=True,
    )

with pikepdf.new() as pdf:
    font = pikepdf.Dictionary(Type=pikepdf.Name.Font, Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name.Helvetica)
    page = pdf.add_blank_page()
    page.Resources = pikepdf.Dictionary(Font=pikepdf.Dictionary(F=font))
    page.Contents = pdf.make_stream(b"BT /F 12 Tf 50 700 Td (Balance 42) Tj ET")
    pdf.save("locked.pdf", encryption=pikepdf.Encryption(user="secret", owner="secret", R=4))
    pdf.save("print-only.pdf", encryption=pikepdf.Encryption(owner="secret", R=4, allow=pikepdf.Permissions(extract=False)))
    field = pdf.make_indirect(pikepdf.Dictionary(
        Type=pikepdf.Name.Annot, Subtype=pikepdf.Name.Widget, FT=pikepdf.Name.Tx, F=4,
        T="name", V="Ada Lovelace", DA="/F 12 Tf", Rect=[50, 650, 250, 670]))
    page.Annots = [field]
    pdf.Root.AcroForm = pikepdf.Dictionary(Fields=[field], DR=page.Resources, NeedAppearances=True)
    pdf.generate_appearance_streams()
    pdf.save("form.pdf")

scan = Image.new("L", (120, 40), 255)
ImageDraw.Draw(scan).text((5, 5), "Balance 42")
scan.save("scan.pdf")

book = openpyxl.Workbook()
orders = book.active
orders.title = "Orders"
orders.append(["Zip", "Code", "Date", "Price", "Share", "Note", "Total"])
orders.append([501, "007", datetime.date(2024, 2, 1), 1234.5, 0.256, 'Café, "big"\nroom', '=IF(D2<5,"a&b",D2*2)'])
orders.append([None, None, datetime.date(2024, 12, 31), "=D2", None, True])
orders["B5"] = 0.1 + 0.2
for cell, code in {"A2": "00000", "C2": "d mmm yyyy", "C3": "mm-dd-yy", "D2": "#,##0.00", "E2": "0.0%"}.items():
    orders[cell].number_format = code
rates = book.create_sheet("Rates")
rates.sheet_state = "hidden"
rates.append(["VAT", 19])
book.create_sheet("Blank")
book.save("orders.xlsx")
with open("orders.xlsx", "rb") as plain, open("locked.xlsx", "wb") as locked:
    OOXMLFile(plain).encrypt("secret", locked)

book = openpyxl.Workbook()
book.active["A1"], book.active["XFD1048576"] = "near", "far"
book.save("corner.xlsx")

with xlsxwriter.Workbook("calculated.xlsx") as book:
    sums = book.add_worksheet("Sums")
    sums.write_row("A1", ["Net", 2, 3])
    sums.write_formula("D1", "=B1+C1", book.add_format({"num_format": "0.00"}), 5)
    sums.write_formula("E1", '=A1&"!"', None, "Net!")
    sums.write_formula("F1", "=1/0", None, "#DIV/0!")
    chart = book.add_chart({"type": "bar"})
    chart.add_series({"values": "=Sums!$B$1:$C$1"})
    book.add_chartsheet("Chart").set_chart(chart)

book = xlwt.Workbook()
book.add_sheet("Old").write(0, 0, "old")
book.save("old.xls")
