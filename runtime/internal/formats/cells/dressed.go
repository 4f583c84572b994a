package cells

import "strings"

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
	if !onlyDigitsAnd("+-−,.\u00a0\u202f'’ ", text) {
		return other, text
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

// isList reports whether a text could be choices between commas, such as 1,2 or 1,10,12.
func isList(text string) bool {
	for item := range strings.SplitSeq(text, ",") {
		if _, whole := plainWhole(item); !whole || item == "" {
			return false
		}
	}
	return true
}

const currencySigns = "$€£¥%"

// isAmount reports whether a text is digits with a currency or percent sign, in brackets, or with a minus after them.
func isAmount(text string) bool {
	const dress = currencySigns + " \u00a0()-"
	if !onlyDigitsAnd(dress+".,", text) {
		return false
	}
	digits := strings.Trim(text, dress)
	negative := strings.HasSuffix(text, "-") || strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")")
	return (negative || strings.ContainsAny(text, currencySigns)) &&
		strings.ContainsAny(digits, "0123456789") && strings.Trim(digits, "0123456789.,-") == "" &&
		(!negative || !strings.Contains(digits, "-"))
}

// onlyDigitsAnd compares bytes, not characters. It spares most texts the costly tests.
func onlyDigitsAnd(others, text string) bool {
	for i := range len(text) {
		if !isDigit(text[i]) && strings.IndexByte(others, text[i]) < 0 {
			return false
		}
	}
	return true
}
