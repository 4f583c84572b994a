"""Runs a program: its scan, its steps, and the delivery of its results."""

from __future__ import annotations

import base64
import io
import os
from collections.abc import Callable
from typing import Any

import arithmetic
import polars as pl
from operations import translate
from terms import TEMPORAL, Term, Type

MOST_ROWS = 2**32 - 1
CELLS_IN_BATCH = 1 << 18


class Unreadable(Exception):
    """Polars does not read a file as DuckDB, which gave the plan its types, does."""


def path_of(encoded: str) -> str:
    return os.fsdecode(base64.b64decode(encoded))


def held(column: pl.Expr, found: pl.DataType, expected: Type) -> pl.Expr:
    """Polars follows hints that the file's writer left for Arrow, which DuckDB does not."""
    if found == pl.Null or expected.name == "VARCHAR" and found in (pl.Categorical, pl.Enum):
        return column.cast(expected.held)
    wanted = expected.in_files()
    if isinstance(found, pl.Datetime) and isinstance(wanted, pl.Datetime):
        if found.time_unit == wanted.time_unit:
            return column.to_physical()
        if (found.time_unit, wanted.time_unit) == ("ms", "us"):
            return column.to_physical() * 1000
    # A duration in milliseconds may be one in seconds that Polars has multiplied.
    if found == wanted or found in (pl.Duration("us"), pl.Duration("ns")) and wanted == pl.Int64:
        return column.to_physical()
    raise Unreadable


def scan(index: int, request: dict[str, Any]) -> pl.LazyFrame:
    frame = pl.scan_parquet(path_of(request["files"][index]), glob=False, hive_partitioning=False)
    schema = frame.collect_schema()
    if len(schema) != request["width"]:
        raise Unreadable
    types = schema.dtypes()
    columns = {
        source["field"]: held(pl.nth(source["position"]), types[source["position"]], Type(source["type"]))
        for source in request.get("sources", ())
    }
    # A frame with no columns would have no rows.
    frame = frame.select(**columns) if columns else frame.select(row=pl.nth(0).is_null())
    partitions = {field: translate(Term(values[index])) for field, values in request.get("partitions", {}).items()}
    return frame.with_columns(**partitions) if partitions else frame


def apply(frame: pl.LazyFrame, step: dict[str, Any]) -> pl.LazyFrame:
    terms = [translate(Term(term)) for term in step.get("terms", ())]
    outputs = {field: translate(Term(term)) for field, term in step.get("outputs", {}).items()}
    match step["kind"]:
        case "filter":
            return frame.filter(terms)
        case "number":
            return frame.with_row_index(step["field"], 1).cast({step["field"]: pl.Int64})
        case "slice":
            offset = min(step["offset"], MOST_ROWS)
            return frame.slice(offset, min(step["limit"], MOST_ROWS - offset))
        case "sort":
            return frame.sort(terms, descending=step["descending"], nulls_last=True)
        case "aggregate":
            return frame.group_by(terms).agg(**outputs) if terms else frame.select(**outputs)
    return frame.with_columns(**outputs)


def in_layout(term: Term) -> pl.Expr:
    """A result in the type of its plan.Layout."""
    value, of = translate(term), term.type
    if of.held in (pl.Int128, pl.UInt64):
        # Arrow has no other whole number of 128 bits.
        return value.cast(pl.Int128).cast(pl.Decimal(38, 0))
    if of.held.is_integer():
        return value.cast(pl.Int64)
    return value.cast(pl.Float64) if of.floating else value


def in_file(term: Term) -> pl.Expr:
    value, of = translate(term), term.type
    if of.scale:
        value = arithmetic.spell(value, of)
    return value.cast(of.in_files()) if of.held is pl.Int128 or of.name in TEMPORAL else value


def run(request: dict[str, Any], send_rows: Callable[[memoryview], bool]) -> None:
    """Carry out a request. send_rows takes Arrow IPC, and says whether the kernel has had enough."""
    action = request["action"]
    if action == "ping":
        return
    try:
        frame = pl.concat(scan(index, request) for index in range(len(request["files"])))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, UnicodeError) as error:
        if action == "check":
            raise Unreadable from error
        raise
    for step in request.get("steps", ()):
        frame = apply(frame, step)
    form = in_file if action == "write" else in_layout
    results = [form(Term(term)).alias(f"r{i}") for i, term in enumerate(request.get("results", ()))]
    frame = frame.select(results) if results else frame.select(pl.nth(0).is_null())

    def send(rows: pl.DataFrame) -> bool:
        stream = io.BytesIO()
        rows.write_ipc_stream(stream, compat_level=pl.CompatLevel.oldest())
        return rows.height > 0 and send_rows(stream.getbuffer())

    if action == "write":
        with open(path_of(request["path"]), "wb") as file:
            frame.sink_parquet(file, compression="snappy", engine="streaming")
    elif action == "stream":
        rows_in_batch = max(2048, CELLS_IN_BATCH // max(1, len(results)))
        frame.sink_batches(send, chunk_size=rows_in_batch, lazy=False, engine="streaming")
