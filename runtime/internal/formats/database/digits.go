package database

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Digits surveys a column of numbers, which are written without exponents, for a type that holds them all.
type Digits struct {
	// whole and scale count the digits before and after the point; needed leaves out trailing zeros.
	whole, scale, needed   int
	nonFinite, pastDoubles bool
}

// Add takes in a number, NaN or an infinity.
func (d *Digits) Add(number string) {
	const alwaysInADouble = 15
	if last := number[len(number)-1]; last > '9' {
		d.nonFinite = true
		return
	}
	whole, fraction, _ := strings.Cut(strings.TrimLeft(number, "-0"), ".")
	needed := strings.TrimRight(fraction, "0")
	d.whole, d.scale, d.needed = max(d.whole, len(whole)), max(d.scale, len(fraction)), max(d.needed, len(needed))
	if len(whole)+len(needed) > alwaysInADouble && !d.pastDoubles {
		x, _ := strconv.ParseFloat(number, 64)
		d.pastDoubles = strings.TrimLeft(strconv.FormatFloat(x, 'f', -1, 64), "-0") != strings.TrimSuffix(whole+"."+needed, ".")
	}
}

// Fit reports whether a DECIMAL with that precision and scale exists, and holds every number.
func (d *Digits) Fit(precision, scale int) bool {
	return !d.nonFinite && 0 < precision && precision <= expr.MaxDigits && d.needed <= scale && d.whole <= precision-scale
}

// Type gives a DECIMAL if one holds every number, or else DOUBLE if that does, or else text.
func (d *Digits) Type() expr.Type {
	const usualPrecision = 18
	for _, scale := range []int{d.scale, d.needed} {
		if precision := max(usualPrecision, d.whole+scale); d.Fit(precision, scale) {
			return expr.DecimalType(precision, scale)
		}
	}
	if d.pastDoubles {
		return expr.Varchar
	}
	return expr.Double
}

// AsNumber gives the Decoder for the numbers of a column whose Digits fit that type.
func AsNumber(t expr.Type) Decoder {
	_, scale, _ := t.Decimal()
	switch plan.LayoutOf(t) {
	case plan.InTexts:
		return AsText
	case plan.InInts:
		return func(v *plan.Vector, row int, cell []byte) (err error) {
			v.Ints[row], err = strconv.ParseInt(string(cell), 10, 64)
			return err
		}
	case plan.InFloats:
		return func(v *plan.Vector, row int, cell []byte) (err error) {
			v.Floats[row], err = strconv.ParseFloat(string(cell), 64)
			return err
		}
	}
	zeros := strings.Repeat("0", scale)
	return func(v *plan.Vector, row int, cell []byte) error {
		whole, fraction, _ := strings.Cut(string(cell), ".")
		digits := whole + (fraction + zeros)[:scale]
		if small, err := strconv.ParseInt(digits, 10, 64); err == nil {
			v.Wides[row] = decimal128.FromI64(small)
		} else if large, valid := new(big.Int).SetString(digits, 10); valid {
			v.Wides[row] = decimal128.FromBigInt(large)
		} else {
			return err
		}
		return nil
	}
}
