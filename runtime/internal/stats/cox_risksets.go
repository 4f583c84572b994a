package stats

import (
	"math"
	"slices"
)

const (
	// unsortedTimes is how many failure times may gather before their repeats are taken out.
	unsortedTimes = 1 << 20
	// mostRemembered bounds the rows whose risk sets are remembered from pass to pass, at four bytes each.
	mostRemembered = 1 << 24
)

// riskSets numbers the strata's distinct failure times. A row belongs to the last set in which it is at risk,
// and is also in all the earlier ones of its stratum. Set 0 takes the rows that are in none.
type riskSets struct {
	strata []Grouping
	// pairs[j] joins the first j+1 of the strata's variables to the next.
	pairs []pairCodes
	// times rise within each stratum, from a 0 that is no failure's. starts has the positions of those, and then the end.
	times     []float64
	starts    []int32
	stratumOf []int32
	// remembered has the set of each row that has been located, unless the rows are too many.
	remembered []int32

	// gathered holds each stratum's failure times until finish.
	gathered         [][]float64
	sorted, unsorted int
}

func newRiskSets(strata []Grouping) *riskSets {
	return &riskSets{strata: strata, pairs: make([]pairCodes, max(len(strata)-1, 0))}
}

// codes gives the strata of a block's rows. Once all rows have been seen, lanes may call it at once.
func (r *riskSets) codes(b *block, room []float64) []float64 {
	if len(r.strata) == 0 {
		clear(room)
		return room
	}
	codes := b.variables[r.strata[0].Variable]
	for j, pairs := range r.pairs {
		codes = pairs.of(codes, b.variables[r.strata[j+1].Variable])
		if r.pairs[j].known == nil {
			r.pairs[j].known = pairs.known
		}
	}
	return codes
}

func (r *riskSets) gather(codes, times, failed []float64) {
	r.gathered = extend(r.gathered, int(slices.Max(codes))+1)
	for i, code := range codes {
		if failed[i] != 0 {
			r.gathered[int(code)] = append(r.gathered[int(code)], times[i])
			r.unsorted++
		}
	}
	if r.unsorted > max(unsortedTimes, r.sorted, len(r.gathered)) {
		r.sort()
	}
}

func (r *riskSets) sort() {
	r.sorted, r.unsorted = 0, 0
	for stratum, times := range r.gathered {
		slices.Sort(times)
		if distinct := slices.Compact(times); len(distinct) < len(times) {
			r.gathered[stratum] = slices.Clone(distinct)
		}
		r.sorted += len(r.gathered[stratum])
	}
}

func (r *riskSets) finish() {
	r.sort()
	r.times = make([]float64, 0, r.sorted+len(r.gathered))
	for stratum, times := range r.gathered {
		r.starts, r.times = append(r.starts, int32(len(r.times))), append(append(r.times, 0), times...)
		for len(r.strata) > 0 && len(r.stratumOf) < len(r.times) {
			r.stratumOf = append(r.stratumOf, int32(stratum))
		}
	}
	r.starts, r.gathered = append(r.starts, int32(len(r.times))), nil
}

func (r *riskSets) count() int { return len(r.times) }

// isReal is false of the place holder that starts each stratum.
func (r *riskSets) isReal(set int) bool { return set < len(r.times) && r.times[set] > 0 }

// locate gives the sets of a block's rows. It halves all of their ranges in step and without a branch, so that
// the cache misses overlap. Positive numbers are in the order of their bits.
func (r *riskSets) locate(b *block, time Term) []int32 {
	if b.first+b.rows <= len(r.remembered) {
		return r.remembered[b.first:][:b.rows]
	}
	codes, times := r.codes(b, b.scratch(0)), b.scratch(1)
	time.evaluate(times, b.variables)
	var lengths [blockRows]int32
	sets, longest := make([]int32, b.rows), int32(0)
	for i, code := range codes {
		sets[i], lengths[i] = r.starts[int(code)], r.starts[int(code)+1]-r.starts[int(code)]
		longest = max(longest, lengths[i])
	}
	for ; longest > 1; longest -= longest / 2 {
		for i, own := range times {
			half := lengths[i] >> 1
			isLater := int32(int64(math.Float64bits(own)-math.Float64bits(r.times[sets[i]+half])) >> 63)
			sets[i] += half &^ isLater
			lengths[i] -= half
		}
	}
	for i, code := range codes {
		if sets[i] == r.starts[int(code)] {
			sets[i] = 0
		}
	}
	return sets
}
