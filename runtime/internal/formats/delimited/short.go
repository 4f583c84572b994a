package delimited

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
)

// The short cuts for scanner.cell fill a row from start, for as long as its cells are of their sort: short, and with
// no control character. They give the place of the line end if they reach one, and otherwise that of the
// next cell. They make no calls, which keeps their variables in registers.

// shortCell is the length beyond which a search with vector instructions repays the call.
const shortCell = 32

// nearby is the bytes that a short cut may look at. Its fixed size spares checks of bounds.
type nearby = [2 * shortCell]byte

func (d *dialect) bareCells(text string, start int, row []cells.Cell) (n, next int, ended bool) {
	for ; n < len(row) && start+len(nearby{}) <= len(text); n++ {
		near := nearbyAt(text, start)
		end := join(stopIn(near[:], d.delimiters), stopIn(near[8:], d.delimiters))
		if end == 16 {
			end += join(stopIn(near[16:], d.delimiters), stopIn(near[24:], d.delimiters))
		}
		from, to := 0, end
		if d.opens[near[0]] || d.pads[near[(end-1)&63]] {
			for from < to && d.pads[near[from&63]] {
				from++
			}
			for from < to && d.pads[near[(to-1)&63]] {
				to--
			}
			if near[from&63] == '"' {
				break
			}
		}
		row[n] = cells.Cell{Text: text[start+from : start+to]}
		if c := near[end&63]; c != d.delimiter {
			if d.ends[c] {
				return n + 1, start + end, true
			}
			break
		}
		start += end + 1
	}
	return n, start, false
}

func (d *dialect) quotedCells(text string, start int, row []cells.Cell) (n, next int, ended bool) {
	for ; n < len(row) && start+len(nearby{}) <= len(text); n++ {
		near := nearbyAt(text, start)
		if near[0] != '"' {
			break
		}
		end := 1 + join(stopIn(near[1:], ones*'"'), stopIn(near[9:], ones*'"'))
		if end == 17 {
			end += join(stopIn(near[17:], ones*'"'), stopIn(near[25:], ones*'"'))
		}
		c := near[(end+1)&63]
		if near[end&63] != '"' || !d.ends[c] || c == '"' {
			break
		}
		row[n] = cells.Cell{Text: text[start+1 : start+end], Form: cells.Quoted}
		if c != d.delimiter {
			return n + 1, start + end + 1, true
		}
		start += end + 2
	}
	return n, start, false
}

func nearbyAt(text string, start int) *nearby {
	return (*nearby)(unsafe.Pointer(unsafe.StringData(text[start : start+len(nearby{})])))
}

const ones, highs = 0x0101010101010101, 0x8080808080808080

// join counts the bytes before a stop in two words, without a branch that the processor could not predict.
func join(first, second int) int { return first + second&-(first>>3) }

// stopIn counts the bytes, of eight, before one that is sought or is CR or below.
// It relies on a subtraction from each byte of a word to borrow, and so set the high bit, first in the lowest
// byte that is too small. It finds only ASCII.
func stopIn(bytes []byte, sought uint64) int {
	word := binary.LittleEndian.Uint64(bytes)
	return bits.TrailingZeros64((((word^sought)-ones)|(word-ones*('\r'+1)))&^word&highs) >> 3
}
