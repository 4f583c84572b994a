package stats

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Likelihood is a model fitted by maximum likelihood.
type Likelihood struct {
	Spec
	Family Family
	// Others holds the terms of any equations that do not share the Spec's. Each gets an intercept.
	Others [][]Term
	// Seen, when set, is 1 in the rows that have the outcome and the Spec's terms, and 0 in the others, where those count as 0.
	Seen *Term
}

// LikelihoodSummary describes a Likelihood fit.
type LikelihoodSummary struct {
	// Null is the log likelihood with only constants, and PseudoR2 is 1 − ln L / Null
	// (McFadden 1974). Both are NaN where there is no such model to compare with.
	Null, PseudoR2 float64
	// Ratio says that Overall is the likelihood-ratio test, rather than Wald's.
	Ratio bool
	// Fractional says that an outcome that should count something is not always a whole number.
	Fractional bool
}

// likelihoodSearch is a Likelihood on the way to its maximum.
type likelihoodSearch struct {
	model     Likelihood
	outcome   *outcome
	objective objective
	top       *point
	// meanOffset is taken from the first equation's starting value.
	meanOffset float64
	// null is the kernel's maximum with only constants, or NaN.
	null float64
	// scale turns the objective, whose weights average 1, into the log likelihood.
	scale float64
}

// Fit implements Model. The variance is the inverse of the observed information, or a sandwich with that bread.
func (m Likelihood) Fit(ctx context.Context, data Source) (*Fit, error) {
	return m.fitOver(ctx, frame{source: data})
}

func (m Likelihood) fitOver(ctx context.Context, data frame) (*Fit, error) {
	s, err := m.prepare(ctx, data)
	if err != nil {
		return nil, err
	}
	if s.top, err = s.maximize(ctx); err != nil {
		return nil, err
	}
	if err := s.findNull(ctx); err != nil {
		return nil, err
	}
	if further := s.objective.further; further != nil {
		if err := further(ctx, s); err != nil {
			return nil, err
		}
	}
	return s.fit(ctx)
}

func (s *likelihoodSearch) maximize(ctx context.Context) (*point, error) {
	if s.objective.starts != nil {
		starts, err := s.objective.starts(ctx, s)
		if err != nil {
			return nil, err
		}
		return s.objective.highestFrom(ctx, starts)
	}
	start, err := s.start(ctx, s.objective)
	if err != nil {
		return nil, err
	}
	top, err := s.objective.maximizeFrom(ctx, start)
	if stuck, is := errors.AsType[*Problem](err); is && stuck.Cause == OutOfRange {
		return s.maximizeFromInside(ctx, start)
	}
	return top, err
}

// hidingUnseen clears a frame's first so many columns, and its last, in the rows where a term is 0.
func hidingUnseen(seen *Term, columns int) func(*block) {
	if seen == nil {
		return nil
	}
	return func(b *block) {
		flags := b.scratch(0)
		seen.evaluate(flags, b.variables)
		for _, column := range append(b.columns[:columns:columns], b.columns[len(b.columns)-1]) {
			for i, flag := range flags {
				if flag == 0 {
					column[i] = 0
				}
			}
		}
	}
}

func (m Likelihood) prepare(ctx context.Context, data frame) (*likelihoodSearch, error) {
	lists := [][]Term{m.regressors()}
	for _, terms := range m.Others {
		lists = append(lists, Spec{Terms: terms}.regressors())
	}
	terms := append(slices.Concat(lists...), m.Outcome)
	all := data.with(terms, nil)
	all.adjust = hidingUnseen(m.Seen, len(lists[0]))
	first, sample, err := makeFirstPass(ctx, all, m.Spec, m.Family)
	if err != nil {
		return nil, err
	}
	rows, noise := first.triangle.rows, first.triangle.noise(terms)
	observations := m.Weight.observations(rows, first.outcome.weight)
	if first.halvings == 0 {
		data, sample = frame{source: sample}, nil
	}
	o := objective{frame: data, offset: m.Offset, weight: m.Weight, meanWeight: first.outcome.finish(rows), rows: rows, sample: sample}
	from := 0
	for _, list := range lists {
		d := design{terms: list, span: newSpan(first.triangle.columns[from:], noise[from:], interval(0, len(list))), first: len(o.frame.terms)}
		if observations <= d.span.rank() {
			return nil, tooFewRows(observations, len(list))
		}
		o.designs, o.frame.terms, from = append(o.designs, d), append(o.frame.terms, pick(list, d.span.kept)...), from+len(list)
	}
	o.frame.terms, o.frame.adjust = append(o.frame.terms, m.Outcome), hidingUnseen(m.Seen, o.designs[0].span.rank())
	first.outcome.regressOn(o.designs[0].span, first.triangle, noise[len(noise)-1])
	if o.statement, err = m.Family.state(first.outcome); err != nil {
		return nil, err
	}
	if o.designs[0].span.rank() == 0 {
		return nil, noTerms()
	}
	if o.cuts {
		o.designs[0].centred = 1
	}
	s := &likelihoodSearch{model: m, outcome: first.outcome, objective: o, meanOffset: first.offsets / float64(rows), scale: o.meanWeight}
	if m.Weight.is(Analytic) {
		s.scale = 1
	}
	return s, nil
}

// start gives the parameters at which each equation has its starting value, as nearly as its terms allow.
func (s *likelihoodSearch) start(ctx context.Context, o objective) ([]float64, error) {
	parameters := make([]float64, o.coefficients())
	for i, e := range o.equations {
		d, own := o.designs[e.design], parameters[o.firstOf(i):]
		if i == 0 {
			e.start -= s.meanOffset
		}
		switch {
		case d.centred > 0:
		case d.hasConstant():
			own[0] = e.start * d.span.diagonal(0)
		case o.bends:
			// The columns are orthonormal, so their totals are the coordinates of the constant's projection on them.
			totals, err := o.columnTotals(ctx, parameters, d)
			if err != nil {
				return nil, err
			}
			floats.ScaleTo(own[:len(totals)], e.start, totals)
		}
	}
	for _, a := range o.ancillary {
		if o.cuts {
			a.start += s.meanOffset
		}
		parameters = append(parameters, a.start)
	}
	return parameters, nil
}

// maximizeFromInside is for a search that jammed against the edge of the outcome's range, though the maximum may lie within it.
// An outcome that is pulled a little towards its mean makes the edge a logarithmic barrier (Nocedal and Wright 2006, 19.6).
func (s *likelihoodSearch) maximizeFromInside(ctx context.Context, start []float64) (*point, error) {
	for _, pull := range []float64{1e-1, 1e-2, 1e-3, 1e-4, 1e-5} {
		eased := s.objective
		eased.frame.adjust = func(b *block) {
			y := b.columns[len(b.columns)-1]
			floats.Scale(1-pull, y)
			floats.AddConst(pull*s.outcome.mean(), y)
		}
		eased.frame.adjusted = func(columns []*Formula) {
			columns[len(columns)-1] = columns[len(columns)-1].scaled(1 - pull).shifted(pull * s.outcome.mean())
		}
		top, err := eased.maximize(ctx, start)
		if isProblem(err) {
			break
		} else if err != nil {
			return nil, err
		}
		start = top.parameters
	}
	return s.objective.maximize(ctx, start)
}

func (s *likelihoodSearch) findNull(ctx context.Context) error {
	if s.null = math.NaN(); s.model.NoConstant || s.objective.noNull {
		return nil
	}
	_, top, err := s.constantsOnly(ctx)
	if err == nil {
		s.null = top.value
	}
	return err
}

// constantsOnly gives the objective without its terms, and its maximum.
func (s *likelihoodSearch) constantsOnly(ctx context.Context) (objective, *point, error) {
	o := s.objective
	o.designs, o.frame.terms = slices.Clone(o.designs), nil
	for i, d := range o.designs {
		o.designs[i] = design{terms: d.terms[:1], span: d.span.first(), first: i, centred: d.centred}
		o.frame.terms = append(o.frame.terms, d.terms[0])
	}
	o.frame.terms = append(o.frame.terms, s.model.Outcome)
	start, err := s.start(ctx, o)
	if err != nil || o.offset == nil && !math.IsNaN(o.null) {
		return o, &point{parameters: start, value: o.null}, err
	}
	top, err := o.maximizeFrom(ctx, start)
	return o, top, err
}
