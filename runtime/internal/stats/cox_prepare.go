package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// mostTiedCopies bounds the failures that frequency weights may stand for under Efron's method, which takes a step for each.
const mostTiedCopies = 100_000_000

// prepare makes two passes: one finds the risk sets, and the other the terms that vary within them.
func (m Cox) prepare(ctx context.Context, data Source) (*partial, error) {
	p := &partial{Cox: m, frame: frame{source: data, terms: m.Terms}, sets: newRiskSets(m.Strata), null: math.NaN()}
	noise, err := p.findRiskSets(ctx)
	if err != nil {
		return nil, err
	}
	switch {
	case p.summary.Failures == 0:
		return nil, problem(BadOutcome, "no subject fails in these rows, so there are no hazards to compare")
	case m.Efron && m.Weight.is(Frequency) && p.summary.Failures > mostTiedCopies:
		return nil, problem(BadOutcome, "the weights stand for more than %d million failures, too many for Efron's method; Breslow's takes any number", mostTiedCopies/1_000_000)
	}
	if err := p.findSpan(ctx, noise); err != nil {
		return nil, err
	}
	if p.span.rank() == 0 {
		return nil, problem(NotIdentified, "no term varies among the subjects who are at risk together, so there is nothing to estimate")
	}
	if p.observations() <= p.span.rank() {
		return nil, tooFewRows(p.observations(), p.span.rank())
	}
	p.frame.terms = pick(m.Terms, p.span.kept)
	return p, nil
}

// findRiskSets also takes the totals and the centres. It gives the length of the error that rounding may have left in each term.
func (p *partial) findRiskSets(ctx context.Context) ([]float64, error) {
	k := len(p.Terms)
	centres, squares := tally{width: k + 2}, make([]float64, k+1)
	var weight, failures float64
	_, err := fold(ctx, p.frame, oneLane, func() any { return nil }, func(_ any, b *block) {
		codes, times, failed, weights, offsets := p.sets.codes(b, b.scratch(0)), b.scratch(1), b.scratch(2), b.scratch(3), b.scratch(4)
		p.Outcome.evaluate(times, b.variables)
		p.Failure.evaluate(failed, b.variables)
		p.Weight.evaluate(weights, b.variables)
		p.evaluateOffset(offsets, b)
		p.sets.gather(codes, times, failed)
		p.rows, weight = p.rows+b.rows, weight+floats.Sum(weights)
		if p.Weight.is(Frequency) {
			failures, p.summary.TimeAtRisk = failures+floats.Dot(weights, failed), p.summary.TimeAtRisk+floats.Dot(weights, times)
		} else {
			failures, p.summary.TimeAtRisk = failures+floats.Sum(failed), p.summary.TimeAtRisk+floats.Sum(times)
		}
		floats.Mul(weights, failed)
		columns := slices.Concat([][]float64{weights}, b.columns, [][]float64{offsets})
		for j, column := range columns[1:] {
			squares[j] += floats.Dot(column, column)
			floats.Mul(column, weights)
		}
		centres.add(codes, columns)
	})
	if err != nil {
		return nil, err
	}
	noise := make([]float64, k)
	for j, term := range p.Terms {
		if noise[j] = term.precision() * math.Sqrt(squares[j]); !finite(noise[j]) {
			return nil, notFinite(term)
		}
	}
	if !finite(squares[k]) {
		return nil, notFinite(p.Offset.Term)
	}
	p.sets.finish()
	p.meanWeight, p.centres = weight/float64(p.rows), centres.finish(k+1)
	for stratum, total := range p.centres.weights {
		if total > 0 {
			floats.Scale(1/total, p.centres.of(stratum))
		}
	}
	p.summary.Failures, p.summary.Strata = int(failures), len(p.centres.weights)
	p.summary.Tied = p.summary.Failures > p.sets.count()-p.summary.Strata
	return noise, nil
}

// findSpan also totals each set's failures. A stratum's first risk set holds all its others, so a combination of
// terms has no information just when it is constant in each of those. Centred, it is then zero.
func (p *partial) findSpan(ctx context.Context, noise []float64) error {
	all, t := interval(0, len(p.Terms)), newTriangle(len(p.Terms))
	if p.failing = make([]float64, p.sets.count()); p.Efron && p.summary.Tied {
		p.ties = make([]int32, p.sets.count())
	}
	if p.rows <= mostRemembered {
		p.sets.remembered = make([]int32, 0, p.rows)
	}
	// Rows that are few beside the sets add little to the memory, and need then not be read again.
	held := &heldRows{categorical: p.Strata}
	_, err := fold(ctx, p.frame, oneLane, func() *heldRows { return held }, func(held *heldRows, b *block) {
		held.add(b, p.sets.count())
		rows := p.centred(b, all)
		if p.sets.remembered != nil {
			p.sets.remembered = append(p.sets.remembered, rows.sets...)
		}
		for i, set := range rows.sets {
			p.failing[set] += rows.failed[i] * rows.weights[i]
		}
		for i := 0; p.ties != nil && i < b.rows; i++ {
			copies := rows.failed[i]
			if p.Weight.is(Frequency) {
				copies *= math.Round(rows.weights[i] * p.meanWeight)
			}
			p.ties[rows.sets[i]] += int32(copies)
		}
		t.add(b)
	})
	if err != nil {
		return err
	}
	p.span, p.frame.source = newSpan(t.columns, noise, all), held.or(p.frame.source)
	return nil
}

func (p *partial) evaluateOffset(out []float64, b *block) {
	if p.Offset == nil {
		clear(out)
	} else {
		p.Offset.evaluate(out, b.variables)
	}
}
