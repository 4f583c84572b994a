package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Residuals holds each row's outcome less its first prediction, and that prediction. Copies is nil but under frequency weights.
type Residuals struct{ Values, Fitted, Copies []float64 }

// MostResiduals bounds the rows of Residuals.
const MostResiduals = MaxHeldValues / 4

// Residuals reads the rows of a fit that was told that Spec.
func (f *Fit) Residuals(ctx context.Context, data Source, spec Spec) (Residuals, error) {
	predict, terms := f.predictor(f.Predictions[0].Formula), []Term{spec.Outcome, {Name: "the prediction"}}
	if spec.Weight.is(Frequency) {
		terms = append(terms, spec.Weight.Term)
	}
	columns, err := holdColumns(ctx, frame{source: data, terms: terms, adjust: func(b *block) {
		copy(b.columns[1], predict(b, 1))
		floats.Sub(b.columns[0], b.columns[1])
	}})
	if err != nil {
		return Residuals{}, err
	}
	return Residuals{columns[0], columns[1], append(columns, nil)[2]}, nil
}

// Summary describes some values.
type Summary struct{ Count, Mean, SD, Min, Median, Max float64 }

// Summary takes the median of an even count as midway between its two values.
func (r Residuals) Summary() Summary {
	s, kinks := Summary{Min: floats.Min(r.Values), Max: floats.Max(r.Values)}, make([]kink, len(r.Values))
	for i, value := range r.Values {
		if kinks[i] = (kink{at: value, weight: 1}); r.Copies != nil {
			kinks[i].weight = r.Copies[i]
		}
		s.Count += kinks[i].weight
	}
	lower, _ := passKinks(kinks, math.Ceil(s.Count/2))
	upper, _ := passKinks(kinks, math.Floor(s.Count/2)+1)
	s.Mean, s.SD = stat.MeanStdDev(r.Values, r.Copies)
	s.Median = (lower.at + upper.at) / 2
	return s
}

// CountFit tests a model of counts against the one that fits every row, by Pearson's Σ(y − μ)²/Var(y) and, unless zeros are inflated, by the deviance.
func (f *Fit) CountFit(ctx context.Context, data Rows, spec Spec) ([]NamedTest, error) {
	alpha, excess := 0.0, f.predictor(Constant(0))
	inflation, inflated := f.Details.(Inflation)
	if dispersion, dispersed := f.Details.(Overdispersion); dispersed {
		alpha = dispersion.Alpha
	} else if inflated {
		alpha, excess = inflation.Alpha, f.predictor(f.Alternatives[0].Formula)
	}
	rows := data.rows()
	if f.Absorbed != nil {
		// The effects are not stated as formulas.
		rows.reducer = nil
	}
	totals, err := sumStated(ctx, rows.with([]Term{spec.Outcome, spec.weightTerm()}, nil), f.statedCountFit(spec, alpha, inflated), func(totals []float64, b *block) {
		xb := b.scratch(1)
		f.index(xb, b, 0)
		for i, chance := range excess(b, 2) {
			y, weight, mean := b.columns[0][i], b.columns[1][i], math.Exp(xb[i])
			beyond := y - mean
			if alpha > 0 {
				beyond = (y + 1/alpha) * math.Log1p(alpha*(y-mean)/(1+alpha*mean))
			}
			totals[0] += weight * squared(y-(1-chance)*mean) / ((1 - chance) * mean * (1 + mean*(chance+alpha)))
			totals[1] += weight * 2 * (timesLog(y, y/mean) - beyond)
			totals[2] += weight
		}
	})
	if err != nil {
		return nil, err
	}
	floats.Scale(float64(f.Rows)/totals[2], totals)
	df := f.Rows - f.Parameters
	if last := f.Terms[len(f.Terms)-1]; last.Ancillary {
		df++
	}
	if inflated {
		return []NamedTest{chi2Test("Pearson chi2", totals[0], df)}, nil
	}
	return []NamedTest{chi2Test("Deviance", totals[1], df), chi2Test("Pearson chi2", totals[0], df)}, nil
}

// Cell is the observations and the mean outcome in some rows.
type Cell struct {
	Count int
	Mean  float64
}

// CellMeans splits the rows by two terms that are 0 or 1.
func CellMeans(ctx context.Context, data Rows, spec Spec, first, second Term) (cells [2][2]Cell, err error) {
	totals, err := sumStated(ctx, data.rows().with([]Term{first, second, spec.Outcome, spec.weightTerm()}, nil), statedCellMeans(spec, first, second), func(totals []float64, b *block) {
		for i, weight := range b.columns[3] {
			floats.Add(totals[3*int(2*b.columns[0][i]+b.columns[1][i]):][:3], []float64{1, weight, weight * b.columns[2][i]})
		}
	})
	for n := 0; err == nil && n < 4; n++ {
		cells[n/2][n%2] = Cell{spec.Weight.observations(int(totals[3*n]), totals[3*n+1]), totals[3*n+2] / totals[3*n+1]}
	}
	return cells, err
}
