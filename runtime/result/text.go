package result

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// LongestPlain is where whole floating-point numbers start to take an exponent. Every 64-bit id is below it.
const LongestPlain = 1e21

// Text writes a value in full, so that different values of one type have different texts.
// A missing value is empty, and a Labelled one is its label.
func Text(value Value) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case float64:
		if size := math.Abs(v); size != 0 && (size < 1e-6 || size >= LongestPlain) {
			return strings.TrimPrefix(strconv.FormatFloat(v, 'g', -1, 64), "+")
		} else if v == math.Trunc(v) {
			// The shortest digits would pad a long one with zeros that it does not have.
			return strconv.FormatFloat(v, 'f', 0, 64)
		}
		return strconv.FormatFloat(v, 'f', -1, 64)
	case Labelled:
		return v.Label
	case Formatted:
		return Text(v.Value)
	case Share:
		return Text(v.Count) + " (" + Text(v.Percent) + ")"
	case MeanSD:
		return Text(v.Mean) + " (" + Text(v.SD) + ")"
	case Estimate:
		return Text(v.Value) + strings.Repeat("*", v.Stars)
	case StdErr:
		return "(" + Text(v.Of.StdErr) + ")"
	}
	return fmt.Sprint(value)
}
