package stats

import (
	"context"

	"gonum.org/v1/gonum/mat"
)

// unitWay says what the units of a variance are: the pairs of two variables' codes, of which the first may be nil.
// If the second is nil they are the rows.
type unitWay struct {
	first, second *Grouping
	sign          float64
}

// ways has one, or with two variables of clusters the three of V(A) + V(B) − V(A and B).
func (s Spec) ways() []unitWay {
	switch c := s.Clusters; {
	case s.Design != nil:
		return []unitWay{{s.Design.Stratum, s.Design.Unit, 1}}
	case len(c) == 1:
		return []unitWay{{nil, &c[0], 1}}
	case len(c) == 2:
		return []unitWay{{nil, &c[0], 1}, {nil, &c[1], 1}, {&c[0], &c[1], -1}}
	}
	return []unitWay{{sign: 1}}
}

// withClusters adds the count of one of the ways' units to a list, if they are the clusters of a variable.
func (s Spec) withClusters(counts []int, way, count int) ([]int, error) {
	switch {
	case way >= len(s.Clusters):
		return counts, nil
	case count < 2:
		return nil, oneCluster(s.Clusters[way])
	}
	return append(counts, count), nil
}

// key tells a row's unit from all others.
func (w unitWay) key(b *block, row int) uint64 {
	switch {
	case w.second == nil:
		return uint64(b.first + row)
	case w.first == nil:
		return uint64(b.variables[w.second.Variable][row])
	}
	return uint64(b.variables[w.first.Variable][row])<<32 | uint64(b.variables[w.second.Variable][row])
}

// rows gives each row's scores, not yet times its weight.
func (m Means) rows(ctx context.Context, data Source, centres []float64, each func(b *block, row int, weight float64, scores scattered)) error {
	var scores scattered
	_, err := fold(ctx, frame{source: data}, oneLane, func() any { return nil }, func(_ any, b *block) {
		weights := b.scratch(0)
		m.Weight.evaluate(weights, b.variables)
		for i := range weights {
			_, scores = m.entries(scores, b, i)
			for j, e := range scores {
				scores[j].value -= centres[e.place]
			}
			each(b, i, weights[i], scores)
		}
	})
	return err
}

func (m Means) setVariance(ctx context.Context, f *Fit, data Source, centres []float64) error {
	f.inner = mat.NewSymDense(len(centres), nil)
	if !m.sandwiched() {
		return m.rows(ctx, data, centres, func(_ *block, _ int, weight float64, scores scattered) { scores.addSquare(f.inner, weight) })
	}
	for i, way := range m.ways() {
		units, count, err := m.units(ctx, data, centres, way)
		if err != nil {
			return err
		}
		if f.ClusterCounts, err = m.withClusters(f.ClusterCounts, i, count); err != nil {
			return err
		}
		// Clusters, or rows, are the units of a single stratum.
		strata := []Stratum{{Units: f.Rows}}
		if m.Design != nil {
			strata = m.Design.Strata
		} else if way.second != nil {
			strata[0].Units = count
		}
		if err := addSpread(f.inner, way.sign, strata, units); err != nil {
			return err
		}
	}
	f.noteClusters()
	return nil
}

// units holds each one's totals, and counts them, unless they are the rows.
func (m Means) units(ctx context.Context, data Source, centres []float64, way unitWay) (_ unitScan, count int, err error) {
	stratumOf := func(b *block, row int) int {
		if m.Design == nil || m.Design.Stratum == nil {
			return 0
		}
		return int(b.variables[m.Design.Stratum.Variable][row])
	}
	if way.second == nil {
		return func(yield func(int, float64, scattered)) error {
			return m.rows(ctx, data, centres, func(b *block, row int, weight float64, scores scattered) {
				copies := 1.0
				if m.Weight.is(Frequency) {
					copies, weight = weight, 1
				}
				for j := range scores {
					scores[j].value *= weight
				}
				yield(stratumOf(b, row), copies, scores)
			})
		}, 0, nil
	}
	var totals []scattered
	var strata []int
	codes := map[uint64]int{}
	err = m.rows(ctx, data, centres, func(b *block, row int, weight float64, scores scattered) {
		key := way.key(b, row)
		code, met := codes[key]
		if !met {
			code, codes[key] = len(totals), len(totals)
			totals, strata = append(totals, nil), append(strata, stratumOf(b, row))
		}
		for _, e := range scores {
			totals[code].add(e.place, weight*e.value)
		}
	})
	return func(yield func(int, float64, scattered)) error {
		for code := 0; code < len(totals) && ctx.Err() == nil; code++ {
			yield(strata[code], 1, totals[code])
		}
		return ctx.Err()
	}, len(totals), err
}
