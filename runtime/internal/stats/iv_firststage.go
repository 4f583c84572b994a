package stats

import (
	"context"
	"slices"
)

// FirstStage says how well the instruments predict one endogenous term.
type FirstStage struct {
	Name           string
	R2, AdjustedR2 float64
	// PartialR2 is net of the exogenous terms. SheaR2 is net of the other endogenous ones too (Shea 1997).
	PartialR2, SheaR2 float64
	// Excluded tests that the instruments' coefficients are all zero, with the model's kind of variance.
	Excluded Test
}

func (m TwoStage) firstStage(ctx context.Context, r regression, endogenous int) (FirstStage, error) {
	exogenous := m.constants() + len(m.Terms)
	r.width, r.outcome = exogenous+len(m.Instruments), endogenous
	f, err := r.fit(ctx, m.Spec)
	if err != nil {
		return FirstStage{}, err
	}
	excluded := slices.DeleteFunc(f.slopes(), func(j int) bool { return j < exogenous })
	return FirstStage{
		Name: r.frame.terms[endogenous].Name, R2: f.Squares.R2, AdjustedR2: f.Squares.AdjustedR2,
		PartialR2: 1 - r.solve(interval(0, r.width)).residual/r.solve(interval(0, exogenous)).residual,
		Excluded:  f.allZero(excluded),
	}, nil
}
