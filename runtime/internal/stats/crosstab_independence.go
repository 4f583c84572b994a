package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// RaoScott is Pearson's test of independence, with the second-order correction for a survey's design.
type RaoScott struct {
	// Uncorrected is Pearson's statistic for the shares, as if they were those of a simple random sample of the rows.
	Uncorrected    float64
	F, DF1, DF2, P float64
}

// Independence gives F = X²/tr Δ on d = (tr Δ)²/tr Δ² and d times the design's degrees of freedom (Rao and Scott 1984).
// Δ = N(C′D⁻¹C)⁻¹C′D⁻¹VD⁻¹C, where C holds the contrasts of interaction, D the observed shares and V their covariance.
// An empty cell has 0 in D⁻¹. All is NaN where there is nothing to test.
func (c *Crosstab) Independence(ctx context.Context) (RaoScott, error) {
	nan := math.NaN()
	if c.rows < 2 || c.columns < 2 || mergeCells(c.cells).isAlone() {
		return RaoScott{nan, nan, nan, nan, nan}, nil
	}
	total, n := floats.Sum(c.Coefficients), float64(c.Rows)
	shares, roots := floats.ScaleTo(make([]float64, len(c.cells)), 1/total, c.Coefficients), make([]float64, len(c.cells))
	for place, share := range shares {
		if share > 0 {
			roots[place] = 1 / math.Sqrt(share)
		}
	}
	// Δ has the eigenvalues of N·Q′D^(−½)VD^(−½)Q, where Q is an orthonormal basis for D^(−½)C.
	contrasts, halves := c.contrasts(roots), make([][]float64, len(shares))
	for j, column := range c.shareCovariance(shares) {
		floats.Mul(column, roots)
		floats.Scale(n*roots[j], column)
		halves[j], _ = contrasts.split(column)
	}
	var trace, squares float64
	for i, row := 0, make([]float64, len(shares)); i < contrasts.rank() && ctx.Err() == nil; i++ {
		for j := range row {
			row[j] = halves[j][i]
		}
		inside, _ := contrasts.split(row)
		trace, squares = trace+inside[i], squares+floats.Dot(inside, inside)
	}
	pearson, _, _ := PearsonChi2(slices.Collect(slices.Chunk(shares, c.columns)))
	test := RaoScott{n * pearson, nan, nan, nan, nan}
	// In a census the design effects are 0.
	if trace > 1e-12 {
		test.F, test.DF1 = test.Uncorrected/trace, trace*trace/squares
		test.DF2 = test.DF1 * c.DF
		test.P = fTail(test.F, test.DF1, test.DF2)
	}
	return test, ctx.Err()
}

// contrasts spans those of each 2 × 2 table that has the first cell, each cell times its scale.
func (c *Crosstab) contrasts(scales []float64) *span {
	var columns [][]float64
	var noise []float64
	for row := c.columns; row < len(scales); row += c.columns {
		for column := 1; column < c.columns; column++ {
			contrast := make([]float64, len(scales))
			contrast[0], contrast[column], contrast[row], contrast[row+column] = scales[0], -scales[column], -scales[row], scales[row+column]
			columns, noise = append(columns, contrast), append(noise, 1e-13*length(contrast))
		}
	}
	return newSpan(columns, noise, interval(0, len(columns)))
}

// shareCovariance gives the columns of (I − p1′)V(I − 1p′)/T², for totals whose covariance is V and whose sum is T.
func (c *Crosstab) shareCovariance(shares []float64) [][]float64 {
	columns, sums, total := newColumns(len(shares), len(shares)), make([]float64, len(shares)), floats.Sum(c.Coefficients)
	for j, column := range columns {
		for i := range column {
			column[i] = c.inner.At(i, j) / total / total
		}
		sums[j] = floats.Sum(column)
	}
	all := floats.Sum(sums)
	for j, column := range columns {
		floats.AddScaled(column, shares[j]*all-sums[j], shares)
		floats.AddScaled(column, -shares[j], sums)
	}
	return columns
}
