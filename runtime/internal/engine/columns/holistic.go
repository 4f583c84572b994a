package columns

import (
	"errors"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// This file has the statistics that need all of a group's values at once.

// Least gives the row of each group in which a key comes first, or Absent where it is missing in all.
func (crew Crew) Least(g Groups, key Key) (*Index, error) {
	ordinals, err := crew.ordinalsOf([]Key{key})
	if err != nil {
		return nil, err
	}
	fold, room := ordinals[0].fold(), make([]uint64, min(g.Rows, ChunkRows))
	rows, least := slices.Repeat([]int32{Absent}, g.Count), slices.Repeat([]uint32{uint32(ordinals[0].span() - 1)}, g.Count)
	err = crew.inTurn(g.Rows, func(first, end int) {
		codes := room[:end-first]
		clear(codes)
		fold(codes, first)
		for i, code := range codes {
			if group := g.of(int32(first + i)); uint32(code) < least[group] {
				least[group], rows[group] = uint32(code), int32(first+i)
			}
		}
	})
	return NewIndex(rows), err
}

var errTaken = errors.New("two rows belong in one cell")

// Cells gives, for each of so many levels of a key, the row of each group that has it and a value. It gives nil if some group has two.
func (crew Crew) Cells(g Groups, value, key Column, levels *Grouper, count int) ([]*Index, error) {
	rows := make([][]int32, count)
	for level := range rows {
		rows[level] = slices.Repeat([]int32{Absent}, g.Count)
	}
	read, room := Readers([]Column{value, key}), make([]int32, min(g.Rows, ChunkRows))
	err := crew.Alone().Chunks(g.Rows, func() func(first, rows int) error {
		return func(first, length int) error {
			vectors, found := read(first, length), room[:length]
			levels.Find(found, vectors[1:])
			for i, level := range found {
				if row := int32(first + i); level != Absent && !vectors[0].IsMissing(i) {
					cell := &rows[level][g.of(row)]
					if *cell != Absent {
						return errTaken
					}
					*cell = row
				}
			}
			return nil
		}
	})
	if errors.Is(err, errTaken) {
		return nil, nil
	}
	cells := make([]*Index, count)
	for level := range cells {
		cells[level] = NewIndex(rows[level])
	}
	return cells, err
}

// CountDistinct counts each group's values other than missing.
func (crew Crew) CountDistinct(g Groups, c Column) (Column, error) {
	keys := []Column{c}
	if g.IDs != nil {
		keys = []Column{g.Column(), c}
	}
	pairs, err := crew.Group(g.Rows, keys)
	if err != nil {
		return Column{}, err
	}
	counts, seen, reader := make([]int64, g.Count), make([]bool, pairs.Count), c.Reader()
	err = crew.inTurn(g.Rows, func(first, end int) {
		v := reader.Read(first, end-first)
		for i, pair := range pairs.IDs[first:end] {
			if !seen[pair] && !v.IsMissing(i) {
				seen[pair] = true
				counts[g.of(int32(first+i))]++
			}
		}
	})
	return Of(plan.InInts, g.Count, &plan.Vector{Ints: counts}), err
}

// Quantiles gives a column for each share, as expr.Quantile defines it.
func (crew Crew) Quantiles(g Groups, c Column, shares []float64) ([]Column, error) {
	keys, starts := make([]uint64, g.Rows), make([]int32, g.Count)
	for _, id := range g.IDs {
		starts[id]++
	}
	toStarts(starts)
	ends, reader := slices.Clone(starts), c.Reader()
	if err := crew.inTurn(g.Rows, func(first, end int) {
		v := reader.Read(first, end-first)
		for i, x := range v.Floats {
			if at := &ends[g.of(int32(first+i))]; !v.IsMissing(i) {
				keys[*at] = orderOfFloat(x)
				*at++
			}
		}
	}); err != nil {
		return nil, err
	}
	found, empty := make([][]float64, len(shares)), make([]bool, g.Count)
	for i := range found {
		found[i] = make([]float64, g.Count)
	}
	err := crew.eachGroup(g.Count, func(group int) {
		s := selection{keys: keys[starts[group]:ends[group]]}
		empty[group] = len(s.keys) == 0
		for i := 0; i < len(shares) && !empty[group] && crew.Context.Err() == nil; i++ {
			found[i][group] = s.quantile(shares[i])
		}
	})
	results := make([]Column, len(shares))
	for i := range results {
		results[i] = Of(plan.InFloats, g.Count, &plan.Vector{Floats: found[i], Missing: empty})
	}
	if err == nil {
		err = crew.Context.Err()
	}
	return results, err
}

// selection finds keys by their ranks, and sorts no more of them than that takes.
type selection struct {
	keys []uint64
	// settled lists the ranks whose keys stand in their places, with none greater before them and none less after.
	settled []int
}

func (s *selection) quantile(share float64) float64 {
	// In billionths the share is whole, so that n * p is exact.
	const whole = 1e9
	high, low := bits.Mul64(uint64(len(s.keys)), uint64(math.Round(share*whole)))
	reach, rest := bits.Div64(high, low, whole)
	above := floatOfOrder(s.ranked(min(int(reach), len(s.keys)-1)))
	if rest != 0 || reach == 0 {
		return above
	}
	if below := floatOfOrder(s.ranked(int(reach) - 1)); below != above {
		return below/2 + above/2
	}
	return above
}

// ranked is Hoare's Find, with pivots at random so that no order of the rows makes it slow.
func (s *selection) ranked(rank int) uint64 {
	at, found := slices.BinarySearch(s.settled, rank)
	if found {
		return s.keys[rank]
	}
	keys, low, high := s.keys, 0, len(s.keys)-1
	if at > 0 {
		low = s.settled[at-1] + 1
	}
	if at < len(s.settled) {
		high = s.settled[at] - 1
	}
	for low < high {
		pivot := keys[low+rand.IntN(high-low+1)]
		less := low + moveAhead(keys[low:high+1], pivot)
		if rank < less {
			high = less - 1
			continue
		}
		if pivot == math.MaxUint64 {
			break
		}
		// The keys that equal the pivot are set apart too, since there may be many.
		if low = less + moveAhead(keys[less:high+1], pivot+1); rank < low {
			break
		}
	}
	s.settled = slices.Insert(s.settled, at, rank)
	return keys[rank]
}

// moveAhead puts the keys below a bound first, and counts them.
func moveAhead(keys []uint64, bound uint64) (count int) {
	for i, key := range keys {
		keys[i], keys[count] = keys[count], key
		count += bit(key < bound)
	}
	return count
}
