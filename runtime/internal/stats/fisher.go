package stats

import (
	"context"
	"errors"
	"math"
	"slices"
)

// Limits on Fisher's exact test.
const (
	// MaxFisherSteps bounds the search of a table larger than 2 × 2. They take a few seconds.
	MaxFisherSteps = 500_000_000
	// MaxFisherCount bounds the total of such a table: past it, logarithms of factorials are too coarse to tell ties.
	MaxFisherCount = 10_000_000
	// MaxFourfoldCount bounds the total of a 2 × 2 table.
	MaxFourfoldCount = 1_000_000_000_000
)

// ErrTooManyTables says that an exact test is past its limits.
var ErrTooManyTables = errors.New("too many tables have these margins for an exact test")

// tiedWithin is the relative difference up to which two tables are equally likely, as in R's fisher.test.
const tiedWithin = 1e-7

// Fisher is the result of Fisher's exact test.
type Fisher struct {
	// P is the chance, given the margins, of a table no likelier than the one observed (Freeman and Halton 1951).
	P float64
	// OneSided is the smaller tail of a 2 × 2 table, and NaN for any other.
	OneSided float64
}

// FisherExact tests that the rows and columns of a table of whole counts are independent. Empty rows and
// columns do not count. With fewer than two rows or two columns there is nothing to test, and P is NaN.
func FisherExact(ctx context.Context, observed [][]float64) (Fisher, error) {
	test := Fisher{math.NaN(), math.NaN()}
	rows, columns, total := marginsOf(observed)
	if positives(rows) < 2 || positives(columns) < 2 {
		return test, nil
	}
	fourfold := positives(rows) == 2 && positives(columns) == 2
	if total > MaxFourfoldCount || total > MaxFisherCount && !fourfold {
		return test, ErrTooManyTables
	}
	if fourfold {
		filled := func(margin float64) bool { return margin > 0 }
		i, j := slices.IndexFunc(rows, filled), slices.IndexFunc(columns, filled)
		return fourfoldTest(observed[i][j], rows[i], columns[j], total), ctx.Err()
	}
	search := newTableSearch(ctx, ascendingCounts(rows), ascendingCounts(columns))
	p, err := search.chanceOfNoLikelier(observed)
	if err == nil {
		test.P = min(p, 1)
	}
	return test, err
}

// ascendingCounts leaves out the zeros.
func ascendingCounts(margins []float64) (counts []int) {
	for _, margin := range margins {
		if margin > 0 {
			counts = append(counts, int(margin))
		}
	}
	slices.Sort(counts)
	return counts
}

// fourfoldTest adds up the hypergeometric distribution of one cell. Each term comes from its neighbour
// by a ratio, which keeps its digits however large the counts are.
func fourfoldTest(cell, row, column, total float64) Fisher {
	const vanishing = 1e-305
	rest, mode := total-row-column, math.Floor((row+1)*(column+1)/(total+2))
	// Chances are in units of the mode's. The ratios reach 0 at the ends of the range.
	terms := func(visit func(x, chance float64)) {
		for x, chance := mode, 1.0; chance > vanishing; x++ {
			visit(x, chance)
			chance *= (row - x) * (column - x) / ((x + 1) * (rest + x + 1))
		}
		for x, chance := mode, 1.0; ; x-- {
			if chance *= x * (rest + x) / ((row - x + 1) * (column - x + 1)); chance <= vanishing {
				return
			}
			visit(x-1, chance)
		}
	}
	var own, all, below, above, noLikelier float64
	terms(func(x, chance float64) {
		if all += chance; x == cell {
			own = chance
		}
		if x <= cell {
			below += chance
		}
		if x >= cell {
			above += chance
		}
	})
	terms(func(_, chance float64) {
		if chance <= own*(1+tiedWithin) {
			noLikelier += chance
		}
	})
	return Fisher{P: noLikelier / all, OneSided: min(below, above) / all}
}
