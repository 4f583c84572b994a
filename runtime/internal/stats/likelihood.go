package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Family is the distribution of a likelihood model's outcome.
type Family int

// The families. The first two take an outcome of 0 or 1, and the others one that is not negative.
const (
	Logit Family = iota
	Probit
	Poisson
	NegativeBinomial
)

// Likelihood is a model fitted by maximum likelihood.
type Likelihood struct {
	Spec
	Family Family
}

// LikelihoodSummary describes a Likelihood fit.
type LikelihoodSummary struct {
	// Null is the log likelihood with only a constant, and PseudoR2 is 1 − ln L / Null
	// (McFadden 1974). Both are NaN for a model with no constant.
	Null, PseudoR2 float64
	// Ratio says that Overall is the likelihood-ratio test, rather than Wald's.
	Ratio bool
	// Fractional says that a count model's outcome is not always a whole number.
	Fractional bool
	// Alpha is the negative binomial's dispersion. Where the data are not overdispersed it is 0,
	// with no standard error, and the fit is Poisson's.
	Alpha *Estimate
	// NoDispersion is the likelihood-ratio test of α = 0. That lies on a boundary, so p is half
	// the chi-squared tail (Self and Liang 1987). It is nil unless variances are conventional.
	NoDispersion *Test
}

// likelihoodSearch holds what the fits behind one Likelihood model share.
type likelihoodSearch struct {
	*firstPass
	objective objective
	// constantOnly is xb in the model that has only a constant.
	constantOnly float64
}

// Fit implements Model. The variance is the inverse of the observed information, or the sandwich
// times N/(N − 1), or with G clusters times G/(G − 1) (Cameron and Trivedi 2005, 5.5 and 24.5).
func (m Likelihood) Fit(ctx context.Context, data Source) (*Fit, error) {
	search, link, err := m.prepare(ctx, data)
	if err != nil {
		return nil, err
	}
	start := make([]float64, search.objective.span.rank())
	if !m.NoConstant {
		start[0] = search.constantOnly * search.objective.span.diagonal(0)
	}
	top, err := search.objective.maximizeFrom(ctx, start)
	if err != nil {
		return nil, err
	}
	summary := &LikelihoodSummary{Null: m.null(search), Ratio: !m.NoConstant && !m.sandwiched(), Fractional: search.fractional}
	if m.Family == NegativeBinomial {
		if top, err = m.fitDispersion(ctx, search, top, summary); err != nil {
			return nil, err
		}
	}
	o := search.objective
	k := o.span.rank()
	f := newFit(m.regressors(), o.span, o.span.solve(top.parameters[:k]), o.rows)
	covariance, err := m.covariance(ctx, o, top, f)
	if err != nil {
		return nil, err
	}
	f.inner = covariance.SliceSym(0, k).(*mat.SymDense)
	if o.dispersed() {
		alpha := newEstimate(top.parameters[k], math.Sqrt(covariance.At(k, k)), f.DF).Exp()
		alpha.Statistic, alpha.P = math.NaN(), math.NaN()
		summary.Alpha = &alpha
	}
	if summary.Alpha != nil {
		f.Parameters++
	}
	f.Link, f.Likelihood, f.LogLikelihood = link, summary, top.value-search.logFactorials
	if summary.Ratio {
		f.Overall = newTest(max(2*(top.value-summary.Null), 0), k-1, f.DF)
	} else {
		f.Overall = f.allZero(f.slopes())
	}
	summary.Null -= search.logFactorials
	summary.PseudoR2 = 1 - f.LogLikelihood/summary.Null
	return f, nil
}

func (m Likelihood) prepare(ctx context.Context, data Source) (*likelihoodSearch, Link, error) {
	terms := append(m.regressors(), m.Outcome)
	s, sample, err := makeFirstPass(ctx, frame{source: data, terms: terms})
	if err != nil {
		return nil, 0, err
	}
	design := newSpan(s.triangle.columns, s.triangle.noise(terms), interval(0, len(terms)-1))
	rows := s.triangle.rows
	if rows <= design.rank() {
		return nil, 0, tooFewRows(rows, len(terms)-1)
	}
	if err := m.checkOutcome(s); err != nil {
		return nil, 0, err
	}
	if design.rank() == 0 {
		return nil, 0, problem(NotIdentified, "the model has no term that is not zero in every row")
	}
	if s.halvings == 0 {
		data, sample = sample, nil
	}
	mean := s.total / float64(rows)
	search := &likelihoodSearch{firstPass: s, objective: objective{
		frame: frame{source: data, terms: append(pick(terms, design.kept), m.Outcome)},
		span:  design, rows: rows, sample: sample, typicalWeight: mean * (1 - mean),
	}}
	switch m.Family {
	case Logit:
		search.objective.kernel, search.constantOnly = logitKernel, math.Log(mean/(1-mean))
		return search, Logistic, nil
	case Probit:
		search.objective.kernel, search.constantOnly = probitKernel, distuv.UnitNormal.Quantile(mean)
		return search, Normal, nil
	}
	search.objective.kernel, search.constantOnly, search.objective.typicalWeight = poissonKernel, math.Log(mean), mean
	return search, Log, nil
}

func (m Likelihood) binary() bool { return m.Family == Logit || m.Family == Probit }

func (m Likelihood) checkOutcome(s *firstPass) error {
	switch {
	case m.binary() && (s.least < 0 || s.most > 1 || s.fractional):
		return problem(BadOutcome, "%s must be 0 or 1, or true or false, but it has other values, from %g to %g", m.Outcome.Name, s.least, s.most)
	case s.least < 0:
		return problem(BadOutcome, "%s must be a count, but it is as low as %g", m.Outcome.Name, s.least)
	case s.least == s.most:
		return problem(BadOutcome, "%s does not vary: it is %g in every row", m.Outcome.Name, s.least)
	}
	return nil
}

// null gives the kernel's log likelihood where every row's mean is the outcome's.
func (m Likelihood) null(search *likelihoodSearch) float64 {
	n := float64(search.objective.rows)
	switch {
	case m.NoConstant:
		return math.NaN()
	case m.binary():
		return search.total*math.Log(search.total/n) + (n-search.total)*math.Log1p(-search.total/n)
	}
	return search.total * (search.constantOnly - 1)
}

func (m Likelihood) covariance(ctx context.Context, o objective, top *point, f *Fit) (*mat.SymDense, error) {
	var factor mat.Cholesky
	var bread mat.SymDense
	if !factor.Factorize(top.information) {
		return nil, noConvergence()
	}
	// The only error is a warning of poor conditioning, which comes from ln α having another scale.
	_ = factor.InverseTo(&bread)
	if !m.sandwiched() {
		return &bread, nil
	}
	middle, clusters, err := meat(ctx, o.frame, m.Cluster, len(top.parameters), o.scores(top.parameters))
	if err != nil {
		return nil, err
	}
	f.Clusters = clusters
	n := float64(o.rows)
	if clusters > 0 {
		n = float64(clusters)
	}
	middle.ScaleSym(n/(n-1), middle)
	return sandwich(&bread, middle), nil
}
