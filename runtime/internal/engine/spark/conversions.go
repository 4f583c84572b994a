package spark

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// This file translates the operations that take a value from one type to another.

func (l *layers) conversion(e *expr.Expr, args []string) string {
	switch e.Op {
	case expr.Cast, expr.Narrow:
		return l.cast(args[0], e.Args[0].Type, e.Type)
	case expr.ToText:
		return l.text(args[0], e.Args[0].Type)
	case expr.Order:
		return l.order(l.let(args[0]), l.let(args[1]), e.Args[0].Type, e.Args[1].Type)
	}
	return ""
}

// cast is missing beyond the range of the type.
func (l *layers) cast(x string, from, to expr.Type) string {
	switch isNumber := from.Domain() == expr.Numeric || from == expr.Boolean; {
	case from == to:
		return x
	case from == expr.Untyped || from == expr.Null:
		return l.constant(expr.Constant(to, nil))
	case to == expr.Varchar:
		return l.text(x, from)
	case from.Domain() == expr.Temporal && to.Domain() == expr.Temporal:
		return l.castTime(x, from, to)
	case !isNumber || to.Domain() != expr.Numeric:
		return l.decline("convert %s to %s", from, to)
	case from == expr.Float:
		return l.cast(l.shown(x), expr.Double, to)
	case from == expr.Double && to == expr.Float:
		return l.fill("IF(abs($1) < DOUBLE('Infinity') AND abs(FLOAT($1)) = FLOAT('Infinity'), NULL, FLOAT($1))", x)
	case to.Floating() || from == expr.Boolean:
		return "CAST(" + x + " AS " + typeSQL(to) + ")"
	}
	_, fromScale, _ := from.Decimal()
	switch {
	case from == expr.Double && to == expr.BigInt:
		return l.fill("IF($1 >= -9223372036854775808D AND $1 < 9223372036854775808D, BIGINT(rint($1)), NULL)", x)
	case from == expr.Double && to.Integral():
		x = l.wholeOf("rint(" + x + ")")
	case from == expr.Double:
		x = l.let(x)
		return "IF(" + x + " = rint(" + x + "), " + asType(l.wholeOf(x), to) + ", " + asType(x, to) + ")"
	case fromScale > 0 && to.Integral():
		x = "CAST(" + x + " AS " + widest + ")"
	}
	x = "TRY_CAST(" + x + " AS " + typeSQL(to) + ")"
	if to.Unsigned() {
		return l.fill("IF($1 BETWEEN 0 AND "+expr.NewColumn("", to).Ref().Bounds().High.String()+", $1, NULL)", x)
	}
	return x
}

// wholeOf gives a whole DOUBLE's exact value, in three parts of 50 bits. Spark's own cast takes the digits that Java prints.
func (l *layers) wholeOf(x string) string {
	const part = "1125899906842624"
	piece := func(sql string) string { return "CAST(BIGINT(" + sql + ") AS " + widest + ")" }
	return l.fill("CASE WHEN abs($1) < 9e18D THEN "+piece("$1")+" WHEN abs($1) < 1.1e38D THEN ("+piece("$1 / "+part+"D / "+part+"D")+" * "+part+" + "+
		piece("$1 / "+part+"D % "+part+"D")+") * "+part+" + "+piece("$1 % "+part+"D")+" END", x)
}

// smallPowers lists what expr.Shown makes of 2⁰, 2⁻¹ and so on.
var smallPowers = sync.OnceValue(func() string {
	var values []string
	for power := 1.0; power >= math.SmallestNonzeroFloat32; power /= 2 {
		values = append(values, strconv.FormatFloat(expr.Shown(float32(power)), 'G', -1, 64))
	}
	return "CAST(split('" + strings.Join(values, ",") + "', ',') AS ARRAY<DOUBLE>)"
})

// shown writes expr.Shown. Before Java 19, some powers of two are printed with more digits than they need.
func (l *layers) shown(x string) string {
	return l.fill("CASE WHEN DOUBLE($1) = rint($1) THEN DOUBLE($1) WHEN abs($1) < 0.001D AND abs($1) = pow(2D, rint(log2(abs($1)))) THEN signum($1) * get("+
		smallPowers()+", -INT(rint(log2(abs($1))))) ELSE DOUBLE(STRING($1)) END", x)
}

func (l *layers) text(x string, from expr.Type) string {
	switch {
	case from == expr.Float:
		x = l.let(x)
		return l.fill("IF(DOUBLE($1) = rint($1) AND abs($1) < 1e21D, TRY_CAST($2 AS STRING), $3)", x, l.wholeOf("DOUBLE("+x+")"), l.realText(l.shown(x)))
	case from == expr.Double:
		return l.realText(x)
	case from.Domain() == expr.Temporal || from == expr.Time:
		return l.timeText(x, from)
	case from.Domain() == expr.Numeric || from == expr.Boolean || from == expr.Varchar || from == expr.Untyped || isJSON(from):
		// A plain cast would give a small decimal an exponent.
		return "TRY_CAST(" + x + " AS STRING)"
	}
	return l.decline("write a value of type %s as text", from)
}

// realText writes a DOUBLE's shortest digits, with an exponent below 0.0001 and from 1e16 on.
func (l *layers) realText(x string) string {
	x = l.let(x)
	isPlain := l.let(l.fill("$1 = rint($1) AND abs($1) < 1e15D", x))
	found := l.shortest(l.let(l.fill("IF($2 OR NOT abs($1) < DOUBLE('Infinity'), NULL, abs($1))", x, isPlain)))
	all := l.let("substring_index(" + found + ", 'e', 1)")
	digits, point := l.let("rtrim('0', "+all+")"), l.let("length("+all+") + INT(substring_index("+found+", 'e', -1))")
	unsigned := l.fill(`CASE WHEN $2 > 16 OR $2 < -3 THEN concat(left($1, 1), IF(length($1) > 1, '.', ''), substring($1, 2), format_string('e%+03d', $2 - 1))
WHEN $2 <= 0 THEN concat('0.', repeat('0', -$2), $1) WHEN $2 >= length($1) THEN rpad($1, $2, '0') ELSE concat(left($1, $2), '.', substring($1, $2 + 1)) END`, digits, point)
	return l.fill("CASE WHEN $2 THEN STRING(BIGINT($1)) WHEN isnan($1) THEN 'nan' ELSE concat(IF($1 < 0, '-', ''), IF(abs($1) = DOUBLE('Infinity'), 'inf', $3)) END", x, isPlain, unsigned)
}

// shortest gives a positive DOUBLE as whole digits, an e and an exponent. It cuts Java's digits, which before Java 19 may be too many,
// until they no longer name the number. Where those are not even the nearest, as for long whole numbers and subnormal ones, it starts from exact ones.
func (l *layers) shortest(x string) string {
	const leastNormal, leastDigits, leastExponent = "2.2250738585072014e-308D", "4940656458412465441766", -345
	long := l.let(l.fill(fmt.Sprintf(`CASE WHEN $1 IS NULL THEN NULL WHEN $1 < %s THEN concat(TRY_CAST(BIGINT($1 * pow(2D, 537D) * pow(2D, 537D)) * %sBD AS STRING), 'e%d')
WHEN $1 > 9e15D AND $1 < 9e37D THEN concat(TRY_CAST($2 AS STRING), 'e0')
ELSE concat(replace(left(format_string('%%.19e', $1), 21), '.', ''), 'e', STRING(INT(substring(format_string('%%.19e', $1), 23)) - 19)) END`, leastNormal, leastDigits, leastExponent), x, l.wholeOf(x)))
	// Each length is tried rounded and then raised, since a power of two has more room above it than below.
	return l.let(l.fill(`IF($1 IS NULL, NULL, get(filter(flatten(transform(sequence(1, least(17, length($2))), n -> transform(array(INT(substring($2, n + 1, 1) >= '5'), 1),
up -> concat(STRING(BIGINT(left($2, n)) + up), 'e', STRING($3 + length($2) - n))))), cut -> DOUBLE(cut) = $1), 0))`,
		x, "substring_index("+long+", 'e', 1)", "INT(substring_index("+long+", 'e', -1))"))
}

// order brings the second value into the type of the first. If it does not fit there, it is
// further from zero than any value that does. A DOUBLE is brought over only where it is very near.
func (l *layers) order(a, b string, fine, other expr.Type) string {
	const sign = "CASE WHEN $1 > $2 THEN 1 WHEN $1 < $2 THEN -1 WHEN $1 = $2 THEN 0 END"
	zero := "0"
	if other == expr.Date {
		zero = "date_from_unix_date(0)"
	}
	exact := "coalesce(" + l.fill(sign, a, l.cast(b, other, fine)) + ", IF(" + a + " IS NULL, NULL, " + l.fill(sign, zero, b) + "))"
	if other != expr.Double {
		return exact
	}
	return l.fill("CASE WHEN $1 > $2 THEN 1 WHEN $1 < $2 THEN -1 ELSE $3 END", "DOUBLE("+a+")", b, exact)
}
