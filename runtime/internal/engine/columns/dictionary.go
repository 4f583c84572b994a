package columns

import (
	"hash/maphash"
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

type textSlot struct {
	hash uint32
	code int32
}

var textSeed = maphash.MakeSeed()

// slotOf gives the slot that has a text, or the free one where it belongs.
func (d *dictionary) slotOf(text string, hash uint32) *textSlot {
	mask := uint32(len(d.slots) - 1)
	for at := hash; ; at++ {
		if slot := &d.slots[at&mask]; slot.code == 0 || slot.hash == hash && d.texts.at(slot.code-1) == text {
			return slot
		}
	}
}

// find gives Absent to the texts that have no code yet, and reports whether there are none such.
func (d *dictionary) find(codes []int32, texts []string, missing []bool) (complete bool) {
	var signs int32
	for i, text := range texts {
		switch {
		case missing != nil && missing[i]:
			codes[i] = d.missingCode - 1
		case d.slots == nil:
			codes[i] = Absent
		default:
			codes[i] = d.slotOf(text, uint32(maphash.String(textSeed, text))).code - 1
		}
		signs |= codes[i]
	}
	return signs >= 0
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
			if 2*d.filled >= len(d.slots) {
				d.grow()
			}
			hash := uint32(maphash.String(textSeed, text))
			slot := d.slotOf(text, hash)
			if slot.code == 0 {
				*slot, d.filled = textSlot{hash, d.keep(text) + 1}, d.filled+1
			}
			codes[i] = slot.code - 1
		}
	}
}

func (d *dictionary) grow() {
	old := d.slots
	d.slots = make([]textSlot, max(16, 4*len(old)))
	mask := uint32(len(d.slots) - 1)
	for _, slot := range old {
		at := slot.hash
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
