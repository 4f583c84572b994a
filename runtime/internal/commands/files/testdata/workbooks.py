"""Writes workbooks into this folder with openpyxl or, given the word check, checks what TabDat made of them."""

import sys
from datetime import datetime

from openpyxl import Workbook, load_workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table


def report() -> Workbook:
    book = Workbook()
    book.remove(book["Sheet"])
    summary, data, named, notes = (book.create_sheet(name) for name in ("Summary", "Bob's data", "Named", "Notes"))
    for row in (["n", "old"], [1, "a"], [2, "b"], [4, "c"], [8, "d"]):
        data.append(row)
    data["A1"].comment = Comment("a remark on the old data", "Bob")
    data.add_table(Table(displayName="Old", ref="A1:B5"))
    data.print_area = "A1:B5"
    summary.append(["total", "word", "tens"])
    summary.append(["=SUM('Bob''s data'!A2:A9)", "=UPPER('Bob''s data'!B2)"])
    summary["C2"] = ArrayFormula("C2:C3", "='Bob''s data'!A2:A3*10")
    summary["A2"].font, summary["A2"].number_format = Font(italic=True), "0.0"
    chart = BarChart()
    chart.add_data(Reference(data, min_col=1, min_row=1, max_row=5), titles_from_data=True)
    summary.add_chart(chart, "E2")
    book.defined_names["Total"] = DefinedName("Total", attr_text="Summary!$A$2")
    named.append(["twice"])
    named.append(["=2*Total"])
    notes.append(["six"])
    notes.append(["=2*3"])
    return book


def write() -> None:
    report().save("report.xlsx")
    book = report()
    book.epoch = CALENDAR_MAC_1904
    book.save("mac.xlsx")
    book = report()
    book["Notes"]["A3"] = "=SUM(Old[n])"
    book.create_chartsheet("Picture").add_chart(BarChart())
    book.save("tied.xlsx")


def check() -> None:
    for name in ("report.xlsx", "mac.xlsx"):
        book = load_workbook(name)
        assert book.sheetnames == ["Summary", "Bob's data", "Named", "Notes", "R&D <new>"], book.sheetnames
        total = book["Summary"]["A2"]
        assert (total.value, total.font.i, total.number_format) == ("=SUM('Bob''s data'!A2:A9)", True, "0.0")
        assert len(book["Summary"]._charts) == 1
        assert not book["Bob's data"].tables and not book["Bob's data"].print_area
        for sheet in (book["Bob's data"], book["R&D <new>"]):
            assert list(sheet.values) == [
                ("n", "word", "day", "seen"),
                (10, "=é", datetime(2024, 2, 29), datetime(2024, 3, 1, 12, 30)),
                (20, "007", None, None),
            ], list(sheet.values)
            assert sheet["A1"].font.b and not sheet["A2"].font.b and sheet["B2"].data_type == "s"


if sys.argv[1:] == ["check"]:
    check()
else:
    write()
