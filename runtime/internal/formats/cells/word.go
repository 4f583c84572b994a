package cells

import (
	"math"
	"strings"
)

// stems are the first letters of the months, in order, and of the other words that are values.
const stems = "janfebmaraprmayjunjulaugsepoctnovdec" + "trufalnaninf"

// stemsWith has, for each of three places and each byte, a bit for every stem with that letter there in either case.
var stemsWith = func() (table [3][256]uint16) {
	for i, letter := range []byte(stems) {
		table[i%3][letter] |= 1 << (i / 3)
		table[i%3][letter&^0x20] |= 1 << (i / 3)
	}
	return table
}()

// stemOf gives the bit of the stem with which a text starts, or 0.
func stemOf(text string) uint16 {
	if len(text) < 3 {
		return 0
	}
	return stemsWith[0][text[0]] & stemsWith[1][text[1]] & stemsWith[2][text[2]]
}

// isWord is a quick test that a text is neither a value nor a marker, whatever spaces follow it. Some words fail it.
func isWord(text string) bool {
	return text != "" && isLetter(text[0]) && text[0]|0x20 != 'n' && stemOf(text) == 0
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

func parseBoolean(text string) (value, ok bool) {
	if text == "true" || text == "false" {
		return len(text) == len("true"), true
	}
	value = len(text) == 4 && strings.EqualFold(text, "true")
	return value, value || len(text) == 5 && strings.EqualFold(text, "false")
}
