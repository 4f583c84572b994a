"""Write the .dta samples with pandas, a writer independent of ours: python make.py"""

import datetime
from pathlib import Path
from typing import Literal

import pandas as pd

FOLDER = Path(__file__).parent
DATA = pd.DataFrame(
    {
        "answer": pd.Series([1, 2, -127], dtype="int8"),
        "count": pd.Series([300, 32740, 0], dtype="int16"),
        "big": pd.Series([70000, -2147483647, 0], dtype="int32"),
        "single": pd.Series([0.1, None, -2.5], dtype="float32"),
        "town": ["Zürich", "", "Oslo"],
        "story": ["once", "", "once"],
        "day": pd.to_datetime(["1959-12-31", None, "2024-02-29"]),
        "at": pd.to_datetime(["1959-12-31 23:59:59.500", None, "2024-02-29 01:02:03.000"]),
        "month": pd.to_datetime(["1959-11-01", None, "2024-02-01"]),
    }
)
RELEASES: list[Literal[114, 117, 118, 119]] = [114, 117, 118, 119]
ORDERS: list[Literal["little", "big"]] = ["little", "big"]

for release in RELEASES:
    for order in ORDERS:
        DATA.to_stata(
            FOLDER / f"{release}_{order}.dta",
            version=release,
            byteorder=order,
            write_index=False,
            time_stamp=datetime.datetime(2024, 1, 1),
            convert_dates={"day": "td", "at": "tc", "month": "tm"},
            convert_strl=None if release == 114 else ["story"],
            variable_labels={"town": "Localité"},
            value_labels={"answer": {1: "sí", 2: "no"}},
        )
