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
			short := c.shortFloats(v.Floats, row, r.mark)
			if row = c.floats(v.Floats, short, r.mark); row == short {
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

// integers leaves the column's first to Profile.Add, which remembers it.
func (c *run) integers(to []int64, first int) (row int) {
	p := c.profile
	if p.kinds[whole].count == 0 {
		return first
	}
	to = to[:len(c.places)]
	for row = first; row < len(to); row++ {
		text := c.cells[row*c.stride].Text
		if text == "" {
			break
		}
		minus := signOf(text)
		length := len(text) - minus
		var value int64
		if at, ok := placeIn(c.text, text); ok && len(text) <= 8 && length > 0 {
			word := digitsAt(c.text, at) >> (8 * minus & 63)
			leadingZero := byte(word) == 0 && length > 1
			if word <<= (64 - 8*length) & 63; nonDigits(word) != 0 || leadingZero {
				break
			}
			value = int64(valueOf(word))
		} else if value, ok = plainWhole(text[minus:]); !ok || length == 0 {
			break
		}
		if to[row] = value * int64(1-2*minus); length > p.before {
			p.before = length
		}
	}
	p.kinds[whole].count += int64(row - first)
	return row
}

// shortFloats reads numbers such as -12.5, of up to eight bytes.
func (c *run) shortFloats(to []float64, row int, mark byte) int {
	p := c.profile
	fraction, grouped := point, pointOrMark
	if mark == ',' {
		fraction, grouped = comma, commaOrMark
	}
	to = to[:len(c.places)]
	for ; row < len(to); row++ {
		text := c.cells[row*c.stride].Text
		at, ok := placeIn(c.text, text)
		if !ok || text == "" || len(text) > 8 {
			break
		}
		minus := signOf(text)
		word, before := digitsAt(c.text, at)>>(8*minus&63), len(text)-minus
		lead := byte(word)
		word <<= (64 - 8*before) & 63
		found, after := whole, 0
		if odd := nonDigits(word); odd != 0 {
			word, after = withoutMark(word, odd)
			if odd&(odd-1) != 0 || before == 0 || text[len(text)-1-after] != mark {
				break
			}
			found, before = fraction, before-after-1
		}
		if before == 0 || lead == 0 && before > 1 {
			break
		}
		if after == 3 && before <= 3 && lead != 0 {
			found, before = grouped, before+after
		}
		// The sign comes last, so that -0.0 keeps it.
		to[row] = float64(int64(valueOf(word))) / powers[after&7].ten * float64(1-2*minus)
		if before > p.before || after > p.after {
			p.before, p.after = max(p.before, before), max(p.after, after)
		}
		if seen := &p.kinds[found]; seen.count > 0 {
			seen.count++
		} else {
			seen.add(text, c.places[row])
		}
	}
	return row
}

// floats reads numbers of any length, and hands back to shortFloats after a short one.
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
		if p.kinds[found].add(text, c.places[row]); len(text) <= 8 {
			return row + 1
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
