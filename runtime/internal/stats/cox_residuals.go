package stats

import (
	"context"

	"gonum.org/v1/gonum/floats"
)

// setSandwich uses the score residuals (Lin and Wei 1989; for Efron's method, Therneau and Grambsch 2000).
// A row's is w·(x − x̄) if it fails, less r·Σ(x − x̄)·dH over the sets that it is in, where H is the baseline hazard.
// f.inner must be the bread.
func (p *partial) setSandwich(ctx context.Context, f *Fit, parameters []float64) error {
	if _, err := p.overSets(ctx, parameters); err != nil {
		return err
	}
	k, centres := len(parameters), p.scoreCentres()
	scores := func(b *block) [][]float64 {
		s := p.atRisk(b, parameters)
		expected := p.expected(s, b.scratch(subjectColumns))
		for j, column := range s.x {
			for i, set := range s.sets {
				own, observed := centres[int(set)*centreKinds*k+j:], s.failed[i]*s.weights[i]
				column[i] = observed*(column[i]-own[2*k]) - expected[i]*column[i] + s.risks[i]*own[int(s.failed[i])*k]
			}
		}
		return s.x
	}
	return p.sandwich(ctx, f, moments{frame: p.frame, scores: scores, bread: f.inner, factor: likelihoodFactor(f.Rows)})
}

const centreKinds = 3

// scoreCentres gives three vectors for each set: Σx̄·dH for those who outlast it, the same for those who fail in it, and its x̄.
func (p *partial) scoreCentres() []float64 {
	k := p.span.rank()
	centres := make([]float64, p.sets.count()*centreKinds*k)
	for set := range p.sets.count() {
		if !p.sets.isReal(set) {
			continue
		}
		all, failing := p.totalsOf(set)
		own, earlier, factor, d := centres[set*centreKinds*k:], centres[(set-1)*centreKinds*k:], p.rescale(set), p.denominators(set)
		for j := range k {
			own[j] = factor*earlier[j] + d.squared[0]*all[1+j] - d.squared[1]*failing[1+j]
			own[k+j] = own[j] - d.squared[1]*all[1+j] + d.squared[2]*failing[1+j]
		}
		p.mean(own[2*k:][:k], set, d)
	}
	return centres
}

// mean writes a set's x̄, the mean of x by risk. Under Efron's method it is the average over the failures' denominators.
func (p *partial) mean(out []float64, set int, d denominators) {
	all, failing := p.totalsOf(set)
	floats.ScaleTo(out, d.inverse[0]/p.failing[set], all[1:])
	floats.AddScaled(out, -d.inverse[1]/p.failing[set], failing[1:])
}
