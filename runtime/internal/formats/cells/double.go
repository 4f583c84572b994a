package cells

import (
	"bytes"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// exactPlaces is the highest power of ten that a float64 holds exactly.
const exactPlaces = 22

// power is a power of ten, which is a power of five times a power of two that only moves the exponent.
type power struct {
	ten  float64
	five uint64
	// inverse is 2^127 over five shifted left by zeros, which sets its highest bit.
	inverse uint64
	zeros   int
}

var powers = func() (table [exactPlaces + 1]power) {
	for i, five := 0, uint64(1); i <= exactPlaces; i, five = i+1, five*5 {
		zeros := bits.LeadingZeros64(five)
		inverse, _ := bits.Div64(math.MaxInt64, math.MaxUint64, five<<zeros)
		table[i] = power{math.Pow10(i), five, inverse, zeros}
	}
	return table
}()

// float gives the nearest float64 to a numeral with a decimal point.
func (n *number) float(text string) (float64, bool) {
	if x, same := n.nearest(); same {
		return x, true
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil
}

// nearest is nearestTo for a numeral, and gives false for one beyond its range.
func (n *number) nearest() (x float64, same bool) {
	places := n.after - n.exponent
	if n.digits > 19 || places < 0 || places > exactPlaces {
		return 0, false
	}
	if x, same = nearestTo(n.mantissa, places); n.negative {
		x = -x
	}
	return x, same
}

func withSign(x float64, minus int) float64 {
	return math.Float64frombits(math.Float64bits(x) | uint64(minus)<<63)
}

// nearestTo gives the nearest float64 to mantissa / 10^places. It gives false unless it
// is sure that this is within half a unit of the last digit, and so prints as the same digits.
func nearestTo(mantissa uint64, places int) (x float64, same bool) {
	if mantissa < 1e15 {
		// Both operands are exact, so the quotient is correctly rounded (Clinger 1990).
		return float64(int64(mantissa)) / powers[places].ten, true
	}
	// Integer arithmetic serves for the 16 to 19 digits in which programs print doubles.
	divisor, zeros := &powers[places], bits.LeadingZeros64(mantissa)
	// The estimate has 63 or 64 bits and is at most 2 too low, so its rounding to 53 bits is at most 1 too low.
	estimate, _ := bits.Mul64(mantissa<<(zeros&63), divisor.inverse)
	extra := int(estimate >> 63)
	shift := 53 - extra + zeros - divisor.zeros
	if shift < 0 || shift > 62 {
		return 0, false
	}
	quotient := int64(estimate>>(9+extra)+1) >> 1
	// Both terms overflow, but their difference is small. The divisor is odd, so there are no ties.
	remainder := int64(mantissa<<shift) - quotient*int64(divisor.five)
	if 2*remainder > int64(divisor.five) {
		quotient, remainder = quotient+1, remainder-int64(divisor.five)
	}
	scale := math.Float64frombits(uint64(1023-shift-places) << 52)
	return float64(quotient) * scale, 2*max(remainder, -remainder) < 1<<shift
}

// fitsDouble reports whether the nearest float64 prints as the same digits: as few as tell it apart, or as many as are written.
func (n *number) fitsDouble(text string) bool {
	if n.digits == 0 || n.digits <= 15 && max(n.exponent, n.after-n.exponent) < 290 {
		return true
	}
	if _, same := n.nearest(); same {
		return true
	}
	x, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil {
		return false
	}
	var given, printed, spare [48]byte
	want := significant(given[:0], append(spare[:0], text...))
	return bytes.Equal(want, significant(printed[:0], strconv.AppendFloat(spare[:0], x, 'e', -1, 64))) ||
		bytes.Equal(want, significant(printed[:0], strconv.AppendFloat(spare[:0], x, 'e', n.digits-1, 64)))
}

// significant appends a numeral's digits, without the zeros at either end.
func significant(to, numeral []byte) []byte {
	for _, c := range numeral {
		if c|0x20 == 'e' {
			break
		}
		if isDigit(c) && (c != '0' || len(to) > 0) {
			to = append(to, c)
		}
	}
	return bytes.TrimRight(to, "0")
}
