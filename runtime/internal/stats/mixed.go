package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Mixed is a linear model with a normal random intercept for each group: y = xb + u + e (Laird and Ware 1982).
// Any weights are frequencies. Its groups must be nested in the clusters, of which a sandwich needs one variable.
type Mixed struct {
	Spec
	Group Grouping
	// Restricted maximizes the likelihood of the residuals alone (Patterson and Thompson 1971).
	Restricted bool
}

// MixedSummary is the Details of a Mixed fit.
type MixedSummary struct {
	Groups, Smallest, Largest int
	// Correlation is that of two rows of one group, var(u)/(var(u) + var(e)).
	Correlation float64
	// NoEffects is the likelihood-ratio test of var(u) = 0. It is nil unless variances are conventional.
	NoEffects *Test
}

// Fit implements Model. It makes two passes, and a third for a sandwich; the search itself reads no rows.
func (m Mixed) Fit(ctx context.Context, data Source) (*Fit, error) {
	w, err := Linear{Spec: m.Spec, Absorb: []Grouping{m.Group}}.within(ctx, frame{source: data})
	if err != nil {
		return nil, err
	}
	if len(m.Clusters) > 0 && !w.equations.nested(0) {
		return nil, problem(NotIdentified, "each %s must lie in one cluster, but some have several values of %s", m.Group.Name, m.Clusters[0].Name)
	}
	p, err := m.newProfile(ctx, newUnits(w))
	if err != nil {
		return nil, err
	}
	pooled, top, err := p.search(ctx)
	if err != nil {
		return nil, err
	}
	f, err := m.report(p, top)
	if err != nil {
		return nil, err
	}
	summary := MixedSummary{Groups: len(p.sizes), Smallest: int(floats.Min(p.sizes)), Largest: int(floats.Max(p.sizes)), Correlation: top.ratio / (1 + top.ratio)}
	if m.sandwiched() {
		rows := frame{source: w.frame.source, terms: pick(w.frame.terms, p.kept)}
		if err := m.sandwich(ctx, f, moments{frame: rows, scores: m.scores(p, top), bread: f.inner, factor: likelihoodFactor(f.Rows)}); err != nil {
			return nil, err
		}
	} else {
		summary.NoEffects = new(boundaryTest(pooled.deviance - top.deviance))
	}
	f.Details, f.Overall = summary, f.allZero(f.slopes())
	return f, nil
}

// report gives the coefficients the variance (X′Σ⁻¹X)⁻¹, and the two variances the inverse of their observed information.
// Its coordinates for those are ln var(e) less its best value at each ratio, and the ratio, which are uncorrelated.
func (m Mixed) report(p *profile, top *profiled) (*Fit, error) {
	k, residual := top.span.rank(), top.squares/p.df
	placed := *top.span
	placed.kept = nil
	for _, j := range p.kept[:k] {
		placed.kept = append(placed.kept, j-(1-m.constants()))
	}
	f := newFit(m.regressors(), &placed, top.coefficients, p.observations)
	first := len(f.Terms)
	for _, name := range []string{m.Group.Name, "residual"} {
		f.Terms, f.Omitted = append(f.Terms, f.ancillaryTerm("var("+name+")", Positive)), append(f.Omitted, false)
	}
	f.Coefficients, f.Parameters = append(f.Coefficients, top.ratio*residual, residual), k+2
	f.LogLikelihood, f.Likelihood = -top.deviance/2, &LikelihoodSummary{Null: math.NaN(), PseudoR2: math.NaN()}

	// On the boundary the ratio has no variance, and so no coordinate.
	width := k + 1
	if top.ratio > 0 {
		width++
	}
	f.basis, f.inner = f.basis.Grow(2, width-k).(*mat.Dense), scaledIdentity(width, residual)
	f.basis.Set(first, k, top.ratio*residual)
	f.basis.Set(first+1, k, residual)
	f.inner.SetSym(k, k, 2/p.df)
	if top.ratio > 0 {
		curvature := p.curvature(top)
		if !(curvature > 0) {
			return nil, problem(NotIdentified, "the likelihood is flat in the variance between the groups of %s", m.Group.Name)
		}
		f.basis.Set(first, k+1, residual*(1+top.ratio*top.drift))
		f.basis.Set(first+1, k+1, residual*top.drift)
		f.inner.SetSym(k+1, k+1, 2/curvature)
	}
	return f, nil
}

// scores add up, over a group's rows, to the derivatives of its unrestricted log likelihood in report's coordinates.
// Rows that have lost 1 − 1/√(1 + nθ) of their group's means are uncorrelated (Fuller and Battese 1973).
func (m Mixed) scores(p *profile, top *profiled) scorer {
	k, residual, e := top.span.rank(), top.squares/p.df, p.equations
	return func(b *block) [][]float64 {
		errors, byResidual, byRatio, weights := b.scratch(0), b.scratch(1), b.scratch(2), b.scratch(3)
		means := make([]float64, k+1)
		for i, code := range b.variables[m.Group.Variable] {
			size, sums := e.sums[0].weights[int(code)], e.sums[0].of(int(code))
			precision := size / (1 + size*top.ratio)
			for at, j := range p.kept {
				means[at] = e.origin[j] + sums[j]/size
				b.columns[at][i] -= (1 - math.Sqrt(precision/size)) * means[at]
			}
			gap := means[k] - floats.Dot(means[:k], top.coefficients)
			byRatio[i] = (squared(precision*gap)/residual - precision) / (2 * size)
		}
		scores := b.columns[:k:k]
		combine(errors, scores, top.coefficients)
		floats.SubTo(errors, b.columns[k], errors)
		for i, value := range errors {
			byResidual[i] = (value*value/residual - 1) / 2
		}
		floats.AddScaled(byRatio, top.drift, byResidual)
		floats.Scale(1/residual, errors)
		top.span.orthonormalize(scores)
		for _, column := range scores {
			floats.Mul(column, errors)
		}
		if scores = append(scores, byResidual); top.ratio > 0 {
			scores = append(scores, byRatio)
		}
		m.Weight.evaluate(weights, b.variables)
		for _, column := range scores {
			floats.Mul(column, weights)
		}
		return scores
	}
}
