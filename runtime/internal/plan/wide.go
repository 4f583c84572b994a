package plan

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
)

// Wide is a whole number of 128 bits.
type Wide = decimal128.Num

func narrow(w Wide) (whole int64, fits bool) {
	whole = int64(w.LowBits())
	return whole, w == decimal128.FromI64(whole)
}

// Interval packs the three counts of a value of type expr.Interval.
func Interval(months, days int32, micros int64) Wide {
	return decimal128.New(int64(months)<<32|int64(uint32(days)), uint64(micros))
}

// IntervalParts gives what Interval was given.
func IntervalParts(w Wide) (months, days int32, micros int64) {
	return int32(w.HighBits() >> 32), int32(w.HighBits()), int64(w.LowBits())
}

// appendDecimal puts the point among a number's digits. The library's ToString divides in floating point.
func appendDecimal(to []byte, w Wide, scale int) []byte {
	start := len(to)
	if whole, fits := narrow(w); fits {
		to = strconv.AppendInt(to, whole, 10)
	} else {
		high := new(big.Int).Lsh(big.NewInt(w.HighBits()), 64)
		to = high.Add(high, new(big.Int).SetUint64(w.LowBits())).Append(to, 10)
	}
	if scale == 0 {
		return to
	}
	if to[start] == '-' {
		start++
	}
	for len(to)-start <= scale {
		to = slices.Insert(to, start, '0')
	}
	return slices.Insert(to, len(to)-scale, '.')
}
