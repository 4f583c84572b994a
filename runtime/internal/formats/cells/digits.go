package cells

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"
)

// Digits are read eight at a time, from a word whose lowest byte is the first of them. A loop over
// them would end in a branch that the processor cannot predict, which costs more than the arithmetic.

const ones = 0x0101010101010101

// digitsAt gives eight bytes, in which each digit has become its value.
func digitsAt(text string, at int) uint64 {
	return binary.LittleEndian.Uint64(unsafe.Slice(unsafe.StringData(text[at:at+8]), 8)) ^ '0'*ones
}

// digitsBefore is digitsAt for the last few bytes before end, led by zeros if they are fewer than eight.
func digitsBefore(text string, end, count int) uint64 {
	return digitsAt(text, end-8) &^ (math.MaxUint64 >> uint(8*count))
}

// placeIn gives the place of a text in a longer one whose memory it shares, if there is room to read words around it.
func placeIn(whole, text string) (at int, ok bool) {
	const margin = 24
	at = int(uintptr(unsafe.Pointer(unsafe.StringData(text))) - uintptr(unsafe.Pointer(unsafe.StringData(whole))))
	return at, at >= margin && at <= len(whole)-len(text)-margin
}

// nonDigits sets the high bit of the first byte that is not a digit's value, and of any other in ASCII.
func nonDigits(word uint64) uint64 { return (word | (word + (0x80-10)*ones)) & (0x80 * ones) }

// valueOf joins neighbouring digits into pairs, fours and then all eight.
func valueOf(word uint64) uint64 {
	word = word * (1 + 10<<8) >> 8 & 0x00ff00ff00ff00ff
	word = word * (1 + 100<<16) >> 16 & 0x0000ffff0000ffff
	return word * (1 + 10000<<32) >> 32
}

func tenTo(exponent int) uint64 { return powers[exponent].five << (exponent & 63) }

// digitsIn gives 0 for 0. The fraction 1233/4096 is close enough to log10(2) (Anderson, "Bit Twiddling Hacks").
func digitsIn(value uint64) int {
	fewest := bits.Len64(value) * 1233 >> 12
	_, below := bits.Sub64(value, tenTo(fewest), 0)
	return fewest + 1 - int(below)
}

// signOf gives 1 if a text starts with a minus, and otherwise 0.
func signOf(text string) (minus int) {
	if text[0] == '-' {
		minus = 1
	}
	return minus
}
