"""Looks at SAS files for what pyreadstat would get wrong in silence."""

from __future__ import annotations

import itertools
import math
import os
import struct
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

RECORD = 80
HEADER = b"HEADER RECORD*******"
BLOCK = RECORD << 16


class Fault(Exception):
    def __init__(self, message: str, hint: str = "") -> None:
        self.message, self.hint = message, hint


def check_pages(path: str, has_rows: bool) -> None:
    """Refuses a data file or catalogue that lacks pages, or has rows marked as deleted, which would be read as data."""
    with open(path, "rb") as file:
        header = file.read(256)
        if len(header) < 256 or header[12:16] != b"\xc2\xea\x81" + (b"\x60" if has_rows else b"\x63"):
            raise Fault(f"it is not a SAS {'data file' if has_rows else 'catalogue'}, or is cut short")
        order, word = "<" if header[37] else ">", "Q" if header[32] == 0x33 else "I"
        start, page_size, pages = struct.unpack_from(order + "II" + word, header, 200 if header[35] == 0x33 else 196)
        if start + page_size * pages > os.path.getsize(path):
            raise Fault(f"it is cut short: it has {os.path.getsize(path)} of its {start + page_size * pages} bytes")
        if not has_rows:
            return
        file.seek(start)
        page = file.read(page_size * min(pages, 1))
    size = struct.calcsize(order + word)
    try:
        # The first page's first pointer leads to the sizes of the rows, whose eighth word counts the deleted ones.
        (at,) = struct.unpack_from(order + word, page, 4 * size + 8)
        (deleted,) = struct.unpack_from(order + word, page, at + 7 * size)
    except (struct.error, OverflowError):
        return
    if deleted and b"\xf7\xf7\xf7\xf7" in page[at : at + size]:
        raise Fault(
            f"SAS has marked {deleted} of its rows as deleted, and they cannot be told from the others",
            "have SAS write it anew, as in: data fresh; set old; run;",
        )


class Transport:
    """One dataset of a transport file, from which pyreadstat is given excerpts.

    Given the file, it would read a second dataset's headers as rows, drop .A to .Z, and convert all the rows it skips.
    """

    def __init__(self, path: str, member: str) -> None:
        self.path, self.size = path, os.path.getsize(path)
        start = self.part(0, RECORD)
        if start.startswith(b"**COMPRESSED**"):
            raise Fault("it was written by PROC CPORT, which only SAS reads", "have SAS write it as .sas7bdat")
        if not start.startswith(HEADER + b"LIB"):
            raise Fault("it is not a SAS transport file, or is cut short")
        starts = list(self.headers(b"MEMB", 0))
        name_size = 32 if start.startswith(HEADER + b"LIBV8") else 8
        names = [self.part(at + 2 * RECORD + 8, name_size).decode("latin-1").strip(" \0").upper() for at in starts]
        if not starts or self.size % RECORD:
            raise Fault("it is cut short")
        if member and member.upper() not in names:
            raise Fault(f"it holds no dataset named {member}", f"it holds {', '.join(names)}")
        if len(names) > 1 and not member:
            raise Fault(f"it holds several datasets: {', '.join(names)}", f"choose one, as in member({names[0]})")
        chosen = names.index(member.upper()) if member else 0
        self.rows_at = next(self.headers(b"OBS", starts[chosen]), self.size) + RECORD
        self.end = [*starts, self.size][chosen + 1]
        if self.rows_at > self.end:
            raise Fault("it is cut short")
        self.header = self.part(0, starts[0]) + self.part(starts[chosen], self.rows_at - starts[chosen])
        self.rows = b""
        self.offsets = [0]

    def part(self, at: int, count: int) -> bytes:
        with open(self.path, "rb") as file:
            file.seek(at)
            return file.read(count)

    def headers(self, kind: bytes, first: int) -> Iterator[int]:
        for start in range(first, self.size, BLOCK):
            block, at = self.part(start, BLOCK), -1
            while (at := block.find(HEADER + kind, at + 1)) >= 0:
                if at % RECORD == 0 and block[at + 28 : at + 48] == b"HEADER RECORD!!!!!!!":
                    yield start + at

    def count_rows(self, widths: list[int]) -> int:
        """The format has no count. It pads the last row with spaces to the end of its record."""
        self.offsets = [0, *itertools.accumulate(widths)]
        size, width = self.end - self.rows_at, max(self.offsets[-1], 1)
        rows, rest = divmod(size, width)
        if rest >= RECORD or self.part(self.end - rest, rest).strip(b" \0"):
            raise Fault("it is cut short: it ends within a row")
        last = self.part(self.end - RECORD + 1, RECORD - 1)
        padding = min(size, len(last) - len(last.rstrip(b" ")))
        return min(rows, math.ceil((size - padding) / width))

    def excerpt(self, first: int, count: int) -> str:
        """Writes a file of those rows, in the private folder of these scripts."""
        self.rows = self.part(self.rows_at + first * self.offsets[-1], count * self.offsets[-1])
        path = os.path.join(os.path.dirname(__file__), "excerpt.xpt")
        with open(path, "wb") as file:
            file.writelines([self.header, self.rows])
        return path

    def letters(self, place: int) -> NDArray[np.uint8]:
        """Gives a variable's first bytes in the excerpt, but 0 for a dot. A missing value's is its letter."""
        starts = np.frombuffer(self.rows, np.uint8)[self.offsets[place] :: self.offsets[-1]]
        return np.where((starts >= ord("A")) & (starts <= ord("_")), starts, 0).astype(np.uint8)
