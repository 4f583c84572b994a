package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"
)

// Means estimates means, totals or proportions, in each cell of some variables or in all the rows.
// The Spec's Terms name the estimates: for each Measure, for each of its levels, for each cell.
type Means struct {
	Spec
	Measures []Measure
	// Totals asks for those, in the place of means or proportions.
	Totals bool
	// Over has a cell for each combination of its levels, the last changing fastest. The estimates of an empty cell are omitted.
	Over []Measure
}

// Measure is a quantity or, if it has Levels, a categorical variable, of which proportions are estimated.
type Measure struct {
	Grouping
	Levels int
}

// MeansSummary is the Details of a Means fit.
type MeansSummary struct {
	// Alone names the estimates that have no standard error, since all of their cell's rows are of one unit.
	Alone []string
	cells []cell
}

// Fit implements Model. With W a cell's total weight, a row's score is w(x − mean)/W, or w·x for a total.
// The conventional variances are Stata's: s²/n for a mean, n·s² for a total and p(1 − p)/n for a proportion, within each cell.
func (m Means) Fit(ctx context.Context, data Source) (*Fit, error) {
	return m.fitOver(ctx, data.rows())
}

func (m Means) fitOver(ctx context.Context, rows frame) (*Fit, error) {
	sums, err := m.total(ctx, rows)
	if err != nil {
		return nil, err
	}
	size, cells, all := len(m.Terms), len(sums.cells), mergeCells(sums.cells)
	f := &Fit{
		Terms: m.Terms, Equations: []Equation{{To: size}}, Coefficients: make([]float64, size), Omitted: make([]bool, size),
		Rows: m.Weight.observations(all.rows, all.weight.sum), Level: UsualLevel, LogLikelihood: math.NaN(), Parameters: size,
		basis: mat.NewDense(size, size, nil),
	}
	if f.DF = float64(f.Rows - 1); f.Rows < 2 && m.Design == nil {
		return nil, tooFewRows(f.Rows, 1)
	}
	centres, place := make([]float64, size), 0
	for _, measure := range m.Measures {
		for first := place; place < first+max(measure.Levels, 1)*cells; place++ {
			if f.Omitted[place] = sums.cells[place%cells].rows == 0; f.Omitted[place] {
				continue
			}
			if centres[place] = m.estimate(f, sums, measure, first, place); !finite(squared(f.Coefficients[place])) {
				return nil, notFinite(Term{Name: measure.Name})
			}
		}
	}
	if rows.reduces() {
		err = m.reduceVariance(ctx, f, rows.reducer, sums, centres)
	} else {
		err = m.setVariance(ctx, f, rows.source, centres)
	}
	if err != nil {
		return nil, err
	}
	if m.Design != nil {
		f.DF, f.Survey = float64(m.Design.DF()), &SurveySummary{Covered: all.weight.sum}
	}
	summary := MeansSummary{cells: sums.cells}
	for place, term := range m.Terms {
		if !finite(f.inner.At(place, place)) {
			return nil, notFinite(term)
		}
		if !f.Omitted[place] && sums.cells[place%cells].isAlone() && (!m.Totals || !m.sandwiched()) {
			summary.Alone = append(summary.Alone, term.Name)
			f.basis.Set(place, place, math.NaN())
		}
	}
	f.Overall, f.Details = newTest(math.NaN(), 0, f.DF), summary
	return f, nil
}

// estimate sets one coefficient, of a measure whose places start at first, and its derivatives by the totals of the scores.
// It gives what is taken from each value to make a score.
func (m Means) estimate(f *Fit, sums *cellSums, measure Measure, first, place int) (centre float64) {
	cells := len(sums.cells)
	own, c := sums.places[place], sums.cells[place%cells]
	weight, n := c.weight.sum, float64(m.Weight.observations(c.rows, c.weight.sum))
	mean, scale := own.sum/weight, 1/weight
	switch {
	case m.Totals && m.sandwiched():
		f.Coefficients[place] = own.sum
		f.basis.Set(place, place, 1)
		return 0
	case measure.Levels > 0:
		if !m.sandwiched() {
			scale *= math.Sqrt(weight / n)
		}
		// Scores of indicators less their means would have a value for every level.
		for level := range measure.Levels {
			f.basis.Set(place, first+level*cells+place%cells, -mean*scale)
		}
		f.Coefficients[place] = mean
		f.basis.Set(place, place, (1-mean)*scale)
		return 0
	case !m.sandwiched():
		scale = 1 / math.Sqrt(weight*max(n-1, 1))
	}
	// Rounding would otherwise give a constant a variance.
	mean = min(max(mean, own.least), own.most)
	if f.Coefficients[place] = mean; m.Totals {
		f.Coefficients[place], scale = own.sum, scale*weight
	}
	f.basis.Set(place, place, scale)
	return mean
}

// AllEqual tests that the coefficients are all the same, as the means of groups may be.
func (f *Fit) AllEqual() Test {
	var constraints []Combination
	estimated := f.slopes()
	for _, term := range estimated[1:] {
		difference := f.Zero(term)
		difference.Weights[estimated[0]] = -1
		constraints = append(constraints, difference)
	}
	return f.wald(constraints)
}
