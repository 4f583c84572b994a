package columns

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// numbering gives whole numbers the codes 0, 1, 2 and so on as it meets them. While they lie close together
// they index an array, and after that a hash table. Both hold one more than the code, so that 0 is none.
type numbering struct {
	count       int32
	missingCode int32
	origin      int64
	byOffset    []int32
	slots       []numberSlot
}

type numberSlot struct {
	number int64
	code   int32
}

func (n *numbering) slotOf(number int64) *numberSlot {
	// Fibonacci hashing (Knuth, volume 3, 6.4), after folding in the high half, where a DOUBLE has its digits.
	at := (uint64(number) ^ uint64(number)>>32) * 0x9E3779B97F4A7C15 >> bits.LeadingZeros64(uint64(len(n.slots)-1))
	for ; ; at++ {
		if slot := &n.slots[at&uint64(len(n.slots)-1)]; slot.code == 0 || slot.number == number {
			return slot
		}
	}
}

// find gives Absent to the numbers that have no code yet, and reports whether there are none such.
func (n *numbering) find(codes []int32, numbers []int64, missing []bool) (complete bool) {
	codes = codes[:len(numbers)]
	if byOffset, origin := n.byOffset, n.origin; n.slots == nil {
		for i, number := range numbers {
			code := int32(0)
			if offset := uint64(number - origin); offset < uint64(len(byOffset)) {
				code = byOffset[offset]
			}
			codes[i] = code - 1
		}
	} else {
		for i, number := range numbers {
			codes[i] = n.slotOf(number).code - 1
		}
	}
	return withMissing(codes, missing, n.missingCode-1)
}

// withMissing gives missing rows their code, and reports whether none is then Absent.
func withMissing(codes []int32, missing []bool, code int32) (complete bool) {
	for i := 0; missing != nil && i < len(codes); i++ {
		if missing[i] {
			codes[i] = code
		}
	}
	var signs int32
	for _, code := range codes {
		signs |= code
	}
	return signs >= 0
}

// add gives a code to each number for which find had none.
func (n *numbering) add(codes []int32, numbers []int64, missing []bool) {
	for i, number := range numbers {
		if codes[i] != Absent {
			continue
		}
		code := &n.missingCode
		if missing == nil || !missing[i] {
			code = n.placeOf(number)
		}
		if *code == 0 {
			n.count++
			*code = n.count
		}
		codes[i] = *code - 1
	}
}

func (n *numbering) placeOf(number int64) *int32 {
	if n.slots == nil && uint64(number-n.origin) >= uint64(len(n.byOffset)) {
		n.reach(number)
	}
	if n.slots == nil {
		return &n.byOffset[number-n.origin]
	}
	if 2*int(n.count) >= len(n.slots) || 16*int(n.count) >= len(n.slots) && len(n.slots) < 1<<10 {
		n.rehash()
	}
	slot := n.slotOf(number)
	slot.number = number
	return &slot.code
}

// reach makes the array at least twice as long, so that it has a place for a number, or gives it up.
func (n *numbering) reach(number int64) {
	const longest, farthest = 1 << 23, 1 << 61
	if n.byOffset == nil {
		n.origin = number
	}
	low, high := min(number, n.origin), max(number, n.origin+int64(len(n.byOffset)))
	if low < -farthest || high > farthest || high-low > longest {
		n.rehash()
		return
	}
	spare := (high-low)/2 + 16
	longer := make([]int32, high-low+2*spare)
	copy(longer[n.origin-low+spare:], n.byOffset)
	n.origin, n.byOffset = low-spare, longer
}

func (n *numbering) rehash() {
	old := n.slots
	n.slots = make([]numberSlot, max(2*len(old), 2<<bits.Len32(uint32(n.count)+4)))
	for _, slot := range old {
		if slot.code != 0 {
			*n.slotOf(slot.number) = slot
		}
	}
	for offset, code := range n.byOffset {
		if number := n.origin + int64(offset); code != 0 {
			*n.slotOf(number) = numberSlot{number, code}
		}
	}
	n.byOffset = nil
}

// Grouper numbers the combinations of keys as it meets them. Missing is a value like any other.
type Grouper struct{ keys []groupedKey }

// groupedKey numbers one key's values, and their pairs with the combinations of the keys before it.
type groupedKey struct {
	layout         plan.Layout
	numbers, pairs numbering
	texts          dictionary
}

// NewGrouper takes the layout of each key, of which there is at least one.
func NewGrouper(layouts ...plan.Layout) *Grouper {
	g := &Grouper{make([]groupedKey, len(layouts))}
	for i, layout := range layouts {
		g.keys[i].layout = layout
	}
	return g
}

// Meet fills ids, and gives new combinations the next numbers in the order of their rows.
func (g *Grouper) Meet(ids []int32, keys []*plan.Vector) { g.number(ids, keys, true) }

// Count is how many combinations it has met.
func (g *Grouper) Count() int {
	last := &g.keys[len(g.keys)-1]
	if len(g.keys) > 1 {
		return int(last.pairs.count)
	}
	return int(last.numbers.count) + last.texts.count
}

// Find fills ids, with Absent for a combination that was not met. It may be called from several goroutines.
func (g *Grouper) Find(ids []int32, keys []*plan.Vector) { g.number(ids, keys, false) }

func (g *Grouper) number(ids []int32, keys []*plan.Vector, adding bool) {
	room := scratches.Get().(*scratch)
	defer scratches.Put(room)
	g.keys[0].number(ids, keys[0], &room.ints, adding)
	for k := 1; k < len(keys); k++ {
		key, codes := &g.keys[k], sized(&room.codes, len(ids))
		key.number(codes, keys[k], &room.ints, adding)
		pairs := sized(&room.ints, len(ids))
		for i, code := range codes {
			pairs[i] = int64(ids[i])<<32 | int64(code)
		}
		if !key.pairs.find(ids, pairs, nil) && adding {
			key.pairs.add(ids, pairs, nil)
		}
	}
}

func (k *groupedKey) number(codes []int32, v *plan.Vector, room *[]int64, adding bool) {
	rows, numbers, texts := len(codes), v.Ints, v.Texts
	switch k.layout {
	case plan.InBools:
		numbers = sized(room, rows)
		for i := range numbers {
			numbers[i] = int64(bit(v.Bools[i]))
		}
	case plan.InFloats:
		numbers = sized(room, rows)
		for i, x := range v.Floats[:rows] {
			// Small whole numbers, such as the bins of a histogram, then lie close together. Only NaNs have such keys by their order.
			if whole := int32(x); float64(whole) == x {
				numbers[i] = int64(whole)
			} else {
				numbers[i] = int64(min(orderOfFloat(x), 0xFFF8<<48))
			}
		}
	case plan.InWides:
		texts = slices.Grow([]string(nil), rows)
		for i := range rows {
			texts = append(texts, unsafe.String((*byte)(unsafe.Pointer(&v.Wides[i])), unsafe.Sizeof(v.Wides[i])))
		}
	}
	if k.layout == plan.InTexts || k.layout == plan.InWides {
		if !k.texts.find(codes, texts[:rows], v.Missing) && adding {
			k.texts.add(codes, texts[:rows], v.Missing)
		}
	} else if !k.numbers.find(codes, numbers[:rows], v.Missing) && adding {
		k.numbers.add(codes, numbers[:rows], v.Missing)
	}
}
