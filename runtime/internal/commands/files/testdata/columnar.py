"""Writes Parquet and Feather files into this folder, as pandas, pyarrow and Polars do."""

from datetime import timedelta
from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq


def write_feather(name: str, table: pa.Table) -> None:
    with pa.ipc.new_file(f"{name}.feather", table.schema) as file:
        file.write_table(table, max_chunksize=2)


def write_table(name: str, table: pa.Table) -> None:
    pq.write_table(table, f"{name}.parquet", row_group_size=2)
    write_feather(name, table)


def write_frame(name: str, frame: pd.DataFrame) -> None:
    frame.to_parquet(f"{name}.parquet", row_group_size=2)
    frame.to_feather(f"{name}.feather", chunksize=2)


plain = pd.DataFrame({"x": [5, 6, 7]})
years = plain.set_axis(pd.RangeIndex(2000, 2003, name="year"))
frames = {
    "plain": plain,
    "years1": years,
    "years2": plain.set_axis(pd.RangeIndex(1990, 1975, -7, name="year")),
    "none": years.iloc[:0],
    "stored": plain.set_axis(pd.Index([9, 2, 4], name="id")),
    "levels": plain.assign(firm=["a", "a", "b"], year=[1, 2, 1]).set_index(["firm", "year"]),
    "picked1": plain.iloc[[2, 0, 1]],
    "words": plain.set_axis(["a", "b", "c"]),
    "twice": plain.set_axis(pd.RangeIndex(1, 4, name="x")),
    "months": plain.set_axis(pd.period_range("1970-03", periods=3, freq="M", name="month")),
    "spans1": pd.DataFrame({"t": pd.to_timedelta(["36h", None, "-1.5s"]).as_unit("us")}),
    "spans2": pd.DataFrame({"t": pd.to_timedelta([1, 1500], unit="ns")}),
    "seconds": pd.DataFrame({"t": pd.to_timedelta(["36h", None]).as_unit("s")}),
}
for name, frame in frames.items():
    write_frame(name, frame)
write_table("cut", pa.Table.from_pandas(years).slice(1))

polars = pl.DataFrame({"t": [timedelta(hours=36), None]}, schema={"t": pl.Duration("ms")})
polars.write_parquet("polars.parquet")
polars.write_ipc("polars.feather")

wide = pa.array([Decimal("9007199254740993.25"), None, Decimal("-7.25")], pa.decimal256(50, 2))
write_table("wide", pa.table({"s": [{"a": 1, "b": 2}] * 3, "d": wide, "fits": wide.cast(pa.decimal256(38, 2))}))
pq.write_table(pa.table({"s": [{"a": 1, "b": 2}], "d": pa.ListArray.from_arrays([0, 3], wide)}), "nested.parquet")

runs = {
    "n": pa.array([1, 1, None, None, 2]),
    "s": pa.array(["a", None, None, "null", "null"]),
    "at": pa.array([None, 1001, 1001, 1001, None], pa.timestamp("ns")),
}
write_feather("runs", pa.table({name: pc.run_end_encode(values) for name, values in runs.items()}))
