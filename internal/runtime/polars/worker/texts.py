"""Text. Patterns arrive in the syntax that Polars reads."""

from __future__ import annotations

import functools

import polars as pl
from terms import Term, wide

SPACES = " \t\r\n\u00a0"
NUMBER = r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$"


def lower(text: pl.Expr) -> pl.Expr:
    """The language changes case letter for letter. Polars would lengthen İ, and end a word in ς."""
    return text.str.replace_many(["İ", "Σ"], ["i", "σ"]).str.to_lowercase()


@functools.cache
def awkward_capitals() -> dict[str, str]:
    """The letters, such as ß and ﬁ, of which Polars makes several capitals, each with its single one."""
    letters = [letter for letter in map(chr, range(0x10000)) if len(letter.upper()) > 1]
    return {letter: letter.title() if len(letter.title()) == 1 else letter for letter in letters} | {"ß": "ẞ"}


def upper(text: pl.Expr) -> pl.Expr:
    capitals, letter = awkward_capitals(), pl.element()
    letters = pl.when(text.str.contains_any(list(capitals))).then(text).str.extract_all("(?s).")
    capital = pl.coalesce(letter.replace_strict(capitals, default=None), letter.str.to_uppercase())
    return pl.coalesce(letters.list.eval(capital).list.join(""), text.str.to_uppercase())


def position(text: pl.Expr, part: pl.Expr) -> pl.Expr:
    """Polars's own find counts bytes."""
    before = text.str.splitn(part, 2).struct[0].str.len_chars().cast(pl.Int32)
    found = text.str.contains(part, literal=True)
    return pl.when(found & (part == "")).then(1).when(found).then(before + 1).when(~found).then(0).cast(pl.Int32)


def replace(term: Term, text: pl.Expr, *_: pl.Expr) -> pl.Expr:
    old, new = term.args[1:]
    if old.missing or new.missing:
        return pl.lit(None, pl.String)
    return text.str.replace_many([old.value], [new.value]) if old.value else text


def extract(term: Term, text: pl.Expr, pattern: pl.Expr, _: pl.Expr) -> pl.Expr:
    """A group that takes no part in a match is empty."""
    group = text.str.extract(pattern, int(term.args[2].value))
    return pl.when(text.str.contains(pattern)).then(group.fill_null(""))


def parse_number(text: pl.Expr) -> pl.Expr:
    number = text.cast(pl.Float64, strict=False)
    return pl.when(text.str.contains(NUMBER) & number.is_finite()).then(number)


def parse_exact(term: Term, text: pl.Expr) -> pl.Expr:
    number = pl.when(text.str.contains("^[+-]?[0-9]+$")).then(text).cast(pl.Int128, strict=False)
    limit = 10 ** (term.type.precision or 38) - 1
    return pl.when(number.is_between(wide(-limit), wide(limit))).then(number).cast(term.type.held, strict=False)
