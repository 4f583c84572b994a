package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// sampleCells bounds the numbers that one lane keeps of the data.
const sampleCells = 1 << 19

// firstPass prepares a likelihood model. It factorizes the design, looks over the
// outcome, and keeps a random sample of bounded size, on which Newton's early steps are cheap.
type firstPass struct {
	triangle *triangle
	outcome  *outcome
	// offsets is their total.
	offsets float64
	// A row is in the sample while its hash has at least `halvings` leading zeros.
	sample   [][]float64
	hashes   []uint64
	halvings int
}

// makeFirstPass returns one firstPass for all rows, and the sample. The frame's last column is the outcome.
func makeFirstPass(ctx context.Context, f frame, spec Spec, family Family) (*firstPass, Source, error) {
	if f.reduces() {
		return reduceFirstPass(ctx, f, spec, family)
	}
	lanes, err := fold(ctx, f, allLanes, func() *firstPass {
		return &firstPass{triangle: newTriangle(len(f.terms)), outcome: newOutcome(spec.Outcome.Name)}
	}, func(s *firstPass, b *block) {
		if kinds, counted := family.(classifier); counted {
			s.outcome.count(kinds, b, spec.Weight)
		}
		s.add(b, spec)
	})
	if err != nil {
		return nil, nil, err
	}
	all := lanes[0]
	for _, lane := range lanes[1:] {
		all.triangle.merge(lane.triangle)
		all.outcome.merge(lane.outcome)
		all.offsets += lane.offsets
		all.halvings = max(all.halvings, lane.halvings)
	}
	for _, lane := range lanes {
		lane.thinSample(all.halvings)
	}
	sample := func(_ context.Context, yield func([][]float64) error) error {
		for _, lane := range lanes {
			if err := yield(lane.sample); err != nil {
				return err
			}
		}
		return nil
	}
	if !finite(all.offsets) {
		return nil, nil, notFinite(spec.Offset.Term)
	}
	return all, sample, all.triangle.check(f.terms)
}

func (s *firstPass) add(b *block, spec Spec) {
	spec.Weight.evaluate(b.scratch(0), b.variables)
	s.outcome.add(b.columns[len(b.columns)-1], b.scratch(0))
	if spec.Offset != nil {
		spec.Offset.evaluate(b.scratch(0), b.variables)
		s.offsets += floats.Sum(b.scratch(0))
	}
	s.triangle.add(b)
	if s.sample == nil {
		s.sample = make([][]float64, len(b.variables))
	}
	for i := range b.rows {
		if hash := splitMix64(uint64(b.first + i)); hash <= math.MaxUint64>>s.halvings {
			s.hashes = append(s.hashes, hash)
			for j, values := range b.variables {
				s.sample[j] = append(s.sample[j], values[i])
			}
		}
	}
	if len(s.hashes)*len(s.sample) > sampleCells {
		s.thinSample(s.halvings + 1)
	}
}

func (s *firstPass) thinSample(halvings int) {
	s.halvings = halvings
	dropped := func(hash uint64) bool { return hash > math.MaxUint64>>halvings }
	for j, values := range s.sample {
		kept := values[:0]
		for i, hash := range s.hashes {
			if !dropped(hash) {
				kept = append(kept, values[i])
			}
		}
		s.sample[j] = kept
	}
	s.hashes = slices.DeleteFunc(s.hashes, dropped)
}

// splitMix64 is the SplitMix64 generator's nth output (Steele, Lea and Flood 2014).
// Choosing rows by it keeps the sample fair on sorted or periodic data.
func splitMix64(n uint64) uint64 {
	x := (n + 1) * 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
