package spark

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/philox"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

func declined(what string) error { return &engine.Declined{What: what} }

// decline notes the first reason for which a plan cannot run, and gives SQL that stands in the meantime.
func (t *translation) decline(format string, args ...any) string {
	if t.err == nil {
		t.err = declined(fmt.Sprintf(format, args...))
	}
	return "NULL"
}

// templates gives the SQL of each operation that is the same for all its types. $1 is the first argument and $* all of them.
var templates = map[expr.Op]string{
	expr.Widen: "CAST($1 AS DOUBLE)", expr.IsMissing: "($1 IS NULL)",
	expr.And: "($1 AND $2)", expr.Or: "($1 OR $2)", expr.Not: "(NOT $1)", expr.If: "IF($*)",
	expr.Coalesce: "coalesce($*)", expr.Least: "least($*, NULL)", expr.Greatest: "greatest($*, NULL)",
	expr.Equal: "($1 = $2)", expr.NotEqual: "($1 <> $2)", expr.Less: "($1 < $2)", expr.LessOrEqual: "($1 <= $2)",
	expr.Greater: "($1 > $2)", expr.GreaterOrEqual: "($1 >= $2)",

	expr.Add: "($1 + $2)", expr.Subtract: "($1 - $2)", expr.Multiply: "($1 * $2)", expr.Negate: "(- $1)", expr.Abs: "abs($1)",
	expr.CheckedAdd: "($1 + $2)", expr.CheckedSubtract: "($1 - $2)", expr.CheckedMultiply: "($1 * $2)",
	// Spark's quotient by zero is missing.
	expr.Divide: "coalesce($1 / $2, $1 * pow($2, -1D))",
	// Java's power of 1 is not always 1.
	expr.Power:  "IF($1 = 1D AND $2 IS NOT NULL OR $1 = -1D AND abs($2) = DOUBLE('Infinity'), 1D, pow($1, $2))",
	expr.Mod:    "IF($1 % $2 <> 0 AND ($1 < 0) <> ($2 < 0), $1 % $2 + $2, $1 % $2)",
	expr.Finite: "IF(abs($1) < DOUBLE('Infinity'), $1, NULL)",
	expr.Sqrt:   "sqrt($1)", expr.Ln: "ln($1)", expr.Log10: "log10($1)", expr.Exp: "exp($1)", expr.Cos: "cos($1)",

	expr.Concat: "concat($*)", expr.Length: "length($1)", expr.Position: "instr($*)", expr.ReplaceText: "replace($*)",
	expr.Substring: "substring($1, INT(IF($2 > 2147483647, 2147483647, $2)), INT(IF($3 > 2147483647, 2147483647, $3)))",
	expr.Trim:      "btrim($1, " + textSQL(expr.Spaces) + ")",
}

var placeholder = regexp.MustCompile(`\$([0-9]|\*)`)

// fill puts arguments into a template, and names those that it uses twice.
func (l *layers) fill(template string, args ...string) string {
	args = append([]string(nil), args...)
	for i := range min(len(args), 9) {
		if strings.Count(template, "$"+strconv.Itoa(i+1)) > 1 {
			args[i] = l.let(args[i])
		}
	}
	return placeholder.ReplaceAllStringFunc(template, func(name string) string {
		if name == "$*" {
			return strings.Join(args, ", ")
		}
		return args[name[1]-'1']
	})
}

// scalar writes an expression, whose value has the type in which Spark holds that of the expression.
func (l *layers) scalar(e *expr.Expr) string {
	switch {
	case e.Op == expr.Ref:
		return string(e.Field)
	case e.Op == expr.Const:
		return l.constant(e)
	case isStatistic(e):
		return asType(l.statistic(e), e.Type)
	case e.Op == expr.Finite && e.Args[0].Op == expr.Divide:
		return l.fill(templates[e.Op], l.fill("($1 / $2)", l.scalars(e.Args[0].Args)...))
	}
	return asType(l.operation(e, l.scalars(e.Args)), e.Type)
}

func (l *layers) scalars(exprs []*expr.Expr) []string {
	written := make([]string, len(exprs))
	for i, e := range exprs {
		written[i] = l.scalar(e)
	}
	return written
}

// asType is needed where Spark has rules of its own for the type of a result.
func asType(sql string, t expr.Type) string {
	if t.Domain() != expr.Numeric || t == expr.Double {
		return sql
	}
	return "CAST(" + sql + " AS " + typeSQL(t) + ")"
}

func (l *layers) operation(e *expr.Expr, args []string) string {
	for _, family := range []func(*expr.Expr, []string) string{l.conversion, l.numberOperation, l.textOperation, l.timeOperation} {
		if sql := family(e, args); sql != "" {
			return sql
		}
	}
	switch e.Op {
	case expr.Special:
		return l.decline("compute the function %v exactly", e.Args[0].Value)
	case expr.FormatNumber:
		return l.decline("write a number in a format exactly")
	}
	if templates[e.Op] == "" {
		return l.decline("compute %s exactly", e.Op)
	}
	return l.fill(templates[e.Op], args...)
}

func isDecimalThere(t expr.Type) bool { return strings.HasPrefix(typeSQL(t), "DECIMAL") }

func (l *layers) numberOperation(e *expr.Expr, args []string) string {
	digits := int64(0)
	if e.Op == expr.Round && len(args) == 2 {
		digits = e.Args[1].Bounds().Low.Int64()
	}
	switch isReal := e.Type.Floating(); {
	case e.Op == expr.NthLeast:
		return l.fill("get(array_sort(array("+strings.Join(args[1:], ", ")+")), INT(IF($1 > 2147483647, 2147483647, $1)) - 1)", args[0])
	// Spark's own round a decimal to 34 digits.
	case e.Op == expr.Negate && isDecimalThere(e.Type):
		return "(0 - " + args[0] + ")"
	case e.Op == expr.Abs && isDecimalThere(e.Type):
		return l.fill("IF($1 < 0, 0 - $1, $1)", args...)
	case e.Op == expr.Uniform:
		return l.uniform(philox.Named(fmt.Sprint(e.Args[0].Value)), args[1])
	// Spark's own floor and ceiling of a DOUBLE are BIGINTs.
	case e.Op == expr.Floor && isReal:
		return l.fill("(rint($1) - IF(rint($1) > $1, 1D, 0D))", args...)
	case e.Op == expr.Ceil && isReal:
		return l.fill("(rint($1) + IF(rint($1) < $1, 1D, 0D))", args...)
	case e.Op == expr.Floor || e.Op == expr.Ceil:
		return string(e.Op) + "(" + args[0] + ")"
	case e.Op == expr.Round && isReal && len(args) == 1:
		return l.fill("IF(abs($1 - rint($1)) = 0.5D, $1 + signum($1) * 0.5D, rint($1))", args...)
	case e.Op == expr.Round && isReal:
		return l.roundReal(args[0], digits)
	case e.Op == expr.Round:
		return fmt.Sprintf("round(%s, %d)", args[0], digits)
	}
	return ""
}

// roundReal compares a DOUBLE with the one nearest to the half above it, which is the one that prints as that half.
func (l *layers) roundReal(x string, digits int64) string {
	// Only whole powers of ten are exact, so negative digits divide where positive ones multiply.
	there, back := fmt.Sprintf(" * 1e%dD", digits), fmt.Sprintf(" / 1e%dD", digits)
	if digits < 0 {
		there, back = fmt.Sprintf(" / 1e%dD", -digits), fmt.Sprintf(" * 1e%dD", -digits)
	}
	x = l.let(x)
	below := "DOUBLE(floor(abs(" + x + ")" + there + "))"
	return l.fill("IF(isnan($1) OR $2 >= 4503599627370496D OR $2"+back+" = abs($1), $1, signum($1) * ($2 + IF(abs($1) >= ($2 + 0.5D)"+back+", 1D, 0D))"+back+")", x, below)
}

// uniform writes philox.Stream.Uniform of a row's number. A BIGINT wraps around as its unsigned state does.
func (l *layers) uniform(stream philox.Stream, row string) string {
	state, key := "("+row+" ^ "+wholeSQL(int64(stream.Mask))+")", stream.Key
	for range philox.Rounds {
		state = l.fill(fmt.Sprintf("((shiftrightunsigned($1, 32) * %dL) ^ shiftleft($1 ^ %dL, 32))", int64(philox.Multiplier), key), state)
		key += philox.KeyStep
	}
	return "((DOUBLE(shiftrightunsigned(" + state + ", 12)) + 0.5D) / 4503599627370496D)"
}

// textSQL writes a text as its bytes, so that nothing in it can be taken for SQL.
func textSQL(text string) string { return fmt.Sprintf("STRING(X'%X')", text) }

func wholeSQL(n int64) string { return "(" + strconv.FormatInt(n, 10) + "L)" }

func realSQL(x float64) string {
	if math.IsNaN(x) || math.IsInf(x, 0) || x == 0 && math.Signbit(x) {
		return fmt.Sprintf("DOUBLE('%v')", x)
	}
	return "(" + strconv.FormatFloat(x, 'e', -1, 64) + "D)"
}

var plainDigits = regexp.MustCompile(`^[+-]?[0-9]*\.?[0-9]*$`)

func (l *layers) constant(e *expr.Expr) string {
	as := typeSQL(e.Type)
	switch value := e.Value.(type) {
	case nil:
		if as == "" {
			return "NULL"
		}
		return "CAST(NULL AS " + as + ")"
	case bool:
		return strconv.FormatBool(value)
	case float64:
		return asType(realSQL(value), e.Type)
	case int64:
		if e.Type == expr.Date {
			return fmt.Sprintf("date_from_unix_date(%d)", value)
		}
		return "CAST(" + wholeSQL(value) + " AS " + as + ")"
	case string:
		if e.Type == expr.Varchar {
			return textSQL(value)
		} else if e.Type.Domain() == expr.Numeric && plainDigits.MatchString(value) {
			return "CAST('" + value + "' AS " + as + ")"
		} else if ticks, isTime := ticksOfText(value, e.Type); isTime {
			return wholeSQL(ticks)
		}
	}
	return l.decline("hold a constant of type %s", e.Type)
}
