package dta

import (
	"math"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

const (
	// firstWithTags is the format of Stata 8, which took the largest whole numbers of each type for .a to .z.
	firstWithTags = 113
	// oldDotDouble is the missing double of formats up to 105.
	oldDotDouble = 0x1p333
)

// dot gives the least number that is missing in this file's format.
func (f *file) dot(s storage) float64 {
	if f.release < firstWithTags && s >= longType {
		return math.Ldexp(1, 8*s.width()-1) - 1
	}
	return s.dot()
}

func (f *file) tag(s storage, x float64) byte {
	if f.release < firstWithTags {
		return 0
	}
	return s.tag(x)
}

// oldStorage reads a type of the formats before 111: a number's initial, or a string's width plus 127.
func oldStorage(code storage) storage {
	switch code {
	case 'b':
		return byteType
	case 'i':
		return intType
	case 'l':
		return longType
	case 'f':
		return floatType
	case 'd':
		return doubleType
	}
	return max(code, 127) - 127
}

// readShortLabelSets is for the formats before 108, whose codes have two bytes and whose labels eight.
func (f *file) readShortLabelSets() {
	for f.at < f.size && f.err == nil {
		count := f.number(2)
		set := &expr.ValueLabels{Name: f.text(f.bytes(uint64(f.name))), Texts: map[int64]string{}}
		f.bytes(1)
		codes, texts := f.bytes(2*count), f.bytes(8*count)
		for i := 0; f.err == nil && i < int(count); i++ {
			set.Texts[int64(int16(f.order.Uint16(codes[2*i:])))] = f.text(texts[8*i:][:8])
		}
		f.labelSets[set.Name] = set
	}
}
