package stats

import (
	"context"
	"slices"
)

// Spatial is the model y = ρWy + xb + u, u = λWu + e (Anselin 1988). It is fitted by maximum likelihood or, if Robust,
// by generalized spatial two-stage least squares. It has neither weights nor clusters, and holds its rows.
type Spatial struct {
	Spec
	// W has a row for each of the Source's.
	W *Neighbours
	// Lag and Error say whether the model has ρ and λ.
	Lag, Error bool
}

// MostPlaces bounds the rows of a spatial model or test with so many terms.
func MostPlaces(terms int) int { return min(MaxHeldValues/(8*terms+24), 5_000_000) }

// places are the rows of a Spatial model.
type places struct {
	Spatial
	terms []Term
	span  *span
	// x has the terms that the span kept, orthonormalized.
	x [][]float64
	y []float64
}

func (m Spatial) hold(ctx context.Context, data Source) (*places, error) {
	p := &places{Spatial: m, terms: m.regressors()}
	columns, err := holdColumns(ctx, frame{source: data, terms: append(m.regressors(), m.Outcome)})
	if err != nil {
		return nil, err
	}
	if p.span, err = spanOver(ctx, columns, p.terms); err != nil {
		return nil, err
	}
	p.x, p.y = pick(columns, p.span.kept), columns[len(p.terms)]
	switch whole, err := spanOver(ctx, columns, append(m.regressors(), m.Outcome)); {
	case err != nil:
		return nil, err
	case p.span.rank() == 0:
		return nil, noTerms()
	case len(p.y) <= p.span.rank()+3:
		return nil, tooFewRows(len(p.y), p.span.rank()+3)
	case whole.rank() == p.span.rank():
		return nil, exactFit(m.Outcome.Name)
	case m.W.Links() == 0:
		return nil, problem(NotIdentified, "no place has a neighbour among these rows")
	}
	return p, p.span.orthonormalizeAll(ctx, p.x)
}

// Fit implements Model.
func (m Spatial) Fit(ctx context.Context, data Source) (*Fit, error) {
	p, err := m.hold(ctx, data)
	if err != nil {
		return nil, err
	}
	fit := p.fitByLikelihood
	if m.Robust {
		fit = p.fitByMoments
	}
	f, err := fit(ctx)
	if err == nil {
		f.Overall = f.allZero(f.slopes())
	}
	return f, err
}

// newFit takes the coefficients of the orthonormal terms, and then ρ and λ if the model has them. Those are the columns of its basis.
func (p *places) newFit(parameters []float64) *Fit {
	f := newFit(slices.Clone(p.terms), p.span, p.span.solve(parameters[:len(p.x)]), len(p.y))
	if p.Lag {
		f.addParameter(f.testedTerm("rho"), parameters[len(p.x)])
	}
	if p.Error {
		f.addParameter(f.testedTerm("lambda"), parameters[len(parameters)-1])
	}
	return f
}
