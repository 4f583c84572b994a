package stats

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
)

// checkRows are the rows of a quantile regression, or some of them. Over all rows the columns of x are orthonormal.
type checkRows struct {
	x          [][]float64
	y, weights []float64
	// norms has the length of each row of x.
	norms []float64
}

func (r *checkRows) measure() {
	r.norms = make([]float64, len(r.y))
	for _, column := range r.x {
		for i, value := range column {
			r.norms[i] += value * value
		}
	}
	for i, sum := range r.norms {
		r.norms[i] = math.Sqrt(sum)
	}
}

func (r checkRows) only(rows []int32) checkRows {
	part := checkRows{y: gather(nil, r.y, rows), weights: gather(nil, r.weights, rows), norms: gather(nil, r.norms, rows)}
	for _, column := range r.x {
		part.x = append(part.x, gather(nil, column, rows))
	}
	return part
}

// rounding bounds the error in a row's residual, under parameters of that length.
func (r checkRows) rounding(row int, size float64) float64 {
	return 1e-13 * (math.Abs(r.y[row]) + r.norms[row]*size)
}

// residuals are exactly 0 where they are so but for rounding.
func (r checkRows) residuals(out, at []float64) []float64 {
	combine(out, r.x, at)
	size := length(at)
	for i, fitted := range out {
		if out[i] = r.y[i] - fitted; math.Abs(out[i]) <= r.rounding(i, size) {
			out[i] = 0
		}
	}
	return out
}

// checkSlope is the derivative of ρ on one side of 0.
func checkSlope(share float64, below bool) float64 {
	if below {
		return share - 1
	}
	return share
}

func (r checkRows) loss(share float64, at []float64) (sum float64) {
	for i, e := range r.residuals(make([]float64, len(r.y)), at) {
		sum += r.weights[i] * e * checkSlope(share, e < 0)
	}
	return sum
}

// rawLoss is the loss about the outcome's own quantile.
func (r checkRows) rawLoss(share float64) (sum float64) {
	kinks := make([]kink, len(r.y))
	for i, y := range r.y {
		kinks[i] = kink{y, r.weights[i], int32(i)}
	}
	quantile, _ := passKinks(kinks, share*floats.Sum(r.weights))
	for i, y := range r.y {
		sum += r.weights[i] * (y - quantile.at) * checkSlope(share, y < quantile.at)
	}
	return sum
}

func (r checkRows) minimizeEach(ctx context.Context, shares []float64) ([]vertex, error) {
	vertices, start := make([]vertex, len(shares)), dots(r.y, r.x)
	var done atomic.Int64
	return vertices, sideBySide(ctx, len(shares), func(ctx context.Context, n int) (err error) {
		if vertices[n], err = r.minimize(ctx, shares[n], start); err == nil && !vertices[n].whole {
			err = noMinimum()
		}
		report(ctx, int(done.Add(1)), len(shares))
		return err
	})
}

func noMinimum() error {
	return problem(NoConvergence, "the fit did not converge: no minimum of the loss was found")
}

// minimize solves a large problem by small ones (Portnoy and Koenker 1997). A random part of the rows gives a rough line. Rows far from that
// will stay on their side of the true one, and so only add a constant to the slope of the loss. Those that do not stay are taken in.
func (r checkRows) minimize(ctx context.Context, share float64, start []float64) (vertex, error) {
	n := len(r.y)
	part := int(math.Sqrt(float64(len(r.x))) * math.Pow(float64(n), 2.0/3))
	if 4*part > n {
		return newSimplex(r, share, start, make([]float64, len(start))).descend(ctx)
	}
	var rows []int32
	for i := range n {
		if splitMix64(uint64(i+n))%uint64(n) < uint64(part) {
			rows = append(rows, int32(i))
		}
	}
	rough, err := r.only(rows).minimize(ctx, share, start)
	if err != nil {
		return rough, err
	}
	sides, residuals := r.residuals(make([]float64, n), rough.at), make([]float64, n)
	distances, near := make([]float64, n), make([]bool, n)
	for i, e := range sides {
		distances[i] = math.Abs(e) / max(r.norms[i], math.SmallestNonzeroFloat64)
	}
	sorted := gather(nil, distances, rows)
	slices.Sort(sorted)
	for band, from := 2*part, rough.at; ; {
		reach := math.Inf(1)
		if place := band * len(sorted) / n; place < len(sorted) {
			reach = sorted[place]
		}
		rows = rows[:0]
		for i, distance := range distances {
			if residuals[i] = r.weights[i] * checkSlope(share, sides[i] < 0); near[i] || distance <= reach {
				rows, near[i], residuals[i] = append(rows, int32(i)), true, 0
			}
		}
		v, err := newSimplex(r.only(rows), share, from, dots(residuals, r.x)).descend(ctx)
		if err != nil || len(rows) == n {
			return v, err
		}
		var strayed []int
		for i, e := range r.residuals(residuals, v.at) {
			if !near[i] && e*sides[i] < 0 {
				strayed = append(strayed, i)
			}
		}
		switch {
		case v.whole && strayed == nil:
			return v, nil
		case !v.whole || len(strayed) > band/4:
			band *= 2
		default:
			for _, i := range strayed {
				near[i], from = true, v.at
			}
		}
	}
}
