package expr

import "math/big"

// Range bounds the values of an integral expression, both ends included. It never changes once made.
type Range struct{ Low, High *big.Int }

// Between gives the Range from low to high.
func Between(low, high int64) *Range { return &Range{big.NewInt(low), big.NewInt(high)} }
