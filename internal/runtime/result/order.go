package result

import (
	"cmp"
	"math"
	"math/big"
)

// Compare orders two values of one column as the engines do: numbers by size with NaN above
// them, false before true, text by code point, and missing last.
func Compare(a, b Value) int {
	if a == nil || b == nil {
		return compareBools(a == nil, b == nil)
	}
	switch a := a.(type) {
	case bool:
		return compareBools(a, b == true)
	case float64:
		other, _ := Float(b)
		return cmp.Or(compareBools(math.IsNaN(a), math.IsNaN(other)), cmp.Compare(a, other))
	case Date:
		other, _ := b.(Date)
		return cmp.Compare(a, other)
	case Timestamp:
		other, _ := b.(Timestamp)
		return cmp.Compare(a.Micros, other.Micros)
	case int64:
		if other, whole := b.(int64); whole {
			return cmp.Compare(a, other)
		}
		return exact(a).Cmp(exact(b))
	case Decimal:
		return exact(a).Cmp(exact(b))
	}
	return cmp.Compare(Text(a), Text(b))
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

func exact(number Value) *big.Rat {
	fraction := new(big.Rat)
	fraction.SetString(Text(number))
	return fraction
}
