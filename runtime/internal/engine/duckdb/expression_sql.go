package duckdb

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

const (
	largestExact = "99999999999999999999999999999999999999"
	// safeInHugeInt lies between 10^38 and 2^127, far enough from both for a DOUBLE to tell.
	safeInHugeInt = "1.5e38"
	// parsedTime asks for a digit, since DuckDB reads words such as "epoch" as dates, whatever the format.
	parsedTime = "(CASE WHEN regexp_matches($1, '[0-9]') AND year(try_strptime($1, $2)) >= 1000 THEN try_strptime($1, $2) END)"
)

func checked(operator string) string {
	return "CASE WHEN abs($1::DOUBLE " + operator + " $2::DOUBLE) < " + safeInHugeInt +
		" THEN CASE WHEN abs($1 " + operator + " $2) <= " + largestExact + "::HUGEINT THEN $1 " + operator + " $2 END END"
}

var checkedOperators = map[expr.Op]string{expr.CheckedAdd: "+", expr.CheckedSubtract: "-", expr.CheckedMultiply: "*"}

// checkedOnConstants does not guard by a CASE, since DuckDB computes constants while it plans, in any branch. On rows TRY would be slow.
func checkedOnConstants(operator string) string {
	result := "TRY($1 " + operator + " $2)"
	return "CASE WHEN " + result + " BETWEEN -" + largestExact + "::HUGEINT AND " + largestExact + "::HUGEINT THEN " + result + " END"
}

// templates gives each operation's SQL. $1 is the first argument, $* all of them, and $T the result's type.
var templates = map[expr.Op]string{
	expr.Cast: "CAST($1 AS $T)", expr.Narrow: "TRY_CAST($1 AS $T)", expr.Widen: "CAST($1 AS DOUBLE)", expr.IsMissing: "($1 IS NULL)",
	expr.And: "($1 AND $2)", expr.Or: "($1 OR $2)", expr.Not: "(NOT $1)", expr.If: "CASE WHEN $1 THEN $2 ELSE $3 END",
	expr.Coalesce: "coalesce($*)", expr.Least: "least($*)", expr.Greatest: "greatest($*)",
	expr.Equal: "($1 = $2)", expr.NotEqual: "($1 <> $2)", expr.Less: "($1 < $2)", expr.LessOrEqual: "($1 <= $2)",
	expr.Greater: "($1 > $2)", expr.GreaterOrEqual: "($1 >= $2)",

	expr.Add: "($1 + $2)", expr.Subtract: "($1 - $2)", expr.Multiply: "($1 * $2)", expr.Negate: "(- $1)",
	expr.CheckedAdd: checked("+"), expr.CheckedSubtract: checked("-"), expr.CheckedMultiply: checked("*"),
	expr.Divide: "($1 / $2)", expr.Power: "pow($1, $2)",
	expr.Mod:    "CASE WHEN $2 <> 0 THEN CASE WHEN $1 % $2 <> 0 AND ($1 < 0) <> ($2 < 0) THEN $1 % $2 + $2 ELSE $1 % $2 END END",
	expr.Finite: "CASE WHEN isfinite($1) THEN $1 END",
	expr.Abs:    "abs($1)", expr.Ceil: "ceil($1)", expr.Floor: "floor($1)", expr.Round: "round($*)",
	expr.Sqrt: "sqrt($1)", expr.Ln: "ln($1)", expr.Log10: "log10($1)", expr.Exp: "exp($1)", expr.Cos: "cos($1)",
	expr.Special: specialFunction + "($*)",

	expr.Lower: "lower($1)", expr.Upper: "upper($1)", expr.Length: "length($1)::INTEGER",
	expr.Proper:    `array_to_string(list_transform(regexp_extract_all($1, '\pL[\pL\pM]*|\PL'), lambda run: upper(run[1]) || lower(run[2:])), '')`,
	expr.Substring: "substr($*)", expr.Trim: "trim($1, " + Quote(expr.Spaces) + ")", expr.Position: "instr($*)::INTEGER",
	expr.ReplaceText: "replace($*)", expr.Matches: "regexp_matches($*)", expr.ReplaceMatches: "regexp_replace($*, 'g')",
	expr.Extract:     "CASE WHEN regexp_matches($1, $2) THEN regexp_extract($1, $2, $3) END",
	expr.Normalize:   normalizeFunction + "($*)",
	expr.ToText:      "CAST($1 AS VARCHAR)",
	expr.ParseNumber: "CASE WHEN regexp_matches($1, " + Quote(expr.NumberPattern) + ") AND isfinite(TRY_CAST($1 AS DOUBLE)) THEN TRY_CAST($1 AS DOUBLE) END",
	expr.ParseExact:  "CASE WHEN regexp_matches($1, '^[+-]?[0-9]+$') THEN TRY_CAST($1 AS $T) END",
	expr.ParseDate:   parsedTime + "::DATE", expr.ParseTime: parsedTime,
	// DuckDB wants the seconds before an offset, knows no leap second, and would round a fraction up into the next day.
	expr.ParseInstant: `TRY_CAST(regexp_replace(regexp_replace(regexp_replace($1, '^(.{16})([Z+-])', '\1:00\2'), '^(.{17})60', '\159'), '\.[0-9]+', '') AS $T)`,
	expr.FormatDate:   "strftime($*)",
	expr.Year:         "year($1)::INTEGER", expr.Month: "month($1)::INTEGER", expr.Day: "day($1)::INTEGER", expr.Weekday: "dayofweek($1)::INTEGER",
	expr.Epoch: "epoch($1)", expr.TimeOfDay: "CASE WHEN isfinite($1) THEN epoch_ns($1::TIMESTAMP::TIME) END",
	expr.Ticks:   "CASE WHEN isfinite($1) THEN epoch_us($1) END",
	expr.AddDays: "CASE WHEN isfinite($1) THEN $1 + $2 END", expr.AddMonths: "CASE WHEN isfinite($1) THEN ($1 + to_months($2))::DATE END",
	expr.DaysBetween: "date_diff('day', $*)::INTEGER", expr.MonthsBetween: "date_sub('month', $*)::INTEGER",

	// $W is where a statistic's window goes.
	expr.CountRows: "count(*)$W", expr.Count: "count($1)$W", expr.CountDistinct: "count(DISTINCT $1)$W",
	expr.Sum: "CAST(sum($1)$W AS $T)", expr.Mean: "avg($1)$W", expr.Covariance: "covar_samp($*)$W",
	// stddev_samp would fail where its result is not finite. Equal values must give exactly 0, and
	// not the rounding error of merging the threads' means, since commands divide by it.
	expr.SD:  "(sqrt(covar_samp($1, $1)$W) * (min($1)$W < max($1)$W)::INTEGER)",
	expr.Min: "min($1)$W", expr.Max: "max($1)$W", expr.AtLeastOf: "arg_min_null($*)$W",
	expr.RowNumber: "row_number()$W", expr.Rank: "rank()$W", expr.RunningSum: "CAST(sum($1)$W AS $T)",
	expr.Shift: "lead($*)$W", expr.ShiftInTime: "first_value($1)$W",
	// any_value is the first that is not missing. IGNORE NULLS would search the whole gap for each of its rows.
	expr.FillDown: "any_value($1)$W", expr.FillUp: "any_value($1)$W",
}

// templateFor settles the operations whose SQL depends on their types or their constants.
func templateFor(e *expr.Expr) string {
	_, _, decimal := e.Type.Decimal()
	switch {
	case checkedOperators[e.Op] != "" && !e.ReadsRows():
		return checkedOnConstants(checkedOperators[e.Op])
	case e.Op == expr.Concat:
		return concatTemplate(1, len(e.Args))
	case e.Op == expr.NthLeast:
		return nthLeastTemplate(len(e.Args))
	case e.Op == expr.Cast:
		return castTemplate(e.Args[0].Type, e.Type)
	case e.Op == expr.Narrow && e.Args[0].Type == expr.Float:
		return "TRY_CAST(" + doubleTemplate(expr.Float) + " AS $T)"
	case e.Op == expr.FormatNumber:
		return numeralFunctions[e.Args[0].Type] + "($*)"
	case e.Op == expr.ToText:
		return textTemplate(e.Args[0].Type)
	case e.Op == expr.ToClock || e.Op == expr.ToInstant || e.Op == expr.ZonedText:
		return zoneFunctions[[2]expr.Type{e.Args[0].Type, e.Type}] + "($*)"
	case e.Op == expr.Order:
		return orderTemplate(e.Args[0].Type, e.Args[1].Type)
	case e.Op == expr.Round && e.Type == expr.Double && len(e.Args) == 2:
		return roundTemplate(e.Args[1].Bounds().Low.Int64())
	case e.Op == expr.TimeOfDay && e.Args[0].Type.Nanoseconds():
		return "CASE WHEN isfinite($1::TIMESTAMP_NS) THEN (epoch_ns($1) % 86400000000000 + 86400000000000) % 86400000000000 END"
	case e.Op == expr.Ticks && e.Args[0].Type.Nanoseconds():
		return "CASE WHEN isfinite($1) THEN epoch_ns($1) END"
	case (e.Op == expr.ParseDate || e.Op == expr.ParseTime) && strings.Contains(fmt.Sprint(e.Args[1].Value), "%j"):
		// DuckDB takes day 366 of a common year for the first of the next.
		return "CASE WHEN dayofyear(" + parsedTime + ") > 1 OR try_strptime(replace($1, '366', '365'), $2)::DATE + 1 IS DISTINCT FROM " + parsedTime + "::DATE THEN " + templates[e.Op] + " END"
	case e.Op == expr.FromTicks:
		return fromTicksTemplate(e.Type)
	case e.Op.Rolls():
		return rollingTemplate(e)
	case e.Op == expr.ParseExact && !e.Type.Integral():
		return "CASE WHEN regexp_matches($1, " + Quote(expr.NumberPattern) + ") THEN TRY_CAST($1 AS $T) END"
	case e.Op == expr.Sum && e.Type == expr.Double:
		// A plain sum of many values is wrong in digits that a table shows.
		return "fsum($1)$W"
	case e.Op == expr.Mean && e.Args[0].Type == expr.Double:
		return "(fsum($1)$W / count($1)$W)"
	case (e.Op == expr.Sum || e.Op == expr.RunningSum) && e.Args[0].SumCanOverflow():
		return longSumTemplate(e.Args[0].Type)
	case e.Op == expr.Uniform:
		return uniformTemplate(fmt.Sprint(e.Args[0].Value))
	case e.Op == expr.Quantile:
		return quantileTemplate(e)
	case e.Op == expr.Shift && e.Args[1].Bounds().Low.Sign() < 0:
		return "lag($1, - $2)$W"
	case decimal:
		return "CAST(" + templates[e.Op] + " AS $T)"
	}
	return templates[e.Op]
}

// roundTemplate compares a DOUBLE with the one nearest to the half above it, which is the one that prints as that half.
func roundTemplate(digits int64) string {
	// Only whole powers of ten are exact, so negative digits divide where positive ones multiply.
	there, back := fmt.Sprintf(" * 1e%d", digits), fmt.Sprintf(" / 1e%d", digits)
	if digits < 0 {
		there, back = fmt.Sprintf(" / 1e%d", -digits), fmt.Sprintf(" * 1e%d", -digits)
	}
	below := "floor(abs($1)" + there + ")"
	return "CASE WHEN " + below + " >= 4503599627370496 OR " + below + back + " = abs($1) THEN $1 ELSE sign($1) * (" +
		below + " + (abs($1) >= (" + below + " + 0.5)" + back + ")::INTEGER)" + back + " END"
}

func nthLeastTemplate(args int) string {
	var values []string
	for position := 2; position <= args; position++ {
		values = append(values, "$"+strconv.Itoa(position))
	}
	return "list_sort([" + strings.Join(values, ", ") + "], 'ASC', 'NULLS LAST')[$1]"
}

// concatTemplate joins halves, since a chain would be as deep as it is long.
func concatTemplate(first, last int) string {
	if first == last {
		return "$" + strconv.Itoa(first)
	}
	middle := (first + last) / 2
	return "(" + concatTemplate(first, middle) + " || " + concatTemplate(middle+1, last) + ")"
}

var placeholder = regexp.MustCompile(`\$([0-9]+|[*TW])`)

// scalarSQL writes an expression. Its window, if it has one, is given as SQL.
func scalarSQL(e *expr.Expr, window string) string {
	switch e.Op {
	case expr.Ref:
		return string(e.Field)
	case expr.Const:
		return constantSQL(e)
	}
	template := templateFor(e)
	args := make([]string, len(e.Args))
	var parameters, values []string
	for i, arg := range e.Args {
		args[i] = scalarSQL(arg, "")
		// An argument that is used twice is passed to a lambda, or else nesting would double the work at each level.
		if len(arg.Args) > 0 && !strings.Contains(template, "$W") && len(e.Args) < 10 && strings.Count(template, "$"+strconv.Itoa(i+1)) > 1 {
			parameter := "v" + strconv.Itoa(i+1)
			parameters, values, args[i] = append(parameters, parameter), append(values, args[i]), parameter
		}
	}
	body := placeholder.ReplaceAllStringFunc(template, func(name string) string {
		switch name {
		case "$*":
			return strings.Join(args, ", ")
		case "$T":
			return typeSQL(e.Type)
		case "$W":
			return window
		}
		position, _ := strconv.Atoi(name[1:])
		return args[position-1]
	})
	if parameters == nil {
		return body
	}
	return "invoke(lambda " + strings.Join(parameters, ", ") + ": " + body + ", " + strings.Join(values, ", ") + ")"
}

func constantSQL(e *expr.Expr) string {
	var literal string
	switch value := e.Value.(type) {
	case nil:
		literal = "NULL"
	case string:
		literal = Quote(value)
	case float64:
		literal = Quote(strconv.FormatFloat(value, 'g', -1, 64))
	default:
		literal = fmt.Sprint(value)
	}
	switch {
	case e.Value == nil:
	case e.Type == expr.Date:
		literal = "DATE '1970-01-01' + (" + literal + ")"
	case e.Type == expr.Timestamp:
		literal = "make_timestamp(" + literal + ")"
	case e.Type == expr.TimestampTZ:
		literal = "tabdat_instant(make_timestamp(" + literal + "), 'UTC', 0)"
	}
	return "CAST(" + literal + " AS " + typeSQL(e.Type) + ")"
}

func scalarsSQL(exprs []*expr.Expr) []string {
	written := make([]string, len(exprs))
	for i, e := range exprs {
		written[i] = scalarSQL(e, "")
	}
	return written
}
