package columns

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"unsafe"
)

// dictionary gives texts the codes 0, 1, 2 and so on, and keeps a copy of each. A missing text has a code too.
type dictionary struct {
	texts        paged[string]
	missing      paged[bool]
	count, bytes int
	// missingCode and the codes in slots are one more than the true ones, so that 0 is none.
	missingCode int32
	slots       []textSlot
	filled      int
	// block is where copies go, since an allocation for each would cost more than all the rest.
	block []byte
	// met counts the rows so far. Once careless, the dictionary gives each text a new code.
	met      int
	careless bool
}

// textSlot has all the bytes of a short text in its two words, and the hash of a longer one.
type textSlot struct {
	head, tail uint64
	length     uint32
	code       int32
}

const longestShort = 16

var textSeed = maphash.MakeSeed()

func wordsOf(text string) (head, tail uint64) {
	bytes := unsafe.Slice(unsafe.StringData(text), len(text))
	switch n := len(bytes); {
	case n > longestShort:
		return maphash.String(textSeed, text), 0
	case n >= 8:
		return binary.LittleEndian.Uint64(bytes), binary.LittleEndian.Uint64(bytes[n-8:])
	case n >= 4:
		return uint64(binary.LittleEndian.Uint32(bytes)), uint64(binary.LittleEndian.Uint32(bytes[n-4:]))
	case n > 0:
		return uint64(bytes[0]) | uint64(bytes[n/2])<<8, uint64(bytes[n-1])
	}
	return 0, 0
}

// mixed spreads two words over all the bits of one. The constants are odd, and otherwise arbitrary.
func mixed(head, tail uint64) uint64 {
	high, low := bits.Mul64(head^0x9E3779B97F4A7C15, tail^0xD1B54A32D192ED03)
	return (high ^ low) * 0x9E3779B97F4A7C15 >> 32
}

// slotOf gives the slot that has a text, or the free one where it belongs.
func (d *dictionary) slotOf(text string, head, tail uint64) *textSlot {
	slots := d.slots
	for at := mixed(head, tail); ; at++ {
		slot := &slots[at&uint64(len(slots)-1)]
		if slot.head == head && slot.tail == tail && slot.length == uint32(len(text)) &&
			(len(text) <= longestShort || d.texts.at(slot.code-1) == text) || slot.code == 0 {
			return slot
		}
	}
}

// find gives Absent to the texts that have no code yet, and reports whether there are none such.
func (d *dictionary) find(codes []int32, texts []string, missing []bool) (complete bool) {
	slots, codes := d.slots, codes[:len(texts)]
	for i, text := range texts {
		if codes[i] = Absent; slots == nil {
			continue
		}
		head, tail := wordsOf(text)
		// Most short texts are in the first slot that is tried, and need no call.
		slot := &slots[mixed(head, tail)&uint64(len(slots)-1)]
		if slot.head != head || slot.tail != tail || slot.length != uint32(len(text)) || len(text) > longestShort {
			slot = d.slotOf(text, head, tail)
		}
		codes[i] = slot.code - 1
	}
	return withMissing(codes, missing, d.missingCode-1)
}

// add gives a code to each text for which find had none.
func (d *dictionary) add(codes []int32, texts []string, missing []bool) {
	for i, text := range texts {
		switch {
		case codes[i] != Absent:
		case missing != nil && missing[i]:
			if d.missingCode == 0 {
				d.missing.cover(d.count, d.count+1)
				d.missing.run(d.count, 1)[0] = true
				d.missingCode = d.keep("") + 1
			}
			codes[i] = d.missingCode - 1
		case d.careless:
			codes[i] = d.keep(text)
		default:
			// A small table is kept emptier, since each collision is a branch mispredicted.
			if 2*d.filled >= len(d.slots) || 16*d.filled >= len(d.slots) && len(d.slots) < 1<<10 {
				d.grow()
			}
			head, tail := wordsOf(text)
			slot := d.slotOf(text, head, tail)
			if slot.code == 0 {
				*slot, d.filled = textSlot{head, tail, uint32(len(text)), d.keep(text) + 1}, d.filled+1
			}
			codes[i] = slot.code - 1
		}
	}
}

func (d *dictionary) grow() {
	old := d.slots
	d.slots = make([]textSlot, max(16, 2*len(old)))
	mask := uint64(len(d.slots) - 1)
	for _, slot := range old {
		at := mixed(slot.head, slot.tail)
		for slot.code != 0 && d.slots[at&mask].code != 0 {
			at++
		}
		if slot.code != 0 {
			d.slots[at&mask] = slot
		}
	}
}

func (d *dictionary) keep(text string) (code int32) {
	const largestBlock = 1 << 16
	if len(text) > cap(d.block)-len(d.block) {
		d.block = make([]byte, 0, max(len(text), min(largestBlock, 2*cap(d.block)+64)))
	}
	start := len(d.block)
	d.block = append(d.block, text...)
	d.texts.cover(d.count, d.count+1)
	d.texts.run(d.count, 1)[0] = unsafe.String(unsafe.SliceData(d.block[start:]), len(text))
	d.count, d.bytes = d.count+1, d.bytes+len(text)
	return int32(d.count - 1)
}

// judge notes that more rows were met, and stops looking for repeats if many rows have shown few.
func (d *dictionary) judge(rows int) {
	const many = 1 << 18
	if d.met += rows; d.filled > many && d.filled > d.met/10*9 {
		d.careless, d.slots = true, nil
	}
}
