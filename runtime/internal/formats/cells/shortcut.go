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
		for {
			odd := c.decimals(v.Floats, row, r.mark)
			if row = c.floats(v.Floats, odd, r.mark); row == odd {
				return row
			}
		}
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
		if to[row] = written; p.kinds[other].count > 0 && isWord(written) {
			p.kinds[other].count++
			continue
		}
		text := trim(written)
		if text == "" || markerOf(text) != 0 {
			to[row] = ""
			break
		}
		if profiling {
			p.kinds[p.classify(text, c.places[row])].add(text, c.places[row])
		}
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
		text, found := c.cells[row*c.stride].Text, date
		if !m.scanISO(text) {
			if text == "" || !isDigit(text[0]) || trim(text) != text {
				break
			}
			if found = m.scan(text); found == other {
				break
			}
		}
		to[row] = r.ticks(&m, found)
		p.noteClock(&m, text, c.places[row])
		p.kinds[found].add(text, c.places[row])
	}
	return row
}
