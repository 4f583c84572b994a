"""Writes old_workbook.xls, through LibreOffice: python old_workbook.py."""

import datetime
import pathlib
import subprocess
import tempfile

import openpyxl

book = openpyxl.Workbook()
book.active.title = "Secret"
book.active.sheet_state = "hidden"
book.active.append(["unseen"])
sheet = book.create_sheet("Visits")
book.active = sheet
for row in (
    ["Visits in March"],
    [],
    ["town", "zip", "day", "took", "paid", "share"],
    ["Zürich", 2134, datetime.date(2024, 2, 29), 1.5, True, 0.1],
    [None, 10001, datetime.date(1950, 3, 1), 0.25, False, "=1/0"],
    ["東京", 7, None, -0.25, True, "=F4*2"],
):
    sheet.append(row)
sheet.merge_cells("A4:A5")
for number in (4, 5, 6):
    sheet[f"B{number}"].number_format = "00000"
    sheet[f"D{number}"].number_format = "[h]:mm"
with tempfile.TemporaryDirectory() as folder:
    book.save(f"{folder}/old_workbook.xlsx")
    here = pathlib.Path(__file__).parent
    subprocess.run(
        ["soffice", "--headless", "--convert-to", "xls", "--outdir", here, f"{folder}/old_workbook.xlsx"], check=True
    )
