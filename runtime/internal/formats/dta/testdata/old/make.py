"""Write the formats that no program at hand still writes, and have pandas confirm each: python make.py

make.R writes 108 and 110 with R's foreign.
"""

import struct
from pathlib import Path

import pandas as pd

NAMES = ["answer", "count", "big", "single", "wide", "town", "day"]


def padded(texts: list[str], width: int) -> bytes:
    return b"".join(text.encode("cp1252").ljust(width, b"\0") for text in texts)


def content(release: int, order: str) -> bytes:
    name, label = (33, 81) if release > 108 else (9, 32)
    mark = 0 if release == 102 else 1 if order == ">" else 2
    out = struct.pack(f"{order}4BH{'H' if release == 102 else 'I'}", release, mark, 1, 0, len(NAMES), 3)
    out += bytes(label) + (padded(["01 Jan 1999 12:00"], 18) if release > 104 else b"")
    out += bytes([251, 252, 253, 254, 255, 6, 252]) if release > 110 else b"bilfd\x85i"
    out += padded(NAMES, name) + bytes(2 * len(NAMES) + 2)
    out += padded(["%8.0g"] * 5 + ["%9s", "%d"], 12 if release > 104 else 7)
    out += padded(["yesno"] + [""] * 6, name) + padded([""] * 5 + ["Localité", ""], label)
    if release > 104:
        length = order + ("BI" if release > 108 else "BH")
        out += struct.pack(length, 1, 3) + b"abc" + struct.pack(length, 0, 0)
    for row in [
        (1, 32766, 2147483646, 0.1, 1e99, "Zürich".encode("cp1252"), -1),
        (127, 32767, 2147483647, 2.0**127, 2.0 ** (1023 if release > 105 else 333), b"", 32767),
        (126, -5, -70000, -2.5, 0.25, b"Oslo", 3653),
    ]:
        out += struct.pack(order + "bhifd6sh", *row)
    if release < 108:
        return out + struct.pack(order + "H10s2h", 2, b"yesno", 1, -2) + padded(["sí", "not sure"], 8)
    table = struct.pack(order + "6i", 2, 12, 0, 3, 1, -2) + b"s\xed\0not sure\0"
    return out + struct.pack(order + "I36s", len(table), b"yesno") + table


for release, order in [(102, "<"), (103, ">"), (104, "<"), (105, "<"), (105, ">"), (111, ">")]:
    path = Path(__file__).with_name(f"{release}_{'big' if order == '>' else 'little'}.dta")
    path.write_bytes(content(release, order))
    data = pd.read_stata(path)
    assert data.iloc[1].drop("town").isna().all() and data["answer"].tolist()[::2] == ["sí", 126], data
    assert data["big"][0] == 2147483646 and data["day"][2].year == 1970, data
