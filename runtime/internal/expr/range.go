package expr

import (
	"math"
	"math/big"
	"slices"
)

// Range bounds the values of an integral expression, both ends included. It never changes once made.
type Range struct{ Low, High *big.Int }

// Between gives the Range from low to high.
func Between(low, high int64) *Range { return &Range{big.NewInt(low), big.NewInt(high)} }

func symmetric(limit *big.Int) *Range { return &Range{new(big.Int).Neg(limit), limit} }

// digitsRange holds the whole numbers of at most that many digits.
func digitsRange(digits int) *Range {
	limit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits)), nil)
	return symmetric(limit.Sub(limit, big.NewInt(1)))
}

var exactRange = digitsRange(MaxDigits)

var typeRanges = map[Type]*Range{
	TinyInt: Between(math.MinInt8, math.MaxInt8), UTinyInt: Between(0, math.MaxUint8),
	SmallInt: Between(math.MinInt16, math.MaxInt16), USmallInt: Between(0, math.MaxUint16),
	Integer: Between(math.MinInt32, math.MaxInt32), UInteger: Between(0, math.MaxUint32),
	BigInt: Between(math.MinInt64, math.MaxInt64), UBigInt: {new(big.Int), new(big.Int).SetUint64(math.MaxUint64)},
	HugeInt: exactRange, Exact: exactRange,
}

func (t Type) bounds() *Range {
	if known := typeRanges[t]; known != nil {
		return known
	}
	precision, _, _ := t.Decimal()
	return digitsRange(precision)
}

// Bounds gives the range of an integral expression.
func (e *Expr) Bounds() *Range {
	if e.bounds != nil {
		return e.bounds
	}
	return e.Type.bounds()
}

func (r *Range) contains(other *Range) bool {
	return r.Low.Cmp(other.Low) <= 0 && r.High.Cmp(other.High) >= 0
}

func spanning(values ...*big.Int) *Range {
	return &Range{slices.MinFunc(values, (*big.Int).Cmp), slices.MaxFunc(values, (*big.Int).Cmp)}
}

func (r *Range) union(other *Range) *Range { return spanning(r.Low, r.High, other.Low, other.High) }

func (r *Range) plus(other *Range) *Range {
	return &Range{new(big.Int).Add(r.Low, other.Low), new(big.Int).Add(r.High, other.High)}
}

func (r *Range) negated() *Range { return &Range{new(big.Int).Neg(r.High), new(big.Int).Neg(r.Low)} }

func (r *Range) times(other *Range) *Range {
	product := func(a, b *big.Int) *big.Int { return new(big.Int).Mul(a, b) }
	return spanning(product(r.Low, other.Low), product(r.Low, other.High), product(r.High, other.Low), product(r.High, other.High))
}

// mirrored adds the negatives of the range's values.
func (r *Range) mirrored() *Range { return r.union(r.negated()) }

func (r *Range) digits() int { return len(r.mirrored().High.String()) }

// signedTypeFor gives the plainest declared type that holds a range.
func signedTypeFor(r *Range) Type {
	for _, t := range []Type{Integer, BigInt} {
		if t.bounds().contains(r) {
			return t
		}
	}
	return Exact
}

// machineTypeFor gives the type in which to compute with a range: 64 bits are three times as fast as 128.
func machineTypeFor(r *Range) Type {
	if BigInt.bounds().contains(r) {
		return BigInt
	}
	return HugeInt
}
