package charts

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// fitting traces the least-squares polynomial of each panel and group, at the means of any controls.
type fitting struct {
	degree int
	// stated has a note give each line's equation.
	stated bool
	// ends, unless nil, take the place of the rows' own.
	ends []typedPlace
}

// curvePoints is as many as make a curve look smooth.
const curvePoints = 101

// halfSpan is the unit in which a variable's distances from its mean are summed, so that their powers neither overflow nor vanish.
func halfSpan(e extent) float64 {
	if e.low == e.high {
		return 1
	}
	return e.high/2 - e.low/2
}

// products sums the weighted products of each pair of 1, the powers of x, the controls and y, in each cell and by any further keys.
// All are measured from their cell's means.
func (p *plot) products(ctx context.Context, o *overlay, rows plan.Relation, degree int, further []*expr.Expr) ([]cell, []*mat.SymDense, error) {
	centred := func(value *expr.Expr, mean int, unit func(measured) float64) *expr.Expr {
		moved := expr.Apply(expr.Subtract, expr.Double, value, p.ofCell(o, func(cell int) float64 { return p.cells[cell].means[mean] }))
		return product(moved, p.ofCell(o, func(cell int) float64 { return 1 / unit(p.cells[cell]) }))
	}
	x, y := p.places()
	values := []*expr.Expr{centred(x, 0, func(m measured) float64 { return halfSpan(m.x) })}
	for i, control := range p.controls {
		values = append(values, centred(placeOf(control), 2+i, func(measured) float64 { return 1 }))
	}
	rows, columns := rows.Compute(plan.Unnamed(append(values, centred(y, 1, func(m measured) float64 { return halfSpan(m.y) }))...)...)
	terms := columns.Refs()
	for power := 1; power < degree; power++ {
		terms = slices.Insert(terms, power, product(terms[power-1], terms[0]))
	}
	statistics := []*expr.Expr{totalOf(p.rows.Weight)}
	for i, a := range terms {
		statistics = append(statistics, sumOf(a, p.rows.Weight))
		for _, b := range terms[:i+1] {
			statistics = append(statistics, sumOf(product(a, b), p.rows.Weight))
		}
	}
	cells, err := o.cells(ctx, rows, o.split(), further, statistics...)
	sums := make([]*mat.SymDense, len(cells))
	for at, c := range cells {
		sums[at] = mat.NewSymDense(len(terms)+1, nil)
		for i, next := 0, len(further); i <= len(terms); i++ {
			for j := 0; j <= i; j, next = j+1, next+1 {
				sums[at].SetSym(i, j, number(c.values[next]))
			}
		}
	}
	return cells, sums, err
}

// regress gives the coefficients of the last term on the others, or nil if those do not vary apart from one another.
func regress(sums *mat.SymDense) []float64 {
	const worstCondition = 1e11
	last := sums.SymmetricDim() - 1
	sizes, unit, right := make([]float64, last), mat.NewSymDense(last, nil), mat.NewVecDense(last, nil)
	for i := range last {
		sizes[i] = math.Sqrt(sums.At(i, i))
		right.SetVec(i, sums.At(i, last)/sizes[i])
		for j := 0; j <= i; j++ {
			unit.SetSym(i, j, sums.At(i, j)/sizes[i]/sizes[j])
		}
	}
	var factor mat.Cholesky
	if math.IsNaN(mat.Sum(unit)+mat.Sum(right)) || !factor.Factorize(unit) || factor.Cond() > worstCondition || factor.SolveVecTo(right, right) != nil {
		return nil
	}
	for i := range sizes {
		sizes[i] = right.AtVec(i) / sizes[i]
	}
	return sizes
}

func (f fitting) trace(ctx context.Context, o *overlay, p *plot) (err error) {
	asked := extent{math.NaN(), math.NaN()}
	if f.ends != nil {
		if asked, err = extentOn(ctx, o.Call, o.figure.X, f.ends); err != nil {
			return err
		}
	}
	if p.layerPerCell(); p.cells == nil {
		return nil
	}
	cells, sums, err := p.products(ctx, o, p.kept, f.degree, nil)
	for i, c := range cells {
		at := p.cellAt(c.at)
		m, t := p.cells[at], &p.traces[at]
		name, coefficients := o.of("Fit", m.panel, m.group), regress(sums[i])
		if p.conditionText != "" {
			name += " where " + p.conditionText
		}
		switch {
		case m.x.low == m.x.high:
			o.notef("%s: none, since %s does not vary.", name, p.x[0].Name)
		case math.IsNaN(m.means[0] + m.means[1] + mat.Sum(sums[i])):
			o.notef("%s: none, since the values are too large to add up.", name)
		case coefficients == nil && p.controls != nil:
			o.notef("%s: none, since %s and the controls do not vary apart.", name, p.x[0].Name)
		case coefficients == nil:
			o.notef("%s: none, since %s has too few values.", name, p.x[0].Name)
		default:
			curve := polynomial{m, coefficients[:f.degree+1]}
			f.sample(o, t, curve, asked.or(m.across))
			if f.stated {
				o.notef("%s: %s.", name, curve.state(o, p))
			}
		}
	}
	return err
}

// sample takes two points of a line that is straight in the picture, and many of any other.
func (f fitting) sample(o *overlay, t *trace, curve polynomial, across extent) {
	count := 2
	if f.degree > 1 || o.figure.X.Log || o.figure.Y.Log {
		count = curvePoints
	}
	if t.Curve = true; !across.empty() {
		for _, x := range across.spaced(o.figure.X, count) {
			t.extend(x, curve.at(x))
		}
	}
}

// polynomial has the coefficients of the powers of x, in the units in which a cell's products were summed.
type polynomial struct {
	measured
	coefficients []float64
}

func (c polynomial) at(x float64) float64 {
	value, u := 0.0, (x-c.means[0])/halfSpan(c.x)
	for _, coefficient := range slices.Backward(c.coefficients) {
		value = value*u + coefficient
	}
	return c.means[1] + value*halfSpan(c.y)
}

func (c polynomial) state(o *overlay, p *plot) string {
	if x, y := readingOf(o.figure.X), readingOf(o.figure.Y); x.scale.Temporal() || y.scale.Temporal() {
		// Nobody could read an intercept in 1970 and a slope by the second.
		point := func(at float64) string { return y.brief(c.at(at)) + " at " + x.brief(at) }
		return "from " + point(c.x.low) + " to " + point(c.x.high)
	}
	term := func(coefficient float64, power string) string {
		sign := "+"
		if coefficient < 0 {
			sign = "-"
		}
		return fmt.Sprintf(" %s %s × %s%s", sign, brief(math.Abs(coefficient)), p.x[0].Name, power)
	}
	perUnit := halfSpan(c.y) / halfSpan(c.x)
	slope, rest := c.coefficients[1]*perUnit, ""
	if len(c.coefficients) > 2 {
		bend := c.coefficients[2] * perUnit / halfSpan(c.x)
		slope, rest = slope-2*bend*c.means[0], term(bend, "²")
	}
	return p.ys[0].Name + " = " + brief(c.at(0)) + term(slope, "") + rest
}
