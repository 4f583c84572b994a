package cells

import "math/bits"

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

// decimals reads numbers such as -12.5, with up to eight digits before the mark and 19 in all.
func (c *run) decimals(to []float64, row int, mark byte) int {
	p := c.profile
	fraction, grouped := point, pointOrMark
	if mark == ',' {
		fraction, grouped = comma, commaOrMark
	}
	to = to[:len(c.places)]
	for ; row < len(to); row++ {
		text := c.cells[row*c.stride].Text
		at, ok := placeIn(c.text, text)
		if !ok || text == "" {
			break
		}
		minus := signOf(text)
		head, length, end := digitsAt(c.text, at+minus), len(text)-minus, at+len(text)
		before := min(bits.TrailingZeros64(nonDigits(head))>>3, length)
		after, zeroFirst := max(length-before-1, 0), byte(head) == 0
		if before == 0 || before > 1 && zeroFirst || before < length && text[minus+before] != mark ||
			before+after > 19 && (after > 19 || !zeroFirst) {
			break
		}
		last := digitsBefore(c.text, end, after)
		mantissa, odd := valueOf(head<<((64-8*before)&63))*tenTo(after)+valueOf(last), nonDigits(last)
		if after > 8 {
			middle, first := digitsBefore(c.text, end-8, after-8), digitsBefore(c.text, end-16, max(after-16, 0))
			mantissa, odd = mantissa+valueOf(middle)*1e8+valueOf(first)*1e16, odd|nonDigits(middle)|nonDigits(first)
		}
		x, same := nearestTo(mantissa, after)
		if odd != 0 || !same {
			break
		}
		found := fraction
		if before == length {
			found = whole
		} else if after == 3 && before <= 3 && !zeroFirst {
			found, before = grouped, before+after
		}
		to[row] = withSign(x, minus)
		p.noteComma(found, text)
		p.spellings.add(text, after)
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

// floats reads other numbers, and hands back to decimals after one with no exponent.
func (c *run) floats(to []float64, row int, mark byte) int {
	p := c.profile
	var n number
	for ; row < len(c.places); row++ {
		text := c.cells[row*c.stride].Text
		// 1e9 counts as having a decimal point, whichever mark the column has.
		if text == "" || !n.scan(text, mark) || n.scientific && mark != '.' {
			break
		}
		x, same := n.nearest()
		if !same {
			break
		}
		found := n.kind(text, mark)
		to[row] = x
		p.noteComma(found, text)
		p.noteDigits(&n, found, text)
		if p.kinds[found].add(text, c.places[row]); !n.scientific {
			return row + 1
		}
	}
	return row
}
