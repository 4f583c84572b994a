package columns

import "math/bits"

// Group numbers the combinations of some keys in their order, missing last. Without keys there is one group, even of no rows.
func (crew Crew) Group(rows int, keys []Column) (Groups, error) {
	if len(keys) == 0 {
		return Groups{Rows: rows, Count: 1}, nil
	}
	ordinals, err := crew.ordinalsOf(Ascending(keys...))
	if err != nil {
		return Groups{}, err
	}
	// A bit for each combination is cheaper than a sort until there are some dozens for each row.
	if span, fits := spanOf(ordinals); fits && span <= min(MaxRows, 32*uint64(rows)+1024) {
		return crew.groupDensely(rows, ordinals, span)
	}
	sorted, err := crew.sortOrdinals(rows, ordinals)
	if err != nil {
		return Groups{}, err
	}
	return crew.groupsOf(sorted)
}

func (crew Crew) groupsOf(sorted keyed) (Groups, error) {
	groups := Groups{Rows: len(sorted.rows), IDs: make([]int32, len(sorted.rows))}
	err := crew.inTurn(groups.Rows, func(first, end int) {
		for i := first; i < end; i++ {
			groups.Count += bit(i == 0 || sorted.keys[i] != sorted.keys[i-1])
			groups.IDs[sorted.rows[i]] = int32(groups.Count - 1)
		}
	})
	return groups, err
}

// groupDensely marks the combinations that occur. A row's group is then the number of marks before its own.
func (crew Crew) groupDensely(rows int, ordinals []ordinal, span uint64) (Groups, error) {
	ids, words := make([]int32, rows), (span+63)/64
	var marksOfEach [][]uint64
	if err := crew.Chunks(rows, func() func(first, rows int) error {
		folds, room, marks := foldsOf(ordinals), make([]uint64, min(rows, ChunkRows)), make([]uint64, words)
		marksOfEach = append(marksOfEach, marks)
		return func(first, rows int) error {
			codes, into := room[:rows], ids[first:first+rows]
			clear(codes)
			for _, fold := range folds {
				fold(codes, first)
			}
			for i, code := range codes {
				into[i] = int32(code)
				marks[code/64] |= 1 << (code % 64)
			}
			return nil
		}
	}); err != nil {
		return Groups{}, err
	}
	marks, before, count := marksOfEach[0], make([]int32, words), 0
	for word := range marks {
		for _, others := range marksOfEach[1:] {
			marks[word] |= others[word]
		}
		before[word], count = int32(count), count+bits.OnesCount64(marks[word])
	}
	// Codes that are all in use, but for the last, which is for missing, are the groups' numbers already.
	if last := span - 1; uint64(count) == last+marks[last/64]>>(last%64) {
		return Groups{rows, count, ids}, nil
	}
	return Groups{rows, count, ids}, crew.Chunks(rows, func() func(first, rows int) error {
		return func(first, rows int) error {
			chunk := ids[first : first+rows]
			for i, code := range chunk {
				chunk[i] = before[code>>6] + int32(bits.OnesCount64(marks[code>>6]&(1<<(code&63)-1)))
			}
			return nil
		}
	})
}

func (g Groups) of(row int32) int32 {
	if g.IDs == nil {
		return 0
	}
	return g.IDs[row]
}

// Firsts gives the first row of each group of rows that have IDs.
func (g Groups) Firsts() *Index {
	firsts := make([]int32, g.Count)
	for row := len(g.IDs) - 1; row >= 0; row-- {
		firsts[g.IDs[row]] = int32(row)
	}
	return NewIndex(firsts)
}

// Spread gives each row its group's value, from a column that has one for each group.
func (g Groups) Spread() *Picker {
	if g.IDs == nil {
		return NewPicker(Cycle(1, g.Rows))
	}
	return NewPicker(NewIndex(g.IDs))
}

// Members lists rows group by group.
type Members struct {
	Rows []int32
	// ends has where each group's rows end.
	ends []int32
}

// Of gives the rows of a group.
func (m Members) Of(group int) []int32 {
	if group == 0 {
		return m.Rows[:m.ends[0]]
	}
	return m.Rows[m.ends[group-1]:m.ends[group]]
}

// Members lists each group's rows in an order, which is nil for that in which they stand.
func (crew Crew) Members(g Groups, order []int32) (Members, error) {
	if g.IDs == nil && order != nil {
		return Members{order, []int32{int32(g.Rows)}}, nil
	}
	m := Members{make([]int32, g.Rows), make([]int32, g.Count)}
	for _, id := range g.IDs {
		m.ends[id]++
	}
	toStarts(m.ends)
	var rows, ids [ChunkRows]int32
	return m, crew.inTurn(g.Rows, func(first, end int) {
		// Each jump through memory has a loop of its own, in which the processor overlaps them.
		for i := range end - first {
			if rows[i] = int32(first + i); order != nil {
				rows[i] = order[first+i]
			}
		}
		for i, row := range rows[:end-first] {
			ids[i] = g.of(row)
		}
		for i, id := range ids[:end-first] {
			ids[i] = m.ends[id]
			m.ends[id]++
		}
		for i, place := range ids[:end-first] {
			m.Rows[place] = rows[i]
		}
	})
}

// eachGroup is Tasks for groups, which are handed out many at a time.
func (crew Crew) eachGroup(count int, do func(group int)) error {
	step := max(1, min(ChunkRows, count/64))
	return crew.Tasks((count+step-1)/step, func() func(int) error {
		return func(task int) error {
			for group := task * step; group < min(count, (task+1)*step); group++ {
				do(group)
			}
			return nil
		}
	})
}

// Where lists the rows in which a column of booleans is true, of which there are so many.
func (crew Crew) Where(condition Column, count int) (*Index, error) {
	// The last place is written and not counted.
	places, found, reader := make([]int32, count+1), 0, condition.Reader()
	err := crew.inTurn(condition.Len(), func(first, end int) {
		v, next := reader.Read(first, end-first), found
		for i, flag := range v.Bools {
			places[next] = int32(first + i)
			next += bit(flag) &^ bit(v.IsMissing(i))
		}
		found = next
	})
	return NewIndex(places[:count]), err
}

// CountTrue counts the rows in which a column of booleans is true.
func (crew Crew) CountTrue(condition Column) (count int, err error) {
	reader := condition.Reader()
	err = crew.inTurn(condition.Len(), func(first, end int) {
		v, found := reader.Read(first, end-first), 0
		for i, flag := range v.Bools {
			found += bit(flag) &^ bit(v.IsMissing(i))
		}
		count += found
	})
	return count, err
}
