package delimited

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
)

// window is as many bytes as a word has bits.
type window = [64]byte

// shortCells is a short cut for scanner.cell. It fills row with the cells that end in the window at start, for as long
// as they hold no quote or control character. It gives the place of the line end if it reaches one, and otherwise that
// of the next cell. All the stops are found first, so that the processor need not finish one cell to begin the next.
func (d *dialect) shortCells(text string, start, reach int, row []cells.Cell) (n, next int, ended bool) {
	near := (*window)(unsafe.Slice(unsafe.StringData(text[start:start+len(window{})]), len(window{})))
	at := 0
	for stops := d.stopsIn(near, reach); n < len(row) && stops != 0; stops &= stops - 1 {
		end := bits.TrailingZeros64(stops)
		from, to, form := at, end, cells.Bare
		if near[end&63] == '"' {
			for stops &= stops - 1; stops != 0 && near[bits.TrailingZeros64(stops)&63] == d.delimiter; {
				stops &= stops - 1
			}
			to = bits.TrailingZeros64(stops)
			if end != at || to >= 63 || near[to&63] != '"' {
				break
			}
			from, end, form, stops = at+1, to+1, cells.Quoted, stops&(stops-1)
		} else if d.pads[near[at&63]] || d.pads[near[(end-1)&63]] {
			for from < to && d.pads[near[from&63]] {
				from++
			}
			for from < to && d.pads[near[(to-1)&63]] {
				to--
			}
		}
		row[n] = cells.Cell{Text: view(near[:])[from:to], Form: form}
		if c := near[end&63]; c != d.delimiter {
			if d.ends[c] {
				return n + 1, start + end, true
			}
			break
		}
		n, at = n+1, end+1
	}
	return n, start + at, false
}

const ones = 0x0101010101010101

// stopsIn has a bit for each byte that is the delimiter, a quote, or CR or below. It may leave out those past reach.
func (d *dialect) stopsIn(near *window, reach int) uint64 {
	delimiters := ones * uint64(d.delimiter)
	plain := plainIn(near[:], delimiters) | plainIn(near[8:], delimiters)<<8
	if reach <= 16 {
		return uint64(^uint16(plain))
	}
	plain |= plainIn(near[16:], delimiters)<<16 | plainIn(near[24:], delimiters)<<24
	if reach <= 32 {
		return uint64(^uint32(plain))
	}
	return ^(plain | plainIn(near[32:], delimiters)<<32 | plainIn(near[40:], delimiters)<<40 |
		plainIn(near[48:], delimiters)<<48 | plainIn(near[56:], delimiters)<<56)
}

// plainIn has a bit for each of eight bytes that is no stop. Adding to the low seven bits of a byte carries into
// the eighth when they are large enough, and the product gathers the eighth bits into the top byte.
func plainIn(bytes []byte, delimiters uint64) uint64 {
	const lows = 0x7f * ones
	word := binary.LittleEndian.Uint64(bytes)
	low := word & lows
	plain := ((low^delimiters)+lows)&((low^'"'*ones)+lows)&(low+(0x7f-'\r')*ones) | word
	return plain &^ lows * 0x0002040810204081 >> 56
}
