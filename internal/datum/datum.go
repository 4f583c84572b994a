// Package datum orders and names the cells of results, for the commands that make tables and the writers that show them.
package datum

import (
	"cmp"
	"math"
	"math/big"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Compare orders two values of one column as the engines do: numbers by size with NaN above
// them, false before true, text by code point, and missing last.
func Compare(a, b result.Value) int {
	if a == nil || b == nil {
		return compareBools(a == nil, b == nil)
	}
	switch a := a.(type) {
	case bool:
		return compareBools(a, b == true)
	case float64:
		other, _ := result.Float(b)
		return cmp.Or(compareBools(math.IsNaN(a), math.IsNaN(other)), cmp.Compare(a, other))
	case result.Date:
		other, _ := b.(result.Date)
		return cmp.Compare(a, other)
	case result.Timestamp:
		other, _ := b.(result.Timestamp)
		return cmp.Compare(a.Micros, other.Micros)
	case int64:
		if other, whole := b.(int64); whole {
			return cmp.Compare(a, other)
		}
		return exact(a).Cmp(exact(b))
	case result.Decimal:
		return exact(a).Cmp(exact(b))
	}
	return cmp.Compare(result.Text(a), result.Text(b))
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func exact(number result.Value) *big.Rat {
	fraction := new(big.Rat)
	fraction.SetString(result.Text(number))
	return fraction
}

// PercentOf gives a part's share of a whole from 0 to 100, or nil when there is no whole.
func PercentOf(part, whole result.Value) result.Value {
	numerator, _ := result.Float(part)
	if denominator, _ := result.Float(whole); denominator != 0 {
		return 100 * numerator / denominator
	}
	return nil
}

// MissingLabel is how a missing category reads.
const MissingLabel = "<missing>"

// Label names a category. A missing one reads <missing>. Text that could be taken for
// that, or whose end cannot be seen, is put in quotes, so no two texts share a label.
func Label(value result.Value) string {
	if value == nil {
		return MissingLabel
	}
	return Distinguish(result.Text(value), MissingLabel)
}

// Distinguish quotes text that could be taken for the marker, or that ends in a space.
// Text that already looks so quoted is quoted again, which keeps the two apart.
func Distinguish(text, marker string) string {
	if bare := strings.Trim(text, `"`); bare == marker || strings.HasSuffix(bare, " ") {
		return `"` + text + `"`
	}
	return text
}
