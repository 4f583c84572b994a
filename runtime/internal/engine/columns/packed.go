package columns

import "math"

type integer interface{ int8 | int16 | int32 | int64 }

// packed holds whole numbers in as few bytes each as the largest needs. Only the array of that width is in use.
type packed struct {
	width  int
	bytes1 paged[int8]
	bytes2 paged[int16]
	bytes4 paged[int32]
	bytes8 paged[int64]
}

func widthFor(low, high int64) int {
	switch {
	case low >= math.MinInt8 && high <= math.MaxInt8:
		return 1
	case low >= math.MinInt16 && high <= math.MaxInt16:
		return 2
	case low >= math.MinInt32 && high <= math.MaxInt32:
		return 4
	}
	return 8
}

// cover makes room for some rows, whose numbers need that width.
func (p *packed) cover(first, end, width int) {
	for p.width = max(p.width, 1); p.width < width; {
		*p = packed{2 * p.width, nil, widened[int16](p.bytes1), widened[int32](p.bytes2), widened[int64](p.bytes4)}
	}
	switch p.width {
	case 1:
		p.bytes1.cover(first, end)
	case 2:
		p.bytes2.cover(first, end)
	case 4:
		p.bytes4.cover(first, end)
	default:
		p.bytes8.cover(first, end)
	}
}

func widened[To, From integer](narrow paged[From]) (wide paged[To]) {
	for _, page := range narrow {
		converted := make([]To, len(page))
		convert(converted, page)
		wide = append(wide, converted)
	}
	return wide
}

func convert[To, From integer](into []To, from []From) {
	into = into[:len(from)]
	for i, value := range from {
		into[i] = To(value)
	}
}

func (p *packed) continued(rows int) packed {
	return packed{p.width, p.bytes1.continued(rows), p.bytes2.continued(rows), p.bytes4.continued(rows), p.bytes8.continued(rows)}
}

// pack writes numbers for which cover has made room.
func pack[From integer](p *packed, first int, values []From) {
	switch p.width {
	case 1:
		writeAs(p.bytes1, first, values)
	case 2:
		writeAs(p.bytes2, first, values)
	case 4:
		writeAs(p.bytes4, first, values)
	default:
		writeAs(p.bytes8, first, values)
	}
}

func writeAs[To, From integer](p paged[To], first int, values []From) {
	for len(values) > 0 {
		run := p.run(first, len(values))
		convert(run, values[:len(run)])
		first, values = first+len(run), values[len(run):]
	}
}

// unpack fills into with rows of one page, or with those at some places, which may be into itself.
func unpack[To integer](p *packed, into []To, first int, places []int32) {
	switch p.width {
	case 1:
		readAs(p.bytes1, into, first, places)
	case 2:
		readAs(p.bytes2, into, first, places)
	case 4:
		readAs(p.bytes4, into, first, places)
	default:
		readAs(p.bytes8, into, first, places)
	}
}

func readAs[To, From integer](p paged[From], into []To, first int, places []int32) {
	if places == nil {
		convert(into, p.run(first, len(into)))
		return
	}
	for i, place := range places[:len(into)] {
		into[i] = To(p.at(place))
	}
}
