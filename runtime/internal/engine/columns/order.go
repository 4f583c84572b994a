package columns

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Key is a column to sort by. Missing values come last in both directions, and NaN is above all other numbers.
type Key struct {
	Column
	Descending bool
}

// Ascending makes keys of columns.
func Ascending(all ...Column) []Key {
	keys := make([]Key, len(all))
	for i, column := range all {
		keys[i].Column = column
	}
	return keys
}

func (crew Crew) ordinalsOf(keys []Key) (ordinals []ordinal, err error) {
	for _, key := range keys {
		column, err := crew.ordinalOf(key.Column)
		if err != nil {
			return nil, err
		}
		// A key that tells all rows apart leaves nothing to the later ones.
		if ordinals = append(ordinals, ordinal{column, key.Descending}); column.counts() {
			break
		}
	}
	return ordinals, nil
}

func (c Column) counts() bool { return c.values.counting && c.picks == nil && c.codes == nil }

// Sort gives the rows in the order of some keys, and those that tie as they stand. It gives nil if that is how all stand.
func (crew Crew) Sort(rows int, keys []Key) ([]int32, error) {
	ordinals, err := crew.ordinalsOf(keys)
	if err != nil || crew.inOrder(rows, ordinals) {
		return nil, err
	}
	// The sort is stable, so last keys by which the rows already stand add nothing.
	for len(ordinals) > 1 && crew.inOrder(rows, ordinals[len(ordinals)-1:]) {
		ordinals = ordinals[:len(ordinals)-1]
	}
	if span, fits := spanOf(ordinals); fits && span <= 1<<16 {
		groups, err := crew.groupDensely(rows, ordinals, span)
		if err != nil {
			return nil, err
		}
		members, err := crew.Members(groups, nil)
		return members.Rows, err
	}
	sorted, err := crew.sortOrdinals(rows, ordinals)
	return sorted.rows, err
}

var errOutOfOrder = errors.New("the rows are not in order")

func (crew Crew) inOrder(rows int, ordinals []ordinal) bool {
	if rows < 2 || len(ordinals) == 0 || ordinals[0].counts() && !ordinals[0].descending {
		return true
	}
	folds, latest := foldsOf(ordinals), make([]uint64, len(ordinals))
	codes, settled := make([]uint64, min(rows, ChunkRows)), make([]bool, min(rows, ChunkRows))
	return crew.Alone().Chunks(rows, func() func(first, rows int) error {
		return func(first, rows int) error {
			clear(settled)
			for k, fold := range folds {
				clear(codes)
				fold(codes[:rows], first)
				before := latest[k]
				for i, code := range codes[:rows] {
					if code < before && !settled[i] {
						return errOutOfOrder
					}
					settled[i], before = bit(settled[i])|bit(code > before) != 0, code
				}
				latest[k] = before
			}
			return nil
		}
	}) == nil
}

func foldsOf(ordinals []ordinal) (folds []func([]uint64, int)) {
	for _, o := range ordinals {
		folds = append(folds, o.fold())
	}
	return folds
}

// spanOf counts the combinations of codes, if 64 bits can.
func spanOf(ordinals []ordinal) (span uint64, fits bool) {
	span = 1
	for _, o := range ordinals {
		var carry uint64
		if carry, span = bits.Mul64(span, o.span()); carry != 0 {
			return 0, false
		}
	}
	return span, true
}

// sortOrdinals sorts by as many keys at once as fit in 64 bits, and makes those one key for the next round.
func (crew Crew) sortOrdinals(rows int, ordinals []ordinal) (keyed, error) {
	taken := len(ordinals)
	for _, fits := spanOf(ordinals); !fits; _, fits = spanOf(ordinals[:taken]) {
		taken--
	}
	keys := make([]uint64, rows)
	if err := crew.Chunks(rows, func() func(first, rows int) error {
		folds := foldsOf(ordinals[:taken])
		return func(first, rows int) error {
			for _, fold := range folds {
				fold(keys[first:first+rows], first)
			}
			return nil
		}
	}); err != nil {
		return keyed{}, err
	}
	sorted, err := crew.sortKeys(keys)
	if err != nil || taken == len(ordinals) {
		return sorted, err
	}
	groups, err := crew.groupsOf(sorted)
	if err != nil || groups.Count == rows {
		return sorted, err
	}
	return crew.sortOrdinals(rows, slices.Concat([]ordinal{{Column: groups.Column()}}, ordinals[taken:]))
}

// Groups says to which group each row belongs.
type Groups struct {
	Rows, Count int
	// IDs count from 0, and are nil where all rows are one group.
	IDs []int32
}

// Column gives the IDs as a column.
func (g Groups) Column() Column {
	ids := &values{layout: plan.InInts, count: g.Rows, ints: NewIndex(g.IDs).places, high: int64(g.Count), share: newShare(4 * g.Rows)}
	return Column{Base: &Base{rows: g.Rows, values: ids}}
}
