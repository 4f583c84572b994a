package cells

import (
	"bytes"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"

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
	*n = number{negative: text[0] == '-'}
	i := 0
	if n.negative || text[0] == '+' {
		i++
	}
	start := i
	var mantissa uint64
	for ; i < len(text) && isDigit(text[i]); i++ {
		mantissa = mantissa*10 + uint64(text[i]-'0')
	}
	n.before = i - start
	if i < len(text) && text[i] == mark {
		n.fractional = true
		for i++; i < len(text) && isDigit(text[i]); i++ {
			mantissa = mantissa*10 + uint64(text[i]-'0')
		}
		n.after = i - start - n.before - 1
	}
	n.mantissa, n.digits = mantissa, n.before+n.after
	if n.digits == 0 {
		return false
	}
	for j := start; j < i && (text[j] == '0' || text[j] == mark); j++ {
		if text[j] == '0' {
			n.digits--
		}
	}
	if i == len(text) {
		return true
	}
	if text[i]|0x20 != 'e' {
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

// float gives the nearest float64 to a numeral with a decimal point.
func (n *number) float(text string) (float64, bool) {
	// Both operands are exact, so the quotient is correctly rounded (Clinger 1990).
	if n.digits <= 15 && !n.scientific && n.after <= 22 {
		x := float64(n.mantissa) / math.Pow10(n.after)
		if n.negative {
			x = -x
		}
		return x, true
	}
	if x, _, ok := n.divide(); ok {
		return x, true
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil
}

// divide finds the nearest float64 in integer arithmetic, for the 16 to 19 digits in which programs print doubles.
// It also tells whether that is within half a unit of the last digit, and so prints as the same digits.
func (n *number) divide() (x float64, same, ok bool) {
	if n.scientific || n.digits == 0 || n.digits > 19 || n.after > 22 {
		return 0, false, false
	}
	// 10^after is this power of five, exact in a float64, times a power of two, which only moves the exponent.
	divisor := uint64(math.Pow10(n.after) / float64(uint64(1)<<n.after))
	shift := 52 + bits.Len64(divisor) - bits.Len64(n.mantissa)
	if shift < 0 || shift > 61 {
		return 0, false, false
	}
	quotient, remainder := bits.Div64(n.mantissa>>(64-shift), n.mantissa<<shift, divisor)
	if quotient < 1<<52 {
		shift, quotient, remainder = shift+1, 2*quotient+2*remainder/divisor, 2*remainder%divisor
	}
	// The divisor is odd, so there are no ties.
	if 2*remainder > divisor {
		quotient, remainder = quotient+1, divisor-remainder
	}
	if x = math.Ldexp(float64(quotient), -shift-n.after); n.negative {
		x = -x
	}
	return x, 2*remainder < 1<<shift, true
}

// fitsDouble reports whether the nearest float64 prints as the same digits.
func (n *number) fitsDouble(text string) bool {
	if n.digits == 0 || n.digits <= 15 && max(n.exponent, n.after-n.exponent) < 290 {
		return true
	}
	if _, same, _ := n.divide(); same {
		return true
	}
	x, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil {
		return false
	}
	var given, printed, spare [48]byte
	want := significant(given[:0], append(spare[:0], text...))
	return bytes.Equal(want, significant(printed[:0], strconv.AppendFloat(spare[:0], x, 'e', -1, 64))) ||
		bytes.Equal(want, significant(printed[:0], strconv.AppendFloat(spare[:0], x, 'e', len(want)-1, 64)))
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

// plain rewrites a numeral with a decimal point and no marks between thousands.
// It gives "" unless those marks stand three digits apart.
func plain(text string, mark byte) string {
	text = strings.Replace(text, "−", "-", 1)
	before, after, fractional := strings.Cut(text, string(mark))
	for _, separator := range [...]string{",", ".", "\u00a0", "\u202f", "'", "’", " "} {
		// Digits in groups with plain spaces and no fraction are as likely a telephone number.
		if !strings.Contains(before, separator) || separator == " " && !fractional {
			continue
		}
		groups := strings.Split(before, separator)
		if lead := strings.TrimLeft(groups[0], "+-"); lead == "" || len(lead) > 3 || lead[0] == '0' {
			return ""
		}
		for _, group := range groups[1:] {
			if len(group) != 3 {
				return ""
			}
		}
		before = strings.Join(groups, "")
		break
	}
	if fractional {
		return before + "." + after
	}
	return before
}

// scanDressed classifies a numeral with a decimal comma, marks between thousands or a typographic minus.
// It gives the text that n describes.
func (n *number) scanDressed(text string) (kind, string) {
	if n.scan(text, ',') {
		return n.kind(text, ','), text
	}
	for _, c := range []byte(text) {
		if c >= ':' && c < 0x80 || c == '/' {
			return other, text
		}
	}
	if signed, found := strings.CutPrefix(text, "−"); found {
		if text = "-" + signed; n.scan(text, '.') {
			return n.kind(text, '.'), text
		}
		return n.scanDressed(text)
	}
	for _, form := range [...]struct {
		mark            byte
		separator       string
		decimal, groups kind
	}{{'.', ",", point, commaMarks}, {',', ".", comma, pointMarks}} {
		bare := plain(text, form.mark)
		switch {
		case bare == "" || bare == text || !n.scan(bare, '.'):
		case n.fractional:
			return form.decimal, bare
		case strings.Contains(text, form.separator):
			return form.groups, bare
		default:
			return n.kind(bare, '.'), bare
		}
	}
	return other, text
}

func parseNonFinite(text string) (float64, bool) {
	switch text {
	case "NaN", "nan":
		return math.NaN(), true
	case "Inf", "inf", "+Inf", "+inf", "Infinity", "infinity":
		return math.Inf(1), true
	case "-Inf", "-inf", "-Infinity", "-infinity":
		return math.Inf(-1), true
	}
	return 0, false
}

// isAmount reports whether a text is digits with a currency or percent sign.
func isAmount(text string) bool {
	digits := strings.Trim(text, "$€£¥% \u00a0")
	return len(digits) < len(text) && strings.ContainsAny(digits, "0123456789") && strings.Trim(digits, "0123456789.,-") == ""
}

func parseBoolean(text string) (value, ok bool) {
	if text == "true" || text == "false" {
		return len(text) == len("true"), true
	}
	value = len(text) == 4 && strings.EqualFold(text, "true")
	return value, value || len(text) == 5 && strings.EqualFold(text, "false")
}
