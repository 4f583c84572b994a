package stats

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// statedRow is what a row's log likelihood is a formula of. All but y are independent parts.
// Where the ancillary parameters are cuts, it has just two: those below and above the row's level.
type statedRow struct {
	y             *Formula
	xb, ancillary []*Formula
}

// argument is a linear prediction or an ancillary parameter: a combination of some columns, whose coefficients are
// the working parameters from the first on.
type argument struct {
	value   *Formula
	columns []*Formula
	first   int
}

// statedObjective is an objective at some parameters, as formulas.
type statedObjective struct {
	statedRow
	arguments []argument
	// working has the derivative of each working parameter by each of the objective's.
	working *mat.Dense
}

func (o objective) stateAt(parameters []float64) statedObjective {
	columns := o.frame.formulas()
	s, count := statedObjective{statedRow: statedRow{y: columns[len(columns)-1]}}, len(o.ancillary)
	for _, e := range o.equations {
		count += o.designs[e.design].span.rank()
	}
	s.working = mat.NewDense(count, len(parameters), nil)
	add := func(first int, columns []*Formula, offset *Formula) *Formula {
		coefficients := make([]float64, len(columns))
		for j := range coefficients {
			coefficients[j] = mat.Dot(s.working.RowView(first+j), mat.NewVecDense(len(parameters), parameters))
		}
		value := Apply(independent, combination(columns, coefficients).plus(offset))
		s.arguments = append(s.arguments, argument{value, columns, first})
		return value
	}
	first, offset := 0, o.offset.formula()
	for i, e := range o.equations {
		d := o.designs[e.design]
		basis := d.orthonormal(columns)
		for j := range basis.formulas {
			copy(s.working.RawRowView(first + j)[o.firstOf(i):], basis.matrix.RawRowView(j)[d.centred:])
		}
		s.xb = append(s.xb, add(first, basis.formulas, offset))
		first, offset = first+len(basis.formulas), Constant(0)
	}
	var lower, upper []*Formula
	for j := range o.ancillary {
		if s.working.Set(first+j, o.coefficients()+j, 1); o.cuts {
			lower, upper = append(lower, s.y.is(float64(j+1))), append(upper, s.y.is(float64(j)))
		} else {
			s.ancillary = append(s.ancillary, add(first+j, []*Formula{Constant(1)}, Constant(0)))
		}
	}
	if o.cuts {
		s.ancillary = []*Formula{add(first, lower, Constant(0)), add(first, upper, Constant(0))}
	}
	return s
}

// orthonormal takes all of a frame's columns, in which the design has only its kept terms.
func (d design) orthonormal(columns []*Formula) statedColumns {
	byTerm := make([]*Formula, len(d.terms))
	for i, j := range d.span.kept {
		byTerm[j] = columns[d.first+i]
	}
	return d.span.orthonormal(byTerm)
}

// scores gives the derivatives of a row's log likelihood by the working parameters.
func (s statedObjective) scores(value *Formula) []*Formula {
	count, _ := s.working.Dims()
	scores := slices.Repeat([]*Formula{Constant(0)}, count)
	for _, a := range s.arguments {
		for j, score := range timesEach(a.columns, derivativeBy(a.value)(value)) {
			scores[a.first+j] = scores[a.first+j].plus(score)
		}
	}
	return scores
}

// askInformation applies the chain rule to the second derivatives by each pair of arguments.
func (s statedObjective) askInformation(q *request, value, weight *Formula) *mat.SymDense {
	count, _ := s.working.Dims()
	information := mat.NewSymDense(count, nil)
	for n, a := range s.arguments {
		score := derivativeBy(a.value)(value)
		for m, b := range s.arguments[:n+1] {
			curvature := weight.times(derivativeBy(b.value)(score).negated())
			for i, x := range a.columns {
				for j, y := range b.columns {
					// The two cuts of a row are never one parameter, so no pair of arguments adds to the diagonal twice.
					if m < n || j <= i {
						q.product(information, a.first+i, b.first+j, curvature, x, y)
					}
				}
			}
		}
	}
	return information
}

// reducedAt is at through a Reducer. A leverage would take each row's orthonormal columns, so it has only their bound.
func (o objective) reducedAt(ctx context.Context, parameters []float64) (*point, error) {
	s, p := o.stateAt(parameters), &point{parameters: parameters, rows: o.rows, leverage: 1}
	value, weight := o.row(s.statedRow), o.relativeWeight()
	var q request
	q.sum(&p.value, weight.times(value))
	scores := s.scores(value)
	gradient := make([]float64, len(scores))
	for j, score := range scores {
		q.sum(&gradient[j], weight.times(score))
	}
	information := s.askInformation(&q, value, weight)
	if err := q.run(ctx, o.frame.reducer); err != nil {
		return nil, err
	}
	p.gradient, p.information = inColumns(s.working, gradient), sandwich(s.working.T(), information)
	return p, nil
}

// inColumns gives v′M.
func inColumns(m *mat.Dense, v []float64) []float64 {
	var product mat.VecDense
	product.MulVec(m.T(), mat.NewVecDense(len(v), v))
	return product.RawVector().Data
}

func (o objective) relativeWeight() *Formula {
	if o.weight == nil {
		return Constant(1)
	}
	return o.weight.formula().scaled(1 / o.meanWeight)
}

func (o objective) statedScores(parameters []float64) func() statedColumns {
	return func() statedColumns {
		s := o.stateAt(parameters)
		s.working.Scale(1/o.meanWeight, s.working)
		return statedColumns{s.scores(o.row(s.statedRow)), s.working}
	}
}

// weightedTotals is totals for sums that are also stated as formulas, which are yet to be weighted.
func (o objective) weightedTotals(ctx context.Context, parameters []float64, count int, stated func(statedRow) []*Formula, add func(*derivatives, []float64)) ([]float64, error) {
	if !o.frame.reduces() {
		return o.totals(ctx, parameters, count, add)
	}
	return sumEach(ctx, o.frame.reducer, timesEach(stated(o.stateAt(parameters).statedRow), o.relativeWeight()))
}

// columnTotals sums each of a design's orthonormal columns.
func (o objective) columnTotals(ctx context.Context, parameters []float64, d design) ([]float64, error) {
	if o.frame.reduces() {
		basis := d.orthonormal(o.frame.formulas())
		totals, err := sumEach(ctx, o.frame.reducer, basis.formulas)
		return inColumns(basis.matrix, totals), err
	}
	return o.totals(ctx, parameters, d.width(), func(rows *derivatives, totals []float64) {
		for j := range totals {
			totals[j] += floats.Sum(rows.block.columns[d.first+j])
		}
	})
}
