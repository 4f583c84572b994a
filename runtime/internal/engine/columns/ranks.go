package columns

import (
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// ordinal is a column of whole numbers that stand in the order of another's values, and are equal where those are.
type ordinal struct {
	Column
	descending bool
}

// span is how many codes the column has, one of them for missing.
func (o ordinal) span() uint64 {
	if o.values.high < o.values.low {
		return 1
	}
	return uint64(o.values.high-o.values.low) + 2
}

// fold gives a function that makes each key a number with one more digit: its row's code, which is the last for missing.
func (o ordinal) fold() func(keys []uint64, first int) {
	reader, span, origin, sign := o.Reader(), o.span(), o.values.low, int64(1)
	if o.descending {
		origin, sign = o.values.high, -1
	}
	return func(keys []uint64, first int) {
		v := reader.Read(first, len(keys))
		for i, value := range v.Ints[:len(keys)] {
			code := uint64((value - origin) * sign)
			if v.Missing != nil && v.Missing[i] {
				code = span - 1
			}
			keys[i] = keys[i]*span + code
		}
	}
}

// ordinalOf gives an ordinal with fewer than 2³² codes. Where values repeat, it ranks only those.
func (crew Crew) ordinalOf(c Column) (_ Column, err error) {
	if v := c.values; v.layout == plan.InInts && (v.high < v.low || uint64(v.high-v.low) < math.MaxInt32) {
		return c, nil
	}
	if c.values.count > 2*c.Len() {
		if c, err = crew.Copy(c); err != nil {
			return c, err
		}
	}
	ranks, err := crew.rank(c.values)
	return Column{&Base{rows: c.rows, values: ranks, codes: c.codes}, c.picks}, err
}

// orderOfFloat makes one key of both zeros, and one of all NaNs, above every other.
func orderOfFloat(x float64) uint64 {
	if math.IsNaN(x) {
		return math.MaxUint64
	}
	word := math.Float64bits(x + 0)
	return word ^ (uint64(int64(word)>>63) | 1<<63)
}

// leadingKeys gives keys that order values wholly or, for texts and wide numbers, in part.
func (crew Crew) leadingKeys(of *values) ([]uint64, error) {
	keys, all := make([]uint64, of.count), Column{Base: &Base{rows: of.count, values: of}}
	return keys, crew.Chunks(of.count, func() func(first, rows int) error {
		reader := all.Reader()
		return func(first, rows int) error {
			v, into := reader.Read(first, rows), keys[first:first+rows]
			for i := range into {
				switch {
				case v.IsMissing(i):
				case of.layout == plan.InFloats:
					into[i] = orderOfFloat(v.Floats[i])
				case of.layout == plan.InInts:
					into[i] = uint64(v.Ints[i]) ^ 1<<63
				case of.layout == plan.InTexts:
					into[i] = eightBytes(v.Texts[i], 0)
				case of.layout == plan.InBools:
					into[i] = uint64(bit(v.Bools[i]))
				default:
					into[i] = uint64(clamped(v.Wides[i])) ^ 1<<63
				}
			}
			return nil
		}
	})
}

func clamped(w plan.Wide) int64 {
	if low := int64(w.LowBits()); w.HighBits() == low>>63 {
		return low
	}
	return w.HighBits()>>63 ^ math.MaxInt64
}

// rank numbers values from 0 in their order. Equal ones share a number, and missing ones stay so.
func (crew Crew) rank(of *values) (*values, error) {
	keys, err := crew.leadingKeys(of)
	if err != nil {
		return nil, err
	}
	sorted, err := crew.sortKeys(keys)
	differ := func(a, b int) bool { return sorted.keys[a] != sorted.keys[b] }
	switch {
	case err != nil:
	case of.layout == plan.InTexts:
		err = crew.settleTexts(of.texts, sorted, 8, &keyed{})
		differ = func(a, b int) bool { return of.texts.at(sorted.rows[a]) != of.texts.at(sorted.rows[b]) }
	case of.layout == plan.InWides:
		// A missing number has the key 0, and whatever digits it was left with.
		for _, beyond := range [...]uint64{0, math.MaxUint64} {
			if start, found := slices.BinarySearch(sorted.keys, beyond); found {
				end := start
				for end < len(keys) && sorted.keys[end] == beyond {
					end++
				}
				slices.SortFunc(sorted.rows[start:end], func(a, b int32) int { return of.wides.at(a).Cmp(of.wides.at(b)) })
			}
		}
		differ = func(a, b int) bool { return of.wides.at(sorted.rows[a]) != of.wides.at(sorted.rows[b]) }
	}
	if err != nil {
		return nil, err
	}
	ranks, rank := make([]int32, max(1, of.count)), int32(0)
	err = crew.inTurn(of.count, func(first, end int) {
		for i := max(first, 1); i < end; i++ {
			rank += int32(bit(differ(i-1, i)))
			ranks[sorted.rows[i]] = rank
		}
	})
	return &values{layout: plan.InInts, count: of.count, missing: of.missing, ints: packed{width: 4, bytes4: pagesOf(ranks)}, high: int64(rank)}, err
}

func floatOfOrder(key uint64) float64 {
	return math.Float64frombits(key ^ (uint64(int64(^key)>>63) | 1<<63))
}
