"""Exact comparisons of two values that no one type holds."""

from __future__ import annotations

import arithmetic
import dates
import polars as pl
from terms import Term, Type, wide


def order_of(a: pl.Expr, b: pl.Expr) -> pl.Expr:
    return (a > b).cast(pl.Int32) - (a < b).cast(pl.Int32)


def narrowed(x: pl.Expr, source: Type, target: Type) -> pl.Expr:
    """A value in the finer type, and missing where that does not reach it."""
    if target.nanoseconds:
        return dates.convert(x, source, target)
    digits, more = x.cast(pl.Int128, strict=False), target.scale - source.scale
    if not more:
        return digits
    scaled = pl.when(digits.abs() < wide(10 ** (38 - more))).then(digits) * wide(10**more)
    if not source.floating:
        return scaled
    fraction = x.cast(pl.String).cast(target.in_files(), strict=False).to_physical()
    return pl.when(x == x.floor()).then(scaled).otherwise(fraction)


def order(term: Term, a: pl.Expr, b: pl.Expr) -> pl.Expr:
    fine, other = (arg.type for arg in term.args)
    beyond = pl.when(a.is_not_null()).then(order_of(pl.lit(0, other.held), b))
    exact = pl.coalesce(order_of(a, narrowed(b, other, fine)), beyond)
    if not other.floating:
        return exact
    nearest = arithmetic.convert(a, fine, other)
    return pl.when(nearest == b).then(exact).otherwise(order_of(nearest, b))
