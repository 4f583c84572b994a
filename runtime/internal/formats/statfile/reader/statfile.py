"""Reads SPSS and SAS files with pyreadstat, a chunk of rows at a time.

A piece is J and a message of readstat.go in JSON, or C and one variable's part of a chunk: texts with NUL between them,
or little-endian doubles in which a missing value is a NaN whose last byte is SAS's letter.
"""

from __future__ import annotations

import itertools
import json
import re
import struct
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyreadstat  # type: ignore[import-untyped,unused-ignore]
from numpy.typing import NDArray
from pyreadstat._readstat_parser import PyreadstatError, ReadstatError  # type: ignore[import-untyped,unused-ignore]
from sas_layout import Fault, Transport, check_pages

# A variable's cells in a chunk, and the letters of its missing values if they are not among the cells.
Column = tuple[list[Any], NDArray[np.uint8] | None]

NAN = 0x7FF8 << 48
NAMES = {
    "sav": "an SPSS file",
    "sas7bdat": "a SAS data file",
    "xport": "a SAS transport file",
    "sas7bcat": "a catalogue",
}
# The names of the web's encodings that iconv lacks, or takes for a smaller set of characters.
ICONV_NAMES = {"shift_jis": "CP932", "euc-kr": "CP949", "x-mac-cyrillic": "MACCYRILLIC", "iso-8859-8-i": "ISO-8859-8"}


def read(path: str, options: Any, send: Callable[[bytes], None]) -> None:
    try:
        try:
            for piece in pieces(path, options):
                send(piece)
        # pyreadstat raises TypeError on variables that have lost their names.
        except (TypeError, UnicodeError, ReadstatError, PyreadstatError) as error:
            raise explained(error, options) from error
    except Fault as fault:
        send(message({"fault": {"message": fault.message, "hint": fault.hint}}))


def explained(error: Exception, options: Any) -> Fault:
    if isinstance(error, UnicodeError) or re.search("encoding|character set", str(error)):
        if options["encoding"]:
            return Fault("its text is not in the encoding() that was given")
        hint = "for a file from Western Europe or the Americas, add the option encoding(windows-1252)"
        if "unexpected end" in str(error):
            hint += "; if it is UTF-8 that was cut to fit its variable, encoding(utf-8) leaves out the half characters"
        return Fault("its text is not in the encoding that it declares, or else UTF-8; name it with encoding()", hint)
    return Fault(f"it is damaged, cut short or not {NAMES[options['kind']]} (pyreadstat: {error})")


def message(content: dict[str, Any]) -> bytes:
    return b"J" + json.dumps(content).encode()


def pieces(path: str, options: Any) -> Iterator[bytes]:
    kind = options["kind"]
    encoding = ICONV_NAMES.get(options["encoding"], options["encoding"])
    parse = partial(getattr(pyreadstat, "read_" + kind), output_format="dict", encoding=encoding)
    if kind in ("sas7bdat", "sas7bcat"):
        check_pages(path, has_rows=kind == "sas7bdat")
    if kind == "sas7bcat":
        sets = parse(path)[1].value_labels
        yield message({"sets": {format_name(name): labels(codes, name[:1] == "$") for name, codes in sets.items()}})
        return
    transport = Transport(path, options["member"]) if kind == "xport" else None
    parse = partial(parse, disable_datetime_conversion=True, **({} if transport else {"user_missing": True}))
    about = parse(transport.excerpt(0, 0) if transport else path, metadataonly=True)[1]
    is_text = [about.readstat_variable_types[name] == "string" for name in about.column_names]
    widths = [about.variable_storage_width[name] for name in about.column_names]
    yield message(dictionary(about, is_text, kind))
    if not widths:
        return
    # A cell is a pointer to an object of some 32 bytes, and text has its characters too.
    step = max(1, options["chunk_bytes"] // (40 * len(widths) + sum(widths) + 16 * sum(is_text)))
    if transport:
        columns = transport_columns(parse, transport, transport.count_rows(widths), step)
    else:
        columns = counted_columns(partial(parse, path), about.number_rows, step)
    for (cells, letters), text in zip(columns, itertools.cycle(is_text)):
        yield b"C" + ("\0".join(cell or "" for cell in cells).encode() if text else doubles(cells, letters).tobytes())
        cells.clear()


def counted_columns(parse: Callable[..., Any], rows: int | None, step: int) -> Iterator[Column]:
    """Some writers of SPSS files leave out the number of rows."""
    done, count = 0, step
    while count == step and done != rows:
        columns = list(parse(row_offset=done, row_limit=step)[0].values())
        if count := len(columns[0]):
            yield from ((cells, None) for cells in columns)
        done += count
    if rows not in (None, done):
        raise Fault(f"it is cut short: it has {done} of its {rows} rows")


def transport_columns(parse: Callable[..., Any], transport: Transport, rows: int, step: int) -> Iterator[Column]:
    for first in range(0, rows, step):
        count = min(step, rows - first)
        for place, cells in enumerate(parse(transport.excerpt(first, count))[0].values()):
            # pyreadstat takes an excerpt's last rows for padding if they are blank.
            cells.extend([None] * (count - len(cells)))
            yield cells, transport.letters(place)


def doubles(cells: list[float | str | None], letters: NDArray[np.uint8] | None) -> NDArray[np.uint64]:
    """Gives the bits of numbers, among which pyreadstat puts None, and the letters of special missing values."""
    try:
        numbers = np.array(cells, "<f8")
    except ValueError:
        letters = np.array([ord(cell) if isinstance(cell, str) else 0 for cell in cells], np.uint8)
        numbers = np.array([None if isinstance(cell, str) else cell for cell in cells], "<f8")
    missing, bits = np.isnan(numbers), numbers.view("<u8")
    bits[missing] = NAN
    if letters is not None:
        bits[missing] |= letters[missing]
    return bits


def format_name(format: str | None) -> str:
    return (format or "").rstrip("0123456789.").upper()


def value(code: float | str | None, is_text: bool) -> dict[str, Any]:
    if is_text:
        return {"text": code or ""}
    if isinstance(code, str):
        return {"number": NAN | ord(code)}
    return {"number": NAN if code is None or code != code else struct.unpack("<Q", struct.pack("<d", code))[0]}


def labels(codes: dict[Any, str], is_text: bool) -> list[dict[str, Any]]:
    return [{"code": value(code, is_text), "text": text} for code, text in codes.items()]


def dictionary(about: Any, is_text: list[bool], kind: str) -> dict[str, Any]:
    variables, sets = [], {}
    for name, label, text in zip(about.column_names, about.column_labels, is_text, strict=True):
        format = format_name(about.original_variable_types[name])
        set_name = about.variable_to_label.get(name, "") if kind == "sav" else format
        if set_name in about.value_labels and set_name not in sets:
            sets[set_name] = labels(about.value_labels[set_name], text)
        missing = [[value(span[end], text) for end in ("lo", "hi")] for span in about.missing_ranges.get(name, [])]
        variables.append(
            {"name": name, "label": label, "format": format, "set": set_name, "isText": text, "missing": missing}
        )
    return {"variables": variables, "sets": sets}
