package columns

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
)

// keyed is sort keys, each with the row that it belongs to.
type keyed struct {
	keys []uint64
	rows []int32
}

func (k keyed) part(start, end int32) keyed { return keyed{k.keys[start:end], k.rows[start:end]} }

// shiftFor gives where the highest so many bits start among those in which some keys differ, and whether there are any.
func shiftFor(keys []uint64, digitBits int) (shift int, differ bool) {
	var varying uint64
	for _, key := range keys {
		varying |= key ^ keys[0]
	}
	return max(0, bits.Len64(varying)-digitBits), varying != 0
}

// toStarts turns counts into the sums of those before them.
func toStarts(counts []int32) {
	var total int32
	for i, count := range counts {
		counts[i], total = total, total+count
	}
}

// sortKeys is a stable radix sort from the highest digit. After one pass the parts fit in a cache, and go to the workers.
func (crew Crew) sortKeys(keys []uint64) (keyed, error) {
	const digitBits, mask = 11, 1<<11 - 1
	shift, _ := shiftFor(keys, digitBits)
	sorted := keyed{make([]uint64, len(keys)), make([]int32, len(keys))}
	var ends [mask + 1]int32
	for _, key := range keys {
		ends[key>>shift&mask]++
	}
	toStarts(ends[:])
	starts := ends
	if err := crew.inTurn(len(keys), func(first, end int) {
		for row := first; row < end; row++ {
			at := &ends[keys[row]>>shift&mask]
			sorted.keys[*at], sorted.rows[*at] = keys[row], int32(row)
			*at++
		}
	}); err != nil || shift == 0 {
		return sorted, err
	}
	if len(keys) < pageRows {
		crew = crew.Alone()
	}
	return sorted, crew.Tasks(len(ends), func() func(int) error {
		var room keyed
		return func(digit int) error { return crew.sortPart(sorted.part(starts[digit], ends[digit]), &room) }
	})
}

func (crew Crew) sortPart(k keyed, room *keyed) error {
	const digitBits, mask, few = 8, 1<<8 - 1, 32
	if len(k.keys) <= few {
		for i := 1; i < len(k.keys); i++ {
			key, row, at := k.keys[i], k.rows[i], i
			for ; at > 0 && k.keys[at-1] > key; at-- {
				k.keys[at], k.rows[at] = k.keys[at-1], k.rows[at-1]
			}
			k.keys[at], k.rows[at] = key, row
		}
		return nil
	}
	shift, differ := shiftFor(k.keys, digitBits)
	if err := crew.Context.Err(); !differ || err != nil {
		return err
	}
	keys, rows := sized(&room.keys, len(k.keys)), sized(&room.rows, len(k.keys))
	copy(keys, k.keys)
	copy(rows, k.rows)
	var ends [mask + 1]int32
	for _, key := range keys {
		ends[key>>shift&mask]++
	}
	toStarts(ends[:])
	for i, key := range keys {
		at := &ends[key>>shift&mask]
		k.keys[*at], k.rows[*at] = key, rows[i]
		*at++
	}
	start := int32(0)
	for _, end := range ends {
		if end-start > 1 && shift > 0 {
			if err := crew.sortPart(k.part(start, end), room); err != nil {
				return err
			}
		}
		start = end
	}
	return nil
}

// eightBytes is a key that orders texts as their bytes from offset on do, as far as it reaches.
func eightBytes(text string, offset int) uint64 {
	var word [8]byte
	copy(word[:], text[min(offset, len(text)):])
	return binary.BigEndian.Uint64(word[:])
}

// settleTexts finishes sorting texts that are in the order of their keys, which were taken just before offset.
func (crew Crew) settleTexts(texts paged[string], k keyed, offset int, room *keyed) error {
	const few, deepest = 16, 256
	for start, end := int32(0), int32(0); int(start) < len(k.keys); start = end {
		for end = start + 1; int(end) < len(k.keys) && k.keys[end] == k.keys[start]; {
			end++
		}
		tied, longest := k.part(start, end), 0
		for i := 0; len(tied.rows) > few && i < len(tied.rows); i++ {
			text := texts.at(tied.rows[i])
			tied.keys[i], longest = eightBytes(text, offset), max(longest, len(text))
		}
		if longest <= offset || offset > deepest {
			slices.SortFunc(tied.rows, func(a, b int32) int { return strings.Compare(texts.at(a), texts.at(b)) })
			continue
		}
		if err := crew.sortPart(tied, room); err != nil {
			return err
		}
		if err := crew.settleTexts(texts, tied, offset+8, room); err != nil {
			return err
		}
	}
	return nil
}
