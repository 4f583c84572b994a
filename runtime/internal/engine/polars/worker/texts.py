"""Text. Patterns arrive in the syntax that Polars reads."""

from __future__ import annotations

import functools
from collections.abc import Callable

import polars as pl
from terms import Term, wide

SPACES = " \t\r\n\u00a0"
NUMBER = r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$"
# Letters whose other case is in Polars's version of Unicode, and not yet in DuckDB's.
NEWLY_CASED = (
    (0x19B, 0x264, 0x1C89, 0x1C8A, 0xA7DA, 0xA7DB, 0xA7DC),
    range(0xA7CB, 0xA7D0),
    range(0xA7D2, 0xA7D6),
    range(0x10D50, 0x10D86),
    range(0x16EA0, 0x16ED4),
)


@functools.cache
def awkward_capitals() -> dict[str, str]:
    """The letters, such as ß and ﬁ, of which Polars makes several capitals, each with its single one."""
    letters = [letter for letter in map(chr, range(0x10000)) if len(letter.upper()) > 1]
    return {letter: letter.title() if len(letter.title()) == 1 else letter for letter in letters} | {"ß": "ẞ"}


def change_case(text: pl.Expr, change: Callable[[pl.Expr], pl.Expr], exceptions: dict[str, str]) -> pl.Expr:
    """The language changes case letter for letter. Only texts with an exception are taken apart, which is slow."""
    exceptions = {chr(code): chr(code) for codes in NEWLY_CASED for code in codes} | exceptions
    letters = pl.when(text.str.contains_any(list(exceptions))).then(text).str.extract_all("(?s).")
    changed = pl.coalesce(pl.element().replace_strict(exceptions, default=None), change(pl.element()))
    return pl.coalesce(letters.list.eval(changed).list.join(""), change(text))


def lower(text: pl.Expr) -> pl.Expr:
    return change_case(text, lambda part: part.str.to_lowercase(), {"İ": "i", "Σ": "σ"})


def upper(text: pl.Expr) -> pl.Expr:
    return change_case(text, lambda part: part.str.to_uppercase(), awkward_capitals())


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
