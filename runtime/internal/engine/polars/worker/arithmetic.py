"""Numbers. Each function is here because the plain Polars call gives another answer than the language does."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

import polars as pl
from terms import Term, Type, wide

LARGEST_EXACT = 10**38 - 1
# Between 10^38 and 2^127, and far enough from both for a Float64 to tell.
SAFE_IN_INT128 = 1.5e38


def finite(x: pl.Expr) -> pl.Expr:
    return pl.when(x.is_finite()).then(x)


def unless_wrapped(exact: pl.Expr, rough: pl.Expr) -> pl.Expr:
    """Polars wraps an Int128 around in silence; the same sum or product in Float64 shows when."""
    return pl.when((rough.abs() < SAFE_IN_INT128) & (exact.abs() <= wide(LARGEST_EXACT))).then(exact)


def checked(operation: Callable[[Any, Any], Any], a: pl.Expr, b: pl.Expr) -> pl.Expr:
    return unless_wrapped(operation(a, b), operation(a.cast(pl.Float64), b.cast(pl.Float64)))


def row_by_row(operation: Callable[[Any, Any], Any], a: pl.Expr, b: pl.Expr) -> pl.Expr:
    """Given one divisor Polars multiplies by its reciprocal, and given one exponent it multiplies
    repeatedly, both of which round differently. It does neither for two columns of several rows."""

    def apply(sides: Sequence[pl.Series]) -> pl.Series:
        rows = len(sides[1]) if len(sides[0]) == 1 else len(sides[0])
        left, right = (side.new_from_index(0, max(rows, 2)) if len(side) == 1 else side for side in sides)
        result: pl.Series = operation(left, right).head(rows) if rows else left.clear()
        return result

    return pl.map_batches([a, b], apply, pl.Float64, is_elementwise=True)


def shorten(x: pl.Expr, digits: int) -> pl.Expr:
    """Drop the last digits of an Int128, with halves going away from zero."""
    return (x.abs() + wide(10**digits // 2)) // wide(10**digits) * x.sign()


def rescale(x: pl.Expr, old: int, new: int) -> pl.Expr:
    x = x.cast(pl.Int128)
    if old == new:
        return x
    return x * wide(10 ** (new - old)) if new > old else shorten(x, old - new)


def round_double(x: pl.Expr, digits: int) -> pl.Expr:
    """Compare with the Float64 nearest to the half above, which is the one that prints as that half."""

    def shifted(value: pl.Expr, places: int) -> pl.Expr:
        unit = pl.lit(float(10 ** abs(places)))
        return value * unit if places > 0 else row_by_row(operator.truediv, value, unit)

    below = shifted(x.abs(), digits).floor()
    units = below + (x.abs() >= shifted(below + 0.5, -digits)).cast(pl.Float64)
    stays = (below >= 2.0**52) | (shifted(below, -digits) == x.abs())
    return pl.when(stays).then(x).otherwise(shifted(x.sign() * units, -digits))


def rounded(term: Term, x: pl.Expr, *_: pl.Expr) -> pl.Expr:
    digits = int(term.args[1].value) if len(term.args) > 1 else 0
    if term.type.floating:
        return round_double(x, digits) if digits else x.round(mode="half_away_from_zero")
    return rescale(rescale(x, term.args[0].type.scale, digits), digits, term.type.scale).cast(term.type.held)


def floor(term: Term, x: pl.Expr) -> pl.Expr:
    return x.floor() if term.type.floating else x // wide(10 ** term.args[0].type.scale)


def ceil(term: Term, x: pl.Expr) -> pl.Expr:
    return x.ceil() if term.type.floating else negate(term, floor(term, negate(term, x)))


def negate(term: Term, x: pl.Expr) -> pl.Expr:
    # Polars has no minus sign for an Int128.
    return wide(0) - x if term.type.held is pl.Int128 else -x


def spell(x: pl.Expr, source: Type) -> pl.Expr:
    if source.scale == 0:
        return x.cast(pl.String)
    digits = x.abs().cast(pl.String).str.zfill(source.scale + 1)
    sign = pl.when(x < wide(0)).then(pl.lit("-")).otherwise(pl.lit(""))
    return pl.concat_str(sign, digits.str.head(-source.scale), pl.lit("."), digits.str.tail(source.scale))


def nearest_double(x: pl.Expr, source: Type) -> pl.Expr:
    """One division is right while both its sides are exact. Longer decimals go by way of their text."""
    quotient = row_by_row(pl.Series.__truediv__, x.cast(pl.Float64), pl.lit(float(10**source.scale)))
    if source.precision <= 15:
        return quotient
    long = pl.when(x.abs() >= wide(2**53 if source.scale <= 22 else 0)).then(x)
    return pl.coalesce((long.cast(pl.String) + f"e-{source.scale}").cast(pl.Float64), quotient)


def shown(x: pl.Expr) -> pl.Expr:
    """A whole Float32 keeps all its digits, and a fraction the fewest that name it."""
    fraction = pl.when(x != x.floor()).then(x)
    return pl.coalesce(fraction.cast(pl.String).cast(pl.Float64), x.cast(pl.Float64))


def convert(x: pl.Expr, source: Type, target: Type) -> pl.Expr:
    if source.held is pl.Float32 and target.held is pl.Float64:
        return shown(x)
    if target.floating:
        x = nearest_double(x, source) if source.scale else x
    elif source.floating:
        x = x.round()
    elif source.scale != target.scale:
        x = rescale(x, source.scale, target.scale)
    # Polars also computes the branch of a choice that a row does not take, where a value may not fit.
    return x.cast(target.held, strict=False)


def least(term: Term, *values: pl.Expr) -> pl.Expr:
    if not term.type.floating:
        return pl.min_horizontal(values)
    return pl.coalesce(pl.min_horizontal(value.fill_nan(None) for value in values), *values)


def greatest(term: Term, *values: pl.Expr) -> pl.Expr:
    """Polars passes over NaN, which the language puts above all other numbers."""
    if not term.type.floating:
        return pl.max_horizontal(values)
    return pl.coalesce(*(pl.when(value.is_nan()).then(value) for value in values), pl.max_horizontal(values))
