package columns

import "slices"

const (
	pageBits = 14
	pageRows = 1 << pageBits
)

// paged is an array in pieces, so that it grows without being copied, and a longer one can share a shorter one's.
type paged[T any] [][]T

// pagesOf shares the memory of a flat array.
func pagesOf[T any](flat []T) paged[T] { return slices.Collect(slices.Chunk(flat, pageRows)) }

// cover makes room for the rows from first up to end. Pages that it does not touch stay nil.
func (p *paged[T]) cover(first, end int) {
	for at := first >> pageBits; at<<pageBits < end; at++ {
		for len(*p) <= at {
			*p = append(*p, nil)
		}
		if page, needed := (*p)[at], min(pageRows, end-at<<pageBits); len(page) < needed {
			size := pageRows
			if at == 0 {
				size = min(pageRows, max(needed, 2*len(page)))
			}
			(*p)[at] = make([]T, size)
			copy((*p)[at], page)
		}
	}
}

// continued gives an array that shares the first rows, and may be written after them.
func (p paged[T]) continued(rows int) paged[T] {
	shared := slices.Clone(p[:min(len(p), (rows+pageRows-1)>>pageBits)])
	if last := rows >> pageBits; last < len(shared) {
		shared[last] = slices.Clone(shared[last][:min(len(shared[last]), rows%pageRows)])
	}
	return shared
}

// run gives the rows from first on that stand in one page, at most so many.
func (p paged[T]) run(first, most int) []T {
	page := p[first>>pageBits][first%pageRows:]
	return page[:min(most, len(page))]
}

func (p paged[T]) at(row int32) T { return p[row>>pageBits][row&(pageRows-1)] }

func (p paged[T]) write(first int, values []T) {
	for len(values) > 0 {
		n := copy(p.run(first, len(values)), values)
		first, values = first+n, values[n:]
	}
}

// view gives rows of one page, or gathers those at some places into room.
func (p paged[T]) view(room *[]T, first, rows int, places []int32) []T {
	if places == nil {
		return p.run(first, rows)
	}
	values := sized(room, rows)
	for i, place := range places {
		values[i] = p.at(place)
	}
	return values
}

// sized gives a slice of that length in memory that is used again and again.
func sized[T any](room *[]T, length int) []T {
	if cap(*room) < length {
		*room = make([]T, length)
	}
	return (*room)[:length]
}

// bit is 1 for true. The compiler makes no branch of it, which on data in random order would be mispredicted.
func bit(flag bool) (n int) {
	if flag {
		n = 1
	}
	return n
}
