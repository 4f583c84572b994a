package stats

import (
	"context"

	"gonum.org/v1/gonum/mat"
)

// reducedMeat is meat in one pass or, with two variables of clusters, in three. No cluster's totals come here.
func (s Spec) reducedMeat(ctx context.Context, m moments) (*mat.SymDense, []int, error) {
	scores := m.stated()
	sum := mat.NewSymDense(len(scores.formulas), nil)
	var counts []int
	for i, way := range s.ways() {
		products, count, err := s.unitProducts(ctx, m.frame.reducer, way, scores.formulas)
		if err != nil {
			return nil, nil, err
		}
		if counts, err = s.withClusters(counts, i, count); err != nil {
			return nil, nil, err
		}
		products.ScaleSym(way.sign*m.factor(count), products)
		sum.AddSym(sum, products)
	}
	return sandwich(scores.matrix.T(), sum), counts, nil
}

// unitProducts gives Σuu′, where u is a unit's weighted total of some scores. It counts the units, unless they are the rows.
func (s Spec) unitProducts(ctx context.Context, r Reducer, way unitWay, scores []*Formula) (*mat.SymDense, int, error) {
	var q request
	weight := s.Weight.formula()
	if way.second == nil {
		// The W copies of a row add W·ss′, and not W²·ss′.
		if !s.Weight.is(Frequency) {
			weight = weight.squared()
		}
		products := q.products(weight, scores)
		return products, 0, q.run(ctx, r)
	}
	totals, count := make([]*Formula, len(scores)), 0.0
	for j := range totals {
		totals[j] = variableOf(j)
	}
	q.sum(&count, Constant(1))
	products := q.products(Constant(1), totals)
	err := q.runAcross(ctx, r, way.variables(), timesEach(scores, weight))
	return products, int(count), err
}

func (w unitWay) variables() []int {
	if w.first == nil {
		return []int{w.second.Variable}
	}
	return []int{w.first.Variable, w.second.Variable}
}

// statedScores is scores as formulas.
func (r *regression) statedScores(s solution) func() statedColumns {
	return func() statedColumns {
		columns := r.frame.formulas()
		return s.orthonormal(columns).times(columns[r.outcome].minus(combination(pick(columns, s.kept), s.coefficients)))
	}
}

// statedMoments gives the orthonormal instruments times the residuals.
func (s *stages) statedMoments(coefficients []float64) statedColumns {
	columns := s.r.frame.formulas()
	fitted := combination(pick(columns, pick(s.regressors, s.second.kept)), coefficients)
	return s.instruments.orthonormal(columns).times(columns[s.r.outcome].minus(fitted))
}

// moments has the scores in both of their forms.
func (s *stages) moments(over *span, combinations [][]float64, coefficients []float64, factor func(int) float64) moments {
	return moments{frame: s.r.frame, scores: s.scores(over, combinations, coefficients), factor: factor, stated: func() statedColumns {
		scores, combined := s.statedMoments(coefficients), mat.NewDense(s.instruments.rank(), over.rank(), nil)
		for i, j := range over.kept {
			combined.SetCol(i, combinations[j])
		}
		var matrix mat.Dense
		matrix.Product(scores.matrix, combined, over.inverse())
		return statedColumns{scores.formulas, &matrix}
	}}
}
