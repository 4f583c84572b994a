package spark

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

var groupStatistics = []expr.Op{
	expr.CountRows, expr.Count, expr.CountDistinct, expr.Sum, expr.Mean, expr.SD, expr.Covariance, expr.Min, expr.Max, expr.Quantile, expr.AtLeastOf,
}

func isStatistic(e *expr.Expr) bool { return e.Over != nil || slices.Contains(groupStatistics, e.Op) }

// reduction is a step that takes statistics, between the layers of their arguments and those of what is made of them.
type reduction struct {
	below, above *layers
	columns      []string
	nameOf       map[string]string
	// sketches are the columns that have quantiles, each of which is sketched.
	sketches []string
	sketched map[string]*sketch
}

func (t *translation) reduction() *reduction {
	return &reduction{below: t.layers(), above: t.layers(), nameOf: map[string]string{}, sketched: map[string]*sketch{}}
}

// column has one of Spark's own statistics computed, and names it.
func (r *reduction) column(call string) string {
	if r.nameOf[call] == "" {
		r.nameOf[call] = r.below.newName()
		r.columns = append(r.columns, named(call, r.nameOf[call]))
	}
	return r.nameOf[call]
}

// statistic writes one of ours from those of Spark, each of which is followed by the window, if there is one.
func (r *reduction) statistic(op expr.Op, of []*expr.Expr, window string) string {
	args := r.below.scalars(of)
	for i := range args {
		args[i] = r.below.let(args[i])
	}
	take := func(template string) string { return r.column(r.below.fill(template, args...) + window) }
	switch op {
	case expr.CountRows:
		return take("count(1)")
	case expr.Count, expr.Min, expr.Max:
		return take(string(op) + "($1)")
	case expr.CountDistinct:
		return take("count(DISTINCT $1)")
	case expr.Sum:
		return r.sum(of[0], take)
	case expr.Mean:
		return "(DOUBLE(" + r.sum(of[0], take) + ") / " + take("count($1)") + ")"
	case expr.SD:
		// Equal values must give exactly 0, and not the rounding error of merging the tasks' means, since commands divide by it.
		return "(" + take("stddev_samp($1)") + " * IF(" + take("min($1)") + " < " + take("max($1)") + ", 1D, 0D))"
	case expr.Covariance:
		return take("covar_samp($*)")
	case expr.AtLeastOf:
		return take("min_by($*)")
	}
	return r.below.decline("compute %s exactly", op)
}

func (r *reduction) sum(x *expr.Expr, take func(string) string) string {
	switch {
	case x.Type.Floating():
		// A plain sum of many values is wrong in digits that a table shows. Their first 24 bits add up exactly, or nearly, and the rest is small.
		return "(" + take("sum(IF(abs($1) < 1e38D, DOUBLE(FLOAT($1)), $1))") + " + " + take("sum(IF(abs($1) < 1e38D, $1 - DOUBLE(FLOAT($1)), 0D))") + ")"
	case !isDecimalThere(x.Type):
		return wholeSum(x.Bounds(), take)
	case x.SumCanOverflow():
		return r.longSum(x.Type, take)
	}
	_, scale, _ := x.Type.Decimal()
	return take(fmt.Sprintf("sum(CAST($1 AS DECIMAL(38,%d)))", scale))
}

// wholeSum adds a number's bits in parts, whose BIGINT totals cannot wrap around. Decimals would be several times as slow.
func wholeSum(bounds *expr.Range, take func(string) string) string {
	const bitsInPart = 22
	length := max(bounds.High.BitLen(), new(big.Int).Not(bounds.Low).BitLen())
	var totals []string
	for shift := 0; shift == 0 || shift < length; shift += bitsInPart {
		part := fmt.Sprintf("shiftright(BIGINT($1), %d)", shift)
		if shift+bitsInPart < length {
			part += fmt.Sprintf(" & %dL", 1<<bitsInPart-1)
		}
		totals = append(totals, fmt.Sprintf("CAST(%s AS %s) * %dL", take("sum("+part+")"), widest, int64(1)<<shift))
	}
	return "(" + strings.Join(totals, " + ") + ")"
}

// longSum is missing only if the whole sum passes 38 digits. Spark's is so as soon as a part of it does.
func (r *reduction) longSum(t expr.Type, take func(string) string) string {
	const lowDigits = 20
	_, scale, _ := t.Decimal()
	as := typeSQL(expr.DecimalType(expr.MaxDigits, scale))
	unit := fmt.Sprintf("CAST('1e%d' AS %s)", lowDigits-scale, as)
	low := take("sum(CAST(CAST($1 AS " + as + ") % " + unit + " AS " + as + "))")
	high := take("sum(CAST(CAST($1 AS "+as+") div "+unit+" AS "+widest+"))") + " + " + low + " div " + unit
	// One unit goes over to the low part, which may have the other sign.
	return r.above.fill("(($1 - INT(signum($1))) * "+unit+" + ($2 % "+unit+" + INT(signum($1)) * "+unit+"))", high, low)
}
