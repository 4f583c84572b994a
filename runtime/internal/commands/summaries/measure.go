package summaries

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// measure makes the statistics of one variable, as expressions that reduce a group to a row.
// With a frequency weight, each is what it would be if every row were repeated that many times.
// With the other kinds, it is that with the weights scaled to average 1 among the group's values;
// only the sum under a sampling weight, which estimates a population's total, keeps their scale.
type measure struct {
	x, weight *expr.Expr
	kind      syntax.WeightKind
	// groups are the keys of the aggregation, which statistics of two passes must know.
	groups []*expr.Expr
}

func plus(a, b *expr.Expr) *expr.Expr  { return expr.Arithmetic(expr.Add, a, b) }
func minus(a, b *expr.Expr) *expr.Expr { return expr.Arithmetic(expr.Subtract, a, b) }
func times(a, b *expr.Expr) *expr.Expr { return expr.Arithmetic(expr.Multiply, a, b) }
func over(a, b *expr.Expr) *expr.Expr  { return expr.Arithmetic(expr.Divide, a, b) }

func power(base *expr.Expr, exponent float64) *expr.Expr {
	return expr.Arithmetic(expr.Power, base, expr.Real(exponent))
}

func covariance(a, b *expr.Expr) *expr.Expr {
	return expr.Apply(expr.Finite, expr.Double, expr.Apply(expr.Covariance, expr.Double, a, b))
}

func (m measure) of(x *expr.Expr) measure {
	m.x = x
	return m
}

func (m measure) real() *expr.Expr { return m.x.Number().CastTo(expr.Double) }

// presentWeight is the weight in the rows where the variable has a value.
func (m measure) presentWeight() *expr.Expr { return m.weight.Only(m.x.Present()) }

// weighted is the variable times the weight. Unlike the language's own product it lets an
// infinity through, so that the total is missing and not a total of the other rows.
func (m measure) weighted() *expr.Expr {
	return expr.Apply(expr.Multiply, expr.Double, m.real(), m.weight.CastTo(expr.Double))
}

// count is the number of observations, which only a frequency weight makes differ from that of the values.
func (m measure) count() *expr.Expr {
	if m.kind != syntax.FrequencyWeight {
		return expr.Statistic(expr.Count, m.x)
	}
	return m.totalWeight()
}

// totalWeight is Σw over the rows where the variable has a value.
func (m measure) totalWeight() *expr.Expr {
	if m.weight == nil {
		return expr.Statistic(expr.Count, m.x)
	}
	total := expr.Statistic(expr.Sum, m.presentWeight())
	count, _ := expr.Choose(total.Missing(), expr.Int(0), total)
	return count
}

func (m measure) sum() *expr.Expr {
	if m.weight == nil {
		return expr.Statistic(expr.Sum, m.x)
	}
	if m.kind == syntax.AnalyticWeight {
		return times(m.mean(), m.count())
	}
	if exact := times(m.x.Number(), m.weight); !exact.Type.Floating() && exact.Suffers(expr.Overflow) == nil {
		return expr.Statistic(expr.Sum, exact)
	}
	return expr.Statistic(expr.Sum, m.weighted())
}

func (m measure) mean() *expr.Expr {
	if m.weight == nil {
		return expr.Statistic(expr.Mean, m.x)
	}
	return over(expr.Statistic(expr.Sum, m.weighted()), m.totalWeight())
}

// products is Σw(x − m)(y − m′) about the weighted means, for a y that has values in the same rows as x. It uses
// (n − 1)(cov(wx, y) − m cov(w, y)), which takes one pass and loses half as many digits as Σwxy − mm′Σw does.
// Both variables must be expr.RelativeInProducts.
func (m measure) products(y *expr.Expr) *expr.Expr {
	return times(minus(expr.Statistic(expr.Count, m.x), expr.Int(1)),
		minus(covariance(m.weighted(), y), times(m.mean(), covariance(m.weight.CastTo(expr.Double), y))))
}

// squares is the products of the variable with itself. It is exactly 0 for a constant, and never less.
func (m measure) squares() *expr.Expr {
	squares := m.products(m.real())
	squares, _ = expr.Choose(expr.Any(expr.Relate(expr.Equal, m.min(), m.max()), expr.Relate(expr.Less, squares, expr.Real(0))), expr.Real(0), squares)
	return squares
}

// variance under a weight is n/(n − 1) · Σw(x − m)²/Σw, where n is the count.
func (m measure) variance() *expr.Expr {
	if m.weight == nil {
		return power(m.sd(), 2)
	}
	m.x = expr.RelativeInProducts(m.x)
	squares, count := m.squares(), m.count().CastTo(expr.Double)
	if m.kind != syntax.FrequencyWeight {
		squares = times(over(squares, m.totalWeight()), count)
	}
	return over(squares, minus(count, expr.Real(1))).Only(expr.Relate(expr.Greater, count, expr.Real(1)))
}

func (m measure) sd() *expr.Expr {
	if m.weight == nil {
		return expr.Statistic(expr.SD, m.x)
	}
	return expr.Apply(expr.Sqrt, expr.Double, m.variance())
}

func (m measure) min() *expr.Expr { return expr.Statistic(expr.Min, m.x.Number()) }
func (m measure) max() *expr.Expr { return expr.Statistic(expr.Max, m.x.Number()) }

func (m measure) percentile(percent int) *expr.Expr {
	return expr.Percentile(m.x, m.weight, percent, m.groups)
}

// standardMoment is m_k / m_2^(k/2) of the central moments: skewness for 3 and kurtosis for 4.
func (m measure) standardMoment(k int) *expr.Expr {
	m.x = expr.Relative(m.x)
	within := expr.Over{Partition: m.groups}
	centre := expr.Windowed(expr.Mean, m.x, within)
	if m.weight != nil {
		centre = over(expr.Windowed(expr.Sum, m.weighted(), within), expr.Windowed(expr.Sum, m.presentWeight(), within))
	}
	deviation := expr.Apply(expr.Subtract, expr.Double, m.real(), centre)
	moment := func(k int) *expr.Expr {
		product := deviation
		for range k - 1 {
			product = expr.Apply(expr.Multiply, expr.Double, product, deviation)
		}
		return m.of(product).mean()
	}
	return over(moment(k), power(moment(2), float64(k)/2)).Only(expr.Relate(expr.Less, m.min(), m.max()))
}

// inFirstRow gives the value, missing or not, in the first row of the group, or in its last.
func (m measure) inFirstRow(fromEnd bool) *expr.Expr {
	position := expr.RowID(expr.Over{})
	if fromEnd {
		position = position.Negated()
	}
	return expr.ValueAtLeast(m.x, position)
}
