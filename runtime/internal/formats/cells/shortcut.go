package cells

import "github.com/tabdat/tabdat-jupyter/runtime/internal/plan"

// shortCut does the work of both Profile.Add and Reader.set, with one look at each cell, for as long as the
// cells are spelt in the usual ways. It gives the first row that it leaves to those two.
func (r *Reader) shortCut(v *plan.Vector, c *run, row int, profiling bool) int {
	switch r.as {
	case asText:
		return c.texts(v.Texts, row, profiling)
	case asInteger:
		return c.integers(v.Ints, row)
	case asFloat:
		return c.floats(v.Floats, row, r.mark)
	case asBoolean:
		return c.booleans(v.Bools, row)
	case asMoment:
		return c.moments(v.Ints, row, r)
	}
	return row
}

func (c *run) texts(to []string, row int, profiling bool) int {
	p := c.profile
	for ; row < len(c.places); row++ {
		written := c.cells[row*c.stride].Text
		text := trim(written)
		if text == "" || markerOf(text) != 0 {
			break
		}
		to[row] = written
		if isLetter(text[0]) && stemOf(text) == 0 {
			p.kinds[other].add(text, c.places[row])
		} else if profiling {
			p.kinds[p.classify(text, c.places[row])].add(text, c.places[row])
		}
	}
	return row
}

func (c *run) integers(to []int64, row int) int {
	p := c.profile
	for ; row < len(c.places); row++ {
		text := c.cells[row*c.stride].Text
		digits, sign := text, int64(1)
		if len(text) > 1 && text[0] == '-' {
			digits, sign = text[1:], -1
		}
		value, plain := plainWhole(digits)
		if !plain || text == "" {
			break
		}
		to[row], p.before = sign*value, max(p.before, len(digits))
		p.kinds[whole].add(text, c.places[row])
	}
	return row
}

func (c *run) floats(to []float64, row int, mark byte) int {
	p := c.profile
	var n number
	for ; row < len(c.places); row++ {
		text := c.cells[row*c.stride].Text
		// 1e9 counts as having a decimal point, whichever mark the column has.
		if text == "" || !n.scan(text, mark) || n.scientific && mark != '.' {
			break
		}
		x, same, ok := n.nearest()
		if !ok || !same {
			break
		}
		found := n.kind(text, mark)
		to[row] = x
		p.noteDigits(&n, found)
		p.kinds[found].add(text, c.places[row])
	}
	return row
}

func (c *run) booleans(to []bool, row int) int {
	for ; row < len(c.places); row++ {
		text := c.cells[row*c.stride].Text
		value, ok := parseBoolean(text)
		if !ok {
			break
		}
		to[row] = value
		c.profile.kinds[boolean].add(text, c.places[row])
	}
	return row
}

func (c *run) moments(to []int64, row int, r *Reader) int {
	p := c.profile
	var m moment
	for ; row < len(c.places); row++ {
		text := trim(c.cells[row*c.stride].Text)
		if text == "" || !isDigit(text[0]) {
			break
		}
		found := m.scan(text)
		if found == other {
			break
		}
		to[row] = r.ticks(&m, found)
		p.noteClock(&m, text, c.places[row])
		p.kinds[found].add(text, c.places[row])
	}
	return row
}
