package rowwise

import (
	"cmp"
	"math"
	"unsafe"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

var logic = map[expr.Op]operation{expr.And: and, expr.Or: or, expr.Not: not, expr.IsMissing: isMissing}

// words views flags eight at a time. Each is a byte that is 0 or 1, and ones has that bit of each byte.
func words(flags []bool) []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(flags))), (len(flags)+7)/8)
}

const ones = 0x0101010101010101

// copied gives flags in a room that reaches to the end of their last word.
func copied(room *[]bool, flags []bool) []bool {
	padded := sized(room, (len(flags)+7)/8*8)
	return padded[:copy(padded, flags)]
}

func isMissing(r *register, rows int, args []*plan.Vector) { r.Bools = missingOf(args[0], rows) }

func not(r *register, rows int, args []*plan.Vector) {
	r.Bools, r.Missing = copied(&r.room.Bools, args[0].Bools[:rows]), args[0].Missing
	flags := words(r.Bools)
	for i := range flags {
		flags[i] ^= ones
	}
}

func and(r *register, rows int, args []*plan.Vector) { connect(r, rows, args, ones) }
func or(r *register, rows int, args []*plan.Vector)  { connect(r, rows, args, 0) }

// connect is Or of its arguments with the bits of flip turned, and turns them again in its result.
func connect(r *register, rows int, args []*plan.Vector, flip uint64) {
	r.Bools, r.Missing = copied(&r.room.Bools, args[0].Bools[:rows]), copied(&r.room.Missing, missingOf(args[0], rows))
	a, aMissing := words(r.Bools), words(r.Missing)
	b, bMissing := words(copied(&r.spare.Bools, args[1].Bools[:rows])), words(copied(&r.spare.Missing, missingOf(args[1], rows)))
	for i := range a {
		decided := ((a[i]^flip)&^aMissing[i] | (b[i]^flip)&^bMissing[i]) & ones
		a[i], aMissing[i] = decided^flip, (aMissing[i]|bMissing[i])&^decided
	}
	if args[0].Missing == nil && args[1].Missing == nil {
		r.Missing = nil
	}
}

// comparison is one of "equal" and "less", perhaps with its sides swapped and its result negated.
type comparison struct{ equal, less, swapped, negated bool }

var comparisons = map[expr.Op]comparison{
	expr.Equal: {equal: true}, expr.NotEqual: {equal: true, negated: true},
	expr.Less: {less: true}, expr.GreaterOrEqual: {less: true, negated: true},
	expr.Greater: {less: true, swapped: true}, expr.LessOrEqual: {less: true, swapped: true, negated: true},
}

func (c comparison) on(layout plan.Layout) operation {
	if layout != plan.InInts && layout != plan.InFloats && layout != plan.InTexts {
		return nil
	}
	return func(r *register, rows int, args []*plan.Vector) {
		r.Bools = sized(&r.room.Bools, rows)
		c.fill(r.Bools, layout, args[0], args[1])
		r.missingIfEither(rows, args[0], args[1])
	}
}

func (c comparison) fill(flags []bool, layout plan.Layout, a, b *plan.Vector) {
	if c.swapped {
		a, b = b, a
	}
	switch layout {
	case plan.InInts:
		compare(c, flags, a.Ints, b.Ints)
	case plan.InTexts:
		compare(c, flags, a.Texts, b.Texts)
	default:
		compareFloats(c, flags, a.Floats, b.Floats)
	}
}

// compareFloats has NaN equal to itself, and above all other numbers.
func compareFloats(c comparison, flags []bool, a, b []float64) {
	a, b = a[:len(flags)], b[:len(flags)]
	equal, negated := c.equal, c.negated
	for i, y := range b {
		switch x := a[i]; {
		case math.IsNaN(y):
			flags[i] = (math.IsNaN(x) == equal) != negated
		case equal:
			flags[i] = (x == y) != negated
		default:
			flags[i] = (x < y) != negated
		}
	}
}

func compare[T cmp.Ordered](c comparison, flags []bool, a, b []T) {
	a, b = a[:len(flags)], b[:len(flags)]
	negated := c.negated
	if c.equal {
		for i := range flags {
			flags[i] = (a[i] == b[i]) != negated
		}
		return
	}
	for i := range flags {
		flags[i] = (a[i] < b[i]) != negated
	}
}

// pick takes each row from the first vector where its flag is set, and else from the second, which may be the register itself.
func (r *register) pick(layout plan.Layout, flags []bool, first, second *plan.Vector) {
	switch layout {
	case plan.InBools:
		r.Bools = picked(&r.room.Bools, flags, first.Bools, second.Bools)
	case plan.InInts:
		r.Ints = picked(&r.room.Ints, flags, first.Ints, second.Ints)
	case plan.InFloats:
		r.Floats = picked(&r.room.Floats, flags, first.Floats, second.Floats)
	case plan.InWides:
		r.Wides = picked(&r.room.Wides, flags, first.Wides, second.Wides)
	default:
		r.Texts = picked(&r.room.Texts, flags, first.Texts, second.Texts)
	}
	if first.Missing == nil && second.Missing == nil {
		r.Missing = nil
	} else {
		r.Missing = picked(&r.room.Missing, flags, missingOf(first, len(flags)), missingOf(second, len(flags)))
	}
}

func picked[T any](room *[]T, flags []bool, first, second []T) []T {
	values, first, second := sized(room, len(flags)), first[:len(flags)], second[:len(flags)]
	for i, flag := range flags {
		both := [2]T{second[i], first[i]}
		values[i] = both[bit(flag)&1]
	}
	return values
}

// trueIn gives where a condition is true, and not false or missing.
func (r *register) trueIn(condition *plan.Vector, rows int) []bool {
	if condition.Missing == nil {
		return condition.Bools[:rows]
	}
	flags := sized(&r.spare.Bools, rows)
	for i, flag := range condition.Bools[:rows] {
		flags[i] = bit(flag)&^bit(condition.Missing[i]) != 0
	}
	return flags
}

func choose(layout plan.Layout) operation {
	return func(r *register, rows int, args []*plan.Vector) {
		r.pick(layout, r.trueIn(args[0], rows), args[1], args[2])
	}
}

// only is choose with a missing value for the rows where the condition is not true. It copies no values.
func only(r *register, rows int, args []*plan.Vector) {
	flags, missing, before := r.trueIn(args[0], rows), sized(&r.room.Missing, rows), missingOf(args[1], rows)
	for i, flag := range flags {
		missing[i] = bit(flag)&^bit(before[i]) == 0
	}
	r.Vector = *args[1]
	r.Missing = missing
}

func coalesce(layout plan.Layout) operation {
	return func(r *register, rows int, args []*plan.Vector) {
		r.Vector = *args[0]
		for _, next := range args[1:] {
			if r.Missing != nil {
				flags := sized(&r.spare.Bools, rows)
				copy(flags, r.Missing)
				r.pick(layout, flags, next, &r.Vector)
			}
		}
	}
}

// extreme is Least or Greatest, by the comparison that a later argument must pass to be taken.
func extreme(layout plan.Layout, beats expr.Op) operation {
	return func(r *register, rows int, args []*plan.Vector) {
		r.Vector = *args[0]
		for _, next := range args[1:] {
			flags, had, has := sized(&r.spare.Bools, rows), missingOf(&r.Vector, rows), missingOf(next, rows)
			comparisons[beats].fill(flags, layout, next, &r.Vector)
			for i := range flags {
				flags[i] = bit(flags[i])&^bit(has[i])|bit(had[i]) != 0
			}
			r.pick(layout, flags, next, &r.Vector)
		}
	}
}
