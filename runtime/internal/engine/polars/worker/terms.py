"""Terms, and the forms in which their values are held.

A decimal is held as its digits in an Int128, a date as days and a timestamp as its ticks. Whole
numbers behave the same everywhere, while Polars rounds decimal products and has a shorter calendar.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import polars as pl

HELD: dict[str, type[pl.DataType]] = {
    "BOOLEAN": pl.Boolean,
    "TINYINT": pl.Int8,
    "SMALLINT": pl.Int16,
    "INTEGER": pl.Int32,
    "BIGINT": pl.Int64,
    "HUGEINT": pl.Int128,
    "UTINYINT": pl.UInt8,
    "USMALLINT": pl.UInt16,
    "UINTEGER": pl.UInt32,
    "UBIGINT": pl.UInt64,
    "FLOAT": pl.Float32,
    "DOUBLE": pl.Float64,
    "DECIMAL": pl.Int128,
    "VARCHAR": pl.String,
    "DATE": pl.Int32,
    "TIMESTAMP": pl.Int64,
    "TIMESTAMP WITH TIME ZONE": pl.Int64,
    "TIMESTAMP_NS": pl.Int64,
    "TIMESTAMPTZ_NS": pl.Int64,
    "NULL": pl.Int32,
    '"NULL"': pl.Int32,
}

TEMPORAL: dict[str, pl.DataType] = {
    "DATE": pl.Date(),
    "TIMESTAMP": pl.Datetime("us"),
    "TIMESTAMP WITH TIME ZONE": pl.Datetime("us", "UTC"),
    "TIMESTAMP_NS": pl.Datetime("ns"),
    "TIMESTAMPTZ_NS": pl.Datetime("ns", "UTC"),
}


class Type:
    """A type, by the name that describe shows."""

    def __init__(self, spelled: str) -> None:
        self.name, _, shape = spelled.partition("(")
        self.precision, self.scale = map(int, shape[:-1].split(",")) if shape else (0, 0)
        self.held = HELD[self.name]
        self.floating = self.held.is_float()
        self.nanoseconds = self.name.endswith("_NS")

    def read(self, spelled: str) -> object:
        """A constant, in the form in which it is held."""
        if self.name == "BOOLEAN":
            return spelled == "true"
        if self.floating:
            return float(spelled)
        return spelled if self.name == "VARCHAR" else int(Fraction(spelled) * 10**self.scale)

    def in_files(self) -> pl.DataType:
        if self.name in ("DECIMAL", "HUGEINT"):
            return pl.Decimal(self.precision or 38, self.scale)
        return TEMPORAL.get(self.name, self.held())


class Term:
    """One operation, as package expr defines it."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.op: str = data["op"]
        self.type = Type(data["type"])
        self.args = [Term(arg) for arg in data.get("args", ())]
        self.partition = [Term(key) for key in data.get("partition", ())]
        self.field: str = data.get("field", "")
        self.missing = "value" not in data
        self.value: str = data.get("value", "")
        self.keys: list[str] = data.get("keys", [])
        self.values: list[str] = data.get("values", [])
        self.zone: dict[str, Any] = data.get("zone", {})

    def constant(self) -> pl.Expr:
        return pl.lit(None if self.missing else self.type.read(self.value), self.type.held)


def wide(value: int) -> pl.Expr:
    return pl.lit(value, pl.Int128)
