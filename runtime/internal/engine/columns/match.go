package columns

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Matches says which rows of two tables have equal keys. A missing key matches nothing.
type Matches struct {
	// groupOfLeft has each left row's group of right rows, or Absent.
	groupOfLeft []int32
	right       Groups
	members     Members
	// Pairs counts the matches, and Alone the left rows that have none.
	Pairs, Alone int
}

// Match takes at least one key of each side. They have the same layouts.
func (crew Crew) Match(left, right []Column) (*Matches, error) {
	layouts := make([]plan.Layout, len(right))
	for i, key := range right {
		layouts[i] = key.values.layout
	}
	grouper, rows, read := NewGrouper(layouts...), right[0].Len(), Readers(right)
	m := &Matches{groupOfLeft: make([]int32, left[0].Len()), right: Groups{Rows: rows, IDs: make([]int32, rows)}}
	err := crew.inTurn(rows, func(first, end int) {
		grouper.Meet(m.right.IDs[first:end], read(first, end-first))
		m.right.Count = max(m.right.Count, int(slices.Max(m.right.IDs[first:end]))+1)
	})
	if err == nil {
		m.members, err = crew.Members(m.right, nil)
	}
	if err == nil {
		err = crew.Chunks(len(m.groupOfLeft), func() func(first, rows int) error {
			read := Readers(left)
			return func(first, rows int) error {
				ids, keys := m.groupOfLeft[first:first+rows], read(first, rows)
				grouper.Find(ids, keys)
				for _, key := range keys {
					for i := range key.Missing {
						ids[i] |= -int32(bit(key.Missing[i]))
					}
				}
				return nil
			}
		})
	}
	if err != nil {
		return nil, err
	}
	for _, group := range m.groupOfLeft {
		if m.Alone += bit(group == Absent); group != Absent && !m.unique() {
			m.Pairs += len(m.members.Of(int(group))) - 1
		}
	}
	m.Pairs += len(m.groupOfLeft) - m.Alone
	return m, nil
}

// unique is true when no two right rows have one key. A group's number is then that of its row.
func (m *Matches) unique() bool { return m.right.Count == m.right.Rows }

// Left lists the left rows that have a match, or those that have none.
func (m *Matches) Left(matched bool) *Index {
	var rows []int32
	for row, group := range m.groupOfLeft {
		if (group != Absent) == matched {
			rows = append(rows, int32(row))
		}
	}
	return NewIndex(rows)
}

// Pair gives the rows of each side that make the joined table: each left row with its matches in turn, and
// then the right rows that have none. Rows without a match are kept only on the sides named. Left is nil if its rows stay as they are.
func (crew Crew) Pair(m *Matches, keepLeft, keepRight bool) (left, right *Index, err error) {
	if m.unique() && !keepRight && (keepLeft || m.Alone == 0) {
		return nil, NewIndex(m.groupOfLeft), nil
	}
	most := m.Pairs + m.Alone*bit(keepLeft) + m.right.Rows*bit(keepRight)
	lefts, rights, used := make([]int32, 0, most), make([]int32, 0, most), make([]bool, m.right.Count)
	err = crew.inTurn(len(m.groupOfLeft), func(first, end int) {
		for row := int32(first); row < int32(end); row++ {
			if group := m.groupOfLeft[row]; group != Absent {
				used[group] = true
				for _, partner := range m.members.Of(int(group)) {
					lefts, rights = append(lefts, row), append(rights, partner)
				}
			} else if keepLeft {
				lefts, rights = append(lefts, row), append(rights, Absent)
			}
		}
	})
	for row := 0; keepRight && row < m.right.Rows; row++ {
		if !used[m.right.IDs[row]] {
			lefts, rights = append(lefts, Absent), append(rights, int32(row))
		}
	}
	return NewIndex(lefts), NewIndex(rights), err
}
