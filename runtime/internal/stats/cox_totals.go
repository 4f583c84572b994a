package stats

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
)

const (
	// safeIndex is how far xb may be from 0 while the squares of the totals stay well within range.
	safeIndex = 200
	// fewTotals is how many totals each lane may have a copy of.
	fewTotals = 1 << 18
)

// stride is how many totals a set has.
func (p *partial) stride() int {
	if p.ties != nil {
		return 2 * (1 + p.span.rank())
	}
	return 1 + p.span.rank()
}

// totalsOf gives Σr and Σr·x over a set, and over its failures. Without ties the second is the first again, and only ever has the share 0.
func (p *partial) totalsOf(set int) (all, failing []float64) {
	width, end := 1+p.span.rank(), (set+1)*p.stride()
	return p.totals[set*p.stride():][:width], p.totals[end-width : end]
}

// total sums over each risk set: first the rows that leave it last, and then, from the last time back, those of the later sets.
func (p *partial) total(ctx context.Context, parameters []float64) error {
	if p.units == nil {
		if safe, err := p.totalLeaving(ctx, parameters); err != nil {
			return err
		} else if !safe {
			p.units = make([]float64, p.sets.count())
		}
	}
	if p.units != nil {
		if err := p.findUnits(ctx, parameters); err != nil {
			return err
		}
		if _, err := p.totalLeaving(ctx, parameters); err != nil {
			return err
		}
	}
	width, stride := 1+p.span.rank(), p.stride()
	for set := p.sets.count() - 1; set > 0; set-- {
		if p.sets.isReal(set) {
			earlier, factor := p.totals[(set-1)*stride:][:width], p.rescale(set)
			for j, total := range p.totals[set*stride:][:width] {
				earlier[j] += factor * total
			}
		}
	}
	return nil
}

// totalLeaving reports whether every xb was safe.
func (p *partial) totalLeaving(ctx context.Context, parameters []float64) (bool, error) {
	size, lanes, spare := p.sets.count()*p.stride(), allLanes, p.totals
	if size > fewTotals {
		lanes = oneLane
	}
	var extreme atomic.Bool
	sums, err := fold(ctx, p.frame, lanes, func() (totals []float64) {
		totals, spare = extend(spare, size), nil
		clear(totals)
		return totals
	}, func(totals []float64, b *block) {
		s := p.atRisk(b, parameters)
		if floats.Max(s.xb) > safeIndex || floats.Min(s.xb) < -safeIndex {
			extreme.Store(true)
		}
		s.addTo(totals, p.stride())
		if p.ties != nil {
			floats.Mul(s.risks, s.failed)
			s.addTo(totals[1+len(s.x):], p.stride())
		}
	})
	if err != nil {
		return false, err
	}
	p.totals = sums[0]
	for _, lane := range sums[1:] {
		floats.Add(p.totals, lane)
	}
	return !extreme.Load(), nil
}

// addTo goes column by column: in so short a loop, the first column's cache misses overlap, and the others have none.
func (s subjects) addTo(totals []float64, stride int) {
	risks := s.risks[:len(s.sets)]
	for i, set := range s.sets {
		totals[int(set)*stride] += risks[i]
	}
	for j, column := range s.x {
		totals, column := totals[1+j:], column[:len(s.sets)]
		for i, set := range s.sets {
			totals[int(set)*stride] += risks[i] * column[i]
		}
	}
}

func (p *partial) findUnits(ctx context.Context, parameters []float64) error {
	fill(p.units, math.Inf(-1))
	_, err := fold(ctx, p.frame, oneLane, func() []float64 { return p.units }, func(units []float64, b *block) {
		s := p.predicted(b, parameters)
		for i, set := range s.sets {
			units[set] = max(units[set], s.xb[i])
		}
	})
	for set := range slices.Backward(p.units) {
		if p.sets.isReal(set + 1) {
			p.units[set] = max(p.units[set], p.units[set+1])
		}
	}
	p.units[0] = max(p.units[0], 0)
	return err
}

// rescale is a set's unit over that of the one before. It carries totals back, and hazards forward.
func (p *partial) rescale(set int) float64 {
	if p.units == nil {
		return 1
	}
	return math.Exp(p.units[set] - p.units[set-1])
}
