package plan

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Levels gives distinct values the codes 0, 1, 2 and so on, in the order in which it first meets them.
// Once it stands in a plan it must meet no more. Its values are not lists.
type Levels struct {
	Type expr.Type
	// Values has a row for each code.
	Values Vector
	// A value is in byKey if it fits in a key, as all do but the longer texts.
	byKey  keyTable
	byText map[string]int
}

// NewLevels starts with no values.
func NewLevels(t expr.Type) *Levels {
	return &Levels{Type: t, byKey: keyTable{slots: []int32{NoLevel, NoLevel}}, byText: map[string]int{}}
}

// Count gives the number of codes.
func (l *Levels) Count() int { return len(l.byKey.keys) }

// Value gives what a code stands for.
func (l *Levels) Value(code int) result.Value { return l.Values.Value(code, l.Type) }

// NoLevel is the code of a missing value, and of one that Levels has not met.
const NoLevel = -1

// keysAtOnce is how many keys are made before any is sought.
const keysAtOnce = 256

// Meet appends the codes of some rows of a vector, none of them missing, and gives new values new codes.
func (l *Levels) Meet(codes []int, v *Vector, rows []int) []int {
	var room [keysAtOnce]levelKey
	for some := range slices.Chunk(rows, keysAtOnce) {
		held := len(codes)
		codes = slices.Grow(codes, len(some))[:held+len(some)]
		keys, found := l.keys(room[:], v, some), codes[held:]
		l.byKey.findAll(found, keys)
		for i, code := range found {
			if code != NoLevel {
				continue
			}
			// Panels and clusters usually come in runs, which need no second look-up.
			if i > 0 && keys[i] == keys[i-1] && (!l.isLong(keys[i]) || v.Texts[some[i]] == v.Texts[some[i-1]]) {
				found[i] = found[i-1]
			} else {
				found[i] = l.meet(keys[i], v, some[i])
			}
		}
	}
	return codes
}

// meet is for a value that is a long text, or else is new unless one of the last few rows had it.
func (l *Levels) meet(key levelKey, v *Vector, row int) int {
	if l.isLong(key) {
		if code, found := l.byText[v.Texts[row]]; found {
			return code
		}
		l.byText[v.Texts[row]] = l.Count()
		// It takes its code under a key that no row has.
		key.low = uint64(len(l.byText))
	} else if code := l.byKey.find(key); code != NoLevel {
		return code
	}
	l.byKey.add(key)
	switch LayoutOf(l.Type) {
	case InInts:
		l.Values.Ints = append(l.Values.Ints, v.Ints[row])
	case InFloats:
		l.Values.Floats = append(l.Values.Floats, v.Floats[row])
	case InBools:
		l.Values.Bools = append(l.Values.Bools, v.Bools[row])
	case InWides:
		l.Values.Wides = append(l.Values.Wides, v.Wides[row])
	default:
		l.Values.Texts = append(l.Values.Texts, v.Texts[row])
	}
	return l.Count() - 1
}

// Find fills codes with those of a vector's first rows. It may be called from several goroutines.
func (l *Levels) Find(codes []int, v *Vector) {
	var room [keysAtOnce]levelKey
	var rows [keysAtOnce]int
	for from := 0; from < len(codes); from += keysAtOnce {
		some := rows[:min(keysAtOnce, len(codes)-from)]
		for i := range some {
			some[i] = from + i
		}
		keys := l.keys(room[:], v, some)
		l.byKey.findAll(codes[from:], keys)
		for i, row := range some {
			if v.Missing != nil && v.Missing[row] {
				codes[row] = NoLevel
			} else if l.isLong(keys[i]) {
				if code, found := l.byText[v.Texts[row]]; found {
					codes[row] = code
				}
			}
		}
	}
}

// levelKey is equal for two values of a type just when they are of one level.
type levelKey struct{ low, high uint64 }

// isLong says that a key stands for some text that does not fit in one.
func (l *Levels) isLong(key levelKey) bool { return key.high == tooLong && LayoutOf(l.Type) == InTexts }

// tooLong is the high half of no text that fits, since its top byte is the length.
const tooLong = math.MaxUint64

func (l *Levels) keys(room []levelKey, v *Vector, rows []int) []levelKey {
	switch LayoutOf(l.Type) {
	case InInts:
		for i, row := range rows {
			room[i] = levelKey{low: uint64(v.Ints[row])}
		}
	case InFloats:
		for i, row := range rows {
			room[i] = floatKey(v.Floats[row])
		}
	case InBools:
		for i, row := range rows {
			room[i] = boolKey(v.Bools[row])
		}
	case InWides:
		for i, row := range rows {
			room[i] = levelKey{v.Wides[row].LowBits(), uint64(v.Wides[row].HighBits())}
		}
	default:
		for i, row := range rows {
			room[i] = textKey(v.Texts[row])
		}
	}
	return room[:len(rows)]
}

// floatKey makes one level of both zeros, and one of all NaNs, as the engines do.
func floatKey(value float64) levelKey {
	switch {
	case value == 0:
		return levelKey{}
	case math.IsNaN(value):
		return levelKey{high: 1}
	}
	return levelKey{low: math.Float64bits(value)}
}

func boolKey(value bool) levelKey {
	if value {
		return levelKey{low: 1}
	}
	return levelKey{}
}

// textKey holds up to 15 bytes and their number.
func textKey(text string) levelKey {
	var bytes [16]byte
	if len(text) >= len(bytes) {
		return levelKey{high: tooLong}
	}
	bytes[15] = byte(copy(bytes[:], text))
	return levelKey{binary.LittleEndian.Uint64(bytes[:8]), binary.LittleEndian.Uint64(bytes[8:])}
}

// keyTable is a hash table with double hashing (Knuth, The Art of Computer Programming, 6.4).
// Whole numbers that are close get slots that are close, so the usual ids index it as they would an array.
type keyTable struct {
	// slots are a power of two in number, and at most half are in use. Each has a code or NoLevel.
	slots []int32
	// keys has one for each code.
	keys []levelKey
}

func mix(key levelKey) uint64 {
	high, low := bits.Mul64(key.low^key.high*0xbf58476d1ce4e5b9, 0x9e3779b97f4a7c15)
	return (high ^ low) * 0x94d049bb133111eb >> 32
}

func (t *keyTable) home(key levelKey) uint64 {
	mask := uint64(len(t.slots) - 1)
	return (key.low + mix(levelKey{key.low &^ mask, key.high})) & mask
}

// slot gives the position that has a key's code, or else the one that would get it.
func (t *keyTable) slot(key levelKey) uint64 {
	i := t.home(key)
	for t.slots[i] != NoLevel && t.keys[t.slots[i]] != key {
		i = (i + (mix(key) | 1)) & uint64(len(t.slots)-1)
	}
	return i
}

func (t *keyTable) find(key levelKey) int { return int(t.slots[t.slot(key)]) }

// findAll reads every home slot before it compares any key, so that it waits for many cache misses at a time.
func (t *keyTable) findAll(codes []int, keys []levelKey) {
	for i, key := range keys {
		codes[i] = int(t.slots[t.home(key)])
	}
	for i, key := range keys {
		if code := codes[i]; code != NoLevel && t.keys[code] != key {
			codes[i] = t.find(key)
		}
	}
}

// add gives a key the next code.
func (t *keyTable) add(key levelKey) {
	from := len(t.keys)
	if from == cap(t.keys) {
		t.keys = slices.Grow(t.keys, from)
	}
	if t.keys = append(t.keys, key); 2*len(t.keys) > len(t.slots) {
		t.slots, from = slices.Repeat([]int32{NoLevel}, 2*len(t.slots)), 0
	}
	for code := from; code < len(t.keys); code++ {
		t.slots[t.slot(t.keys[code])] = int32(code)
	}
}
