package stats

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// units is a within regression with the size and the column means of each unit.
type units struct {
	*within
	count        int
	harmonicSize float64
	// reduced, when set, takes the place of the rest.
	reduced *reducedUnits
	sizes   []float64
	means   [][]float64
	// weights are nil unless the units count unequally. Frequency weights repeat rows, and make no more units.
	weights []float64
}

func newUnits(w *within) units {
	u := units{within: w, means: make([][]float64, w.width+1)}
	sums := w.equations.sums[0]
	for code, size := range sums.weights {
		if size == 0 {
			continue
		}
		u.sizes = append(u.sizes, size)
		for j, sum := range sums.of(code) {
			u.means[j] = append(u.means[j], w.equations.origin[j]+sum/size)
		}
	}
	u.count, u.harmonicSize = len(u.sizes), stat.HarmonicMean(u.sizes, nil)
	return u
}

// meanColumns gives columns with the cross products of the units' means, which may be overwritten.
func (u units) meanColumns(bySize bool) [][]float64 {
	means, weights := u.means, []float64(nil)
	switch {
	case u.reduced != nil && bySize:
		means = u.reduced.bySize.columns
	case u.reduced != nil:
		means = u.reduced.byUnit.columns
	case bySize:
		weights = u.sizes
	}
	columns := newColumns(len(means), len(means[0]))
	for j, column := range columns {
		copy(column, means[j])
		for i, weight := range weights {
			column[i] *= math.Sqrt(weight)
		}
	}
	return columns
}

// effectSpread is the standard deviation of the units' effects.
func (u units) effectSpread(f *Fit) float64 {
	if u.reduced != nil {
		return u.reduced.effectSpread(f.Coefficients)
	}
	effects := u.fitted(f)
	floats.SubTo(effects, u.means[u.outcome], effects)
	return stat.StdDev(effects, u.weights)
}

// fitted gives xb at each unit's means.
func (u units) fitted(f *Fit) []float64 {
	fitted := make([]float64, len(u.sizes))
	combine(fitted, u.means[:u.width], f.Coefficients)
	return fitted
}

func (u units) correlate(f *Fit) {
	xx, xy, yy := u.triangle.centredProducts(f.Coefficients)
	f.Panel.WithinR2 = xy * xy / (xx * yy)
	if r := u.reduced; r != nil {
		unitXX, unitXY, unitYY := r.byUnit.centredProducts(f.Coefficients)
		sizeXX, sizeXY, sizeYY := r.bySize.centredProducts(f.Coefficients)
		f.Panel.BetweenR2, f.Panel.OverallR2 = unitXY*unitXY/(unitXX*unitYY), squared(xy+sizeXY)/((xx+sizeXX)*(yy+sizeYY))
		return
	}
	xb, y := u.fitted(f), u.means[u.outcome]
	f.Panel.BetweenR2 = squared(stat.Correlation(xb, y, u.weights))
	meanXB, meanY := stat.Mean(xb, u.sizes), stat.Mean(y, u.sizes)
	for i, size := range u.sizes {
		xx += size * squared(xb[i]-meanXB)
		xy += size * (xb[i] - meanXB) * (y[i] - meanY)
		yy += size * squared(y[i]-meanY)
	}
	f.Panel.OverallR2 = xy * xy / (xx * yy)
}

// centredProducts gives those of xb and the last column, y. Past the constant's row, the columns stand for deviations from their means.
func (t *triangle) centredProducts(coefficients []float64) (xx, xy, yy float64) {
	last := len(t.columns) - 1
	xb := make([]float64, last+1)
	combine(xb, t.columns[:last], coefficients)
	xb, y := xb[1:], t.columns[last][1:]
	return floats.Dot(xb, xb), floats.Dot(xb, y), floats.Dot(y, y)
}
