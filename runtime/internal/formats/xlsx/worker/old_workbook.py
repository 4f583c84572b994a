"""Reads an .xls workbook with xlrd. old.go describes the pieces."""

from __future__ import annotations

import io
import json
from collections.abc import Callable
from typing import Any

import xlrd  # type: ignore[import-untyped]

ROWS_PER_PIECE = 1000


def spell(cell: Any) -> tuple[str, str]:
    """Gives a cell's kind and text, as .xlsx has them."""
    if cell.ctype == xlrd.XL_CELL_TEXT:
        return "inlineStr", cell.value
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return "b", str(cell.value)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return "e", xlrd.error_text_from_code.get(cell.value, "#ERROR")
    return "n", repr(cell.value)


def describe(book: Any) -> dict[str, Any]:
    codes = {key: found.format_str for key, found in book.format_map.items()}
    return {
        "From1904": book.datemode == 1,
        "Sheets": [{"Name": sheet.name, "State": "hidden" if sheet.visibility else ""} for sheet in book.sheets()],
        "Formats": [{"ID": style.format_key, "Code": codes.get(style.format_key)} for style in book.xf_list],
    }


def cells_of(sheet: Any, rows: range) -> list[dict[str, Any]]:
    found = []
    for row in rows:
        for column, cell in enumerate(sheet.row(row)):
            if cell.ctype not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                kind, text = spell(cell)
                found.append({"Row": row + 1, "Column": column + 1, "Kind": kind, "Style": cell.xf_index, "Text": text})
    return found


def read(path: str, options: Any, send: Callable[[bytes], None]) -> None:
    log = io.StringIO()
    try:
        book = xlrd.open_workbook(
            path, logfile=log, formatting_info=True, ragged_rows=True, encoding_override=options["encoding"] or None
        )
    except MemoryError:
        raise
    except Exception as error:
        if "encrypted" in str(error) or "find workbook" in str(error):
            raise ValueError("it is protected by a password, or is another kind of Office document") from error
        raise ValueError(f"it is damaged or cut short ({error})") from error
    send(json.dumps(describe(book)).encode())
    for index, sheet in enumerate(book.sheets()):
        for top in range(0, sheet.nrows, ROWS_PER_PIECE):
            rows = range(top, min(top + ROWS_PER_PIECE, sheet.nrows))
            send(json.dumps({"Sheet": index, "Cells": cells_of(sheet, rows)}).encode())
        merges = [(left + 1, top + 1, right, bottom) for top, bottom, left, right in sheet.merged_cells]
        hidden = [row + 1 for row, about in sheet.rowinfo_map.items() if about.hidden]
        send(json.dumps({"Sheet": index, "Merges": merges, "Hidden": hidden}).encode())
