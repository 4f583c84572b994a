package duckdb

import (
	"fmt"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// This file translates the operations that take a value from one type to another.

func castTemplate(from, to expr.Type) string {
	switch {
	case to == expr.Double:
		return doubleTemplate(from)
	case to == expr.Varchar && hasOnlyDecimals(from):
		return textTemplate(from)
	case from.Domain() == to.Domain() && (from.Zoned() || to.Zoned()):
		return zonedCastTemplate(from, to)
	case to.Nanoseconds():
		return "TRY_CAST($1 AS $T)"
	case from.Nanoseconds() && to.Domain() == expr.Temporal:
		// DuckDB rounds to microseconds, which moves a day's last instant into the next day.
		rounded := "$1::TIMESTAMP_NS::TIMESTAMP"
		return "CAST(CASE WHEN TRY_CAST(" + rounded + " AS TIMESTAMP_NS) > $1::TIMESTAMP_NS THEN " +
			rounded + " - INTERVAL 1 MICROSECOND ELSE " + rounded + " END AS $T)"
	}
	return templates[expr.Cast]
}

func textTemplate(from expr.Type) string {
	const plainDouble = "CASE WHEN abs($1) >= 1e16 THEN " + realTextFunction + `($1) ELSE regexp_replace(CAST($1 + 0 AS VARCHAR), '\.0$', '') END`
	switch {
	case from == expr.Float:
		return "CASE WHEN $1 = floor($1) AND abs($1::DOUBLE) < 1e21 THEN $1::DOUBLE::HUGEINT::VARCHAR ELSE " +
			strings.ReplaceAll(plainDouble, "$1", doubleTemplate(from)) + " END"
	case from == expr.Double:
		return plainDouble
	case hasOnlyDecimals(from):
		return `regexp_replace(CAST($1 AS VARCHAR), '^(-?)\.', '\10.')`
	}
	return templates[expr.ToText]
}

// orderTemplate brings the second value into the type of the first. If it does not fit there, it is
// further from zero than any value that does. A DOUBLE is brought over only where it is very near.
func orderTemplate(fine, other expr.Type) string {
	order := func(a, b string) string {
		return fmt.Sprintf("CASE WHEN %[1]s > %[2]s THEN 1 WHEN %[1]s < %[2]s THEN -1 WHEN %[1]s = %[2]s THEN 0 END", a, b)
	}
	narrowed := func(value string) string { return "TRY_CAST(" + value + " AS " + typeSQL(fine) + ")" }
	second, zero := narrowed("$2"), "0"
	switch {
	case fine.Nanoseconds():
		second, zero = strings.ReplaceAll(castTemplate(other, fine), "$1", "$2"), "DATE '1970-01-01'"
		second = strings.ReplaceAll(second, "$T", typeSQL(fine))
	case other == expr.Double && !fine.Integral():
		second = "CASE WHEN $2 = floor($2) THEN " + narrowed("TRY_CAST($2 AS HUGEINT)") + " ELSE " + narrowed("$2::VARCHAR") + " END"
	}
	exact := "coalesce(" + order("$1", second) + ", CASE WHEN $1 IS NOT NULL THEN " + order(zero, "$2") + " END)"
	if other != expr.Double {
		return exact
	}
	nearest := doubleTemplate(fine)
	return "CASE WHEN " + nearest + " > $2 THEN 1 WHEN " + nearest + " < $2 THEN -1 ELSE " + exact + " END"
}

// hasOnlyDecimals marks the types whose values DuckDB writes with no zero before the point.
func hasOnlyDecimals(t expr.Type) bool {
	precision, scale, decimal := t.Decimal()
	return decimal && precision == scale
}

// doubleTemplate gives the nearest DOUBLE. DuckDB's own cast rounds a long number twice, so that goes by way of its text.
func doubleTemplate(from expr.Type) string {
	const exactDigits, exactPowerOfTen, byText = 15, 22, "CAST($1 AS VARCHAR)::DOUBLE"
	switch precision, scale, _ := from.Decimal(); {
	case from == expr.Float:
		return shownFunction + "($1)"
	case from == expr.HugeInt || precision > exactDigits && scale == 0:
		return "coalesce(TRY_CAST($1 AS BIGINT)::DOUBLE, " + byText + ")"
	case scale > exactPowerOfTen:
		return byText
	case precision > exactDigits:
		return "CASE WHEN abs($1) < " + powerOfTen(exactDigits-scale, from) + " THEN $1::DOUBLE ELSE " + byText + " END"
	}
	return templates[expr.Cast]
}

// fromTicksTemplate leaves out the first day, which has no start, and the infinities.
func fromTicksTemplate(t expr.Type) string {
	maker := "make_timestamp"
	if t.Nanoseconds() {
		maker += "_ns"
	}
	return fmt.Sprintf("%s(CASE WHEN $1 >= %d AND $1 < 9223372036854775807 THEN $1 END)", maker, plan.EarliestTick(t))
}
