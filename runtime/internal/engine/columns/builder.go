package columns

import (
	"math"
	"slices"
	"sync"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Builder makes a column from runs of rows. They may come in any order, and from several goroutines.
type Builder struct {
	// mutex is held alone to make room, and shared to fill it.
	mutex  sync.RWMutex
	rows   int
	values values
	// Text is held as codes for the entries of a dictionary.
	codes      Index
	dictionary dictionary
	// tested counts the entries that AllTexts has seen.
	tested int
}

// NewBuilder starts an empty column.
func NewBuilder(layout plan.Layout) *Builder {
	return &Builder{values: values{layout: layout, low: math.MaxInt64, high: math.MinInt64, share: newShare(0)}, codes: Index{share: newShare(0)}}
}

// scratch is memory for one Write.
type scratch struct {
	ints  []int64
	codes []int32
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Write copies the first rows of a vector to the rows from first on.
func (b *Builder) Write(first, rows int, v *plan.Vector) {
	if rows == 0 {
		return
	}
	room := scratches.Get().(*scratch)
	defer scratches.Put(room)
	var missing []bool
	if v.Missing != nil && slices.Contains(v.Missing[:rows], true) {
		missing = v.Missing[:rows]
	}
	if b.values.layout == plan.InTexts {
		b.writeTexts(first, v.Texts[:rows], missing, sized(&room.codes, rows))
		return
	}
	var ints []int64
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	if b.values.layout == plan.InInts {
		ints, low, high = bounded(v.Ints[:rows], missing, &room.ints)
	}
	to := &b.values
	b.mutex.Lock()
	b.rows, to.low, to.high = max(b.rows, first+rows), min(to.low, low), max(to.high, high)
	if to.cover(first, first+rows); missing != nil {
		to.missing.cover(first, first+rows)
	}
	b.mutex.Unlock()

	b.mutex.RLock()
	defer b.mutex.RUnlock()
	to.missing.write(first, missing)
	switch to.layout {
	case plan.InBools:
		to.bools.write(first, v.Bools[:rows])
	case plan.InFloats:
		to.floats.write(first, v.Floats[:rows])
	case plan.InWides:
		to.wides.write(first, v.Wides[:rows])
	default:
		pack(&to.ints, first, ints)
	}
}

// WriteSome is Write for some rows of a vector.
func (b *Builder) WriteSome(first int, rows []int32, v *plan.Vector) {
	b.Write(first, len(rows), &plan.Vector{
		Missing: some(v.Missing, rows), Bools: some(v.Bools, rows), Ints: some(v.Ints, rows),
		Wides: some(v.Wides, rows), Floats: some(v.Floats, rows), Texts: some(v.Texts, rows),
	})
}

func some[T any](values []T, rows []int32) []T {
	if len(values) == 0 {
		return nil
	}
	return gather(new([]T), values, rows)
}

// AllTexts reports whether the distinct texts that have come since it was last asked all pass a test.
func (b *Builder) AllTexts(pass func(string) bool) bool {
	for ; b.tested < b.dictionary.count; b.tested++ {
		if !pass(b.dictionary.texts.at(int32(b.tested))) {
			return false
		}
	}
	return true
}

// bounded gives the extremes of the numbers that are not missing, and the numbers with one of those in the place of the rest.
func bounded(ints []int64, missing []bool, room *[]int64) (_ []int64, low, high int64) {
	low, high = math.MaxInt64, math.MinInt64
	if missing != nil {
		present := slices.Index(missing, false)
		if present < 0 {
			return ints, low, high
		}
		filled, filler := sized(room, len(ints)), ints[present]
		for i, value := range ints {
			if missing[i] {
				value = filler
			}
			filled[i] = value
		}
		ints = filled
	}
	for _, value := range ints {
		low, high = min(low, value), max(high, value)
	}
	return ints, low, high
}

func (v *values) cover(first, end int) {
	switch v.layout {
	case plan.InBools:
		v.bools.cover(first, end)
	case plan.InFloats:
		v.floats.cover(first, end)
	case plan.InWides:
		v.wides.cover(first, end)
	case plan.InTexts:
		v.texts.cover(first, end)
	default:
		v.ints.cover(first, end, widthFor(v.low, v.high))
	}
}

func (b *Builder) writeTexts(first int, texts []string, missing []bool, codes []int32) {
	b.mutex.RLock()
	complete := b.dictionary.find(codes, texts, missing)
	b.mutex.RUnlock()

	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.rows = max(b.rows, first+len(texts)); !complete {
		b.dictionary.add(codes, texts, missing)
	}
	b.dictionary.judge(len(texts))
	b.codes.places.cover(first, first+len(texts), widthFor(0, int64(b.dictionary.count)))
	pack(&b.codes.places, first, codes)
}

// Bytes estimates the memory that the column takes so far.
func (b *Builder) Bytes() int {
	b.mutex.RLock()
	defer b.mutex.RUnlock()
	return b.valueBytes() + b.rows*b.codes.places.width
}

func (b *Builder) valueBytes() int {
	const wideBytes, headerBytes = 16, 16
	each := max(1, b.values.ints.width)
	switch b.values.layout {
	case plan.InTexts:
		return b.dictionary.count*headerBytes + b.dictionary.bytes
	case plan.InFloats:
		each = 8
	case plan.InWides:
		each = wideBytes
	}
	return b.rows * (each + bit(b.values.missing != nil))
}

// Column ends the writing.
func (b *Builder) Column() Column {
	made := b.values
	base := &Base{rows: b.rows, values: &made}
	made.count, made.share.Bytes = b.rows, int64(b.valueBytes())
	if made.layout == plan.InTexts {
		codes := b.codes
		codes.rows, codes.share.Bytes = b.rows, int64(b.rows*codes.places.width)
		codes.places.cover(0, 1, 1)
		base.codes, made.count, made.texts, made.missing = &codes, b.dictionary.count, b.dictionary.texts, b.dictionary.missing
	}
	// A Reader takes the value at place 0 for an absent row, and expects each page of missing to be whole or nil.
	made.cover(0, 1)
	for at := 0; made.missing != nil && at<<pageBits < made.count; at++ {
		if at == len(made.missing) {
			made.missing = append(made.missing, nil)
		} else if made.missing[at] != nil {
			made.missing.cover(at<<pageBits, min(made.count, (at+1)<<pageBits))
		}
	}
	return Column{Base: base}
}

// Of makes a column of the first rows of a vector.
func Of(layout plan.Layout, rows int, v *plan.Vector) Column {
	b := NewBuilder(layout)
	b.Write(0, rows, v)
	return b.Column()
}
