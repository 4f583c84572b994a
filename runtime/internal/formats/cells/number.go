package cells

import (
	"math/big"
	"math/bits"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// number is a plain decimal numeral, taken apart.
type number struct {
	// mantissa is meaningful when there are at most 19 digits.
	mantissa uint64
	// digits counts from the first that is not zero.
	digits, before, after int
	exponent              int
	negative, fractional  bool
	scientific            bool
}

// plainWhole is a short cut for up to 15 digits with no sign and no leading zero, which are most of the cells in large files.
func plainWhole(text string) (value int64, ok bool) {
	if len(text) > 15 || len(text) > 1 && text[0] == '0' {
		return 0, false
	}
	for i := range len(text) {
		if !isDigit(text[i]) {
			return 0, false
		}
		value = value*10 + int64(text[i]-'0')
	}
	return value, true
}

// scan reads digits with an optional sign, decimal mark and exponent.
func (n *number) scan(text string, mark byte) bool {
	i := signOf(text)
	*n = number{negative: i == 1}
	if text[0] == '+' {
		i++
	}
	start := i
	var mantissa uint64
	if i+8 <= len(text) {
		word := digitsAt(text, i)
		count := bits.TrailingZeros64(nonDigits(word)) >> 3
		mantissa, i = valueOf(word<<uint(64-8*count)), i+count
	}
	for ; i < len(text) && isDigit(text[i]); i++ {
		mantissa = mantissa*10 + uint64(text[i]-'0')
	}
	n.before = i - start
	if i < len(text) && text[i] == mark {
		n.fractional = true
		for i++; i+8 <= len(text) && nonDigits(digitsAt(text, i)) == 0; i += 8 {
			mantissa = mantissa*1e8 + valueOf(digitsAt(text, i))
		}
		if left := len(text) - i; left < 8 && len(text) >= 8 {
			if last := digitsBefore(text, len(text), left); nonDigits(last) == 0 {
				mantissa, i = mantissa*tenTo(left)+valueOf(last), len(text)
			}
		}
		for ; i < len(text) && isDigit(text[i]); i++ {
			mantissa = mantissa*10 + uint64(text[i]-'0')
		}
		n.after = i - start - n.before - 1
	}
	n.mantissa, n.digits = mantissa, n.before+n.after
	if n.digits == 0 {
		return false
	}
	if n.digits <= 19 {
		n.digits = digitsIn(mantissa)
	} else {
		for j := start; j < i && (text[j] == '0' || text[j] == mark); j++ {
			if text[j] == '0' {
				n.digits--
			}
		}
	}
	if i == len(text) {
		return true
	}
	// The last byte is tried first because strconv's errors are costly, and codes such as 3e5f are common.
	if text[i]|0x20 != 'e' || !isDigit(text[len(text)-1]) {
		return false
	}
	exponent, err := strconv.ParseInt(text[i+1:], 10, 16)
	n.exponent, n.fractional, n.scientific = int(exponent), true, true
	return err == nil
}

func (n *number) int64() (int64, bool) {
	if n.negative {
		return -int64(n.mantissa), n.digits <= 19 && n.mantissa <= 1<<63
	}
	return int64(n.mantissa), n.digits <= 19 && n.mantissa < 1<<63
}

// wide gives a numeral with a decimal point as a DECIMAL with that many decimals holds it.
func (n *number) wide(text string, scale int) (plan.Wide, bool) {
	zeros := scale - n.after + n.exponent
	if digits, short := n.int64(); short && zeros >= 0 && n.digits+zeros <= expr.MaxDigits {
		return decimal128.FromI64(digits).IncreaseScaleBy(int32(zeros)), true
	}
	exact, _ := new(big.Rat).SetString(text)
	if exact == nil || !exact.Mul(exact, new(big.Rat).SetInt(decimal128.GetScaleMultiplier(scale).BigInt())).IsInt() {
		return plan.Wide{}, false
	}
	return formats.Wide(exact.Num())
}

// kind classifies a numeral that scan accepted with that mark.
func (n *number) kind(text string, mark byte) kind {
	first := text[0]
	if !isDigit(first) && len(text) > 1 {
		first = text[1]
	}
	switch {
	case n.before > 1 && first == '0':
		return identifier
	case !n.fractional:
		const shortestPhoneNumber = 8
		if n.digits > expr.MaxDigits || text[0] == '+' && n.digits >= shortestPhoneNumber {
			return identifier
		}
		if _, fits := n.int64(); !fits {
			return long
		}
		return whole
	}
	couldGroup := n.after == 3 && n.before >= 1 && n.before <= 3 && first != '0' && !n.scientific
	switch {
	case mark == '.' && couldGroup:
		return pointOrMark
	case mark == '.':
		return point
	case couldGroup:
		return commaOrMark
	}
	return comma
}
