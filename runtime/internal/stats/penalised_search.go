package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// slopeSearch minimizes a penalised sum of squares one slope at a time (Friedman, Hastie and Tibshirani 2010). That crawls where terms
// are nearly collinear, so now and then it solves for all the slopes that are not 0 at once (Osborne, Presnell and Turlach 2000).
// Each term is divided by its scale, its root mean square.
type slopeSearch struct {
	*centred
	outcome      int
	hasIntercept bool
	// gram has the terms' mean products, and target those with the outcome, whose own scale is size.
	gram           [][]float64
	target, scales []float64
	size           float64
	// exposures say how much of the penalty each slope feels.
	exposures []float64
	// pulls has each term's mean product with the residuals. absolute and square are the present penalty's two parts for each slope.
	slopes, pulls, absolute, square []float64
}

func (c *centred) isConstant(column int, term Term) bool {
	return math.Sqrt(c.products.At(column, column)/c.weight) <= term.precision()*math.Abs(c.means[column])
}

// anyVaries is given the terms of the first columns.
func (c *centred) anyVaries(terms []Term) bool {
	for j, term := range terms {
		if !c.isConstant(j, term) {
			return true
		}
	}
	return false
}

func (m Penalised) newSlopeSearch(c *centred, outcome int) *slopeSearch {
	k := len(m.Terms)
	room := newColumns(7, k)
	d := &slopeSearch{
		centred: c, outcome: outcome, hasIntercept: !m.NoConstant, gram: newColumns(k, k),
		target: room[0], scales: room[1], exposures: room[2], slopes: room[3], pulls: room[4], absolute: room[5], square: room[6],
	}
	product := func(j, l int) float64 {
		return c.products.At(j, l)/c.weight + float64(1-m.constants())*c.means[j]*c.means[l]
	}
	for j, term := range m.Terms {
		if d.scales[j] = math.Sqrt(product(j, j)); d.scales[j] == 0 || d.hasIntercept && c.isConstant(j, term) {
			// All its products are then 0, and so is its slope.
			d.scales[j] = math.Inf(1)
		}
		if d.exposures[j] = 1 / d.scales[j]; !m.Raw && c.isConstant(j, term) {
			d.exposures[j] = 0
		} else if !m.Raw {
			d.exposures[j] *= math.Sqrt(c.products.At(j, j) / c.weight)
		}
	}
	for j := range k {
		for l := range k {
			d.gram[j][l] = product(j, l) / d.scales[j] / d.scales[l]
		}
		d.gram[j][j], d.target[j] = 1, product(j, outcome)/d.scales[j]
	}
	d.size = math.Sqrt(product(outcome, outcome))
	return d
}

// emptyingSize gives the least penalty of that ratio at which no slope is left.
func (d *slopeSearch) emptyingSize(ratio float64) (size float64) {
	for j, exposure := range d.exposures {
		if exposure > 0 {
			size = max(size, math.Abs(d.target[j])/exposure/ratio)
		}
	}
	return size
}

func (d *slopeSearch) line() line {
	l := line{slopes: floats.DivTo(make([]float64, len(d.slopes)), d.slopes, d.scales)}
	if d.hasIntercept {
		l.intercept = d.means[d.outcome] - floats.Dot(l.slopes, d.means[:len(l.slopes)])
	}
	return l
}

// descend starts from the last solution. With exactly, it ends by solving, so that even nearly collinear slopes have their digits.
func (d *slopeSearch) descend(ctx context.Context, p Penalty, exactly bool) error {
	for j, exposure := range d.exposures {
		d.absolute[j], d.square[j] = p.Size*p.Ratio*exposure, p.Size*(1-p.Ratio)*exposure*exposure
	}
	for round := 0; round < 200+4*len(d.slopes) && ctx.Err() == nil; round++ {
		d.findPulls()
		tolerance, settled := 1e-12*d.size+1e-14*floats.Norm(d.slopes, 1), false
		// Solving costs about as much as so many sweeps.
		for sweep := 0; sweep < 4+len(d.slopes)/6 && !settled && ctx.Err() == nil; sweep++ {
			settled = d.sweep() <= tolerance
		}
		if settled && !exactly {
			return nil
		}
		for exactly = false; !d.solveKept() && ctx.Err() == nil; {
			d.findPulls()
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return problem(NoConvergence, "the fit did not converge: at a penalty of %s, the terms are too nearly collinear", roughly(p.Size))
}

func (d *slopeSearch) findPulls() {
	copy(d.pulls, d.target)
	for j, slope := range d.slopes {
		if slope != 0 {
			floats.AddScaled(d.pulls, -slope, d.gram[j])
		}
	}
}

// sweep gives the farthest that any slope was from its best.
func (d *slopeSearch) sweep() (farthest float64) {
	for j, old := range d.slopes {
		free := old + d.pulls[j]
		// Of two terms that are the same, rounding must not let the second in.
		if d.slopes[j] = 0; math.Abs(free) > d.absolute[j]+1e-13*d.size {
			d.slopes[j] = (free - math.Copysign(d.absolute[j], free)) / (1 + d.square[j])
		}
		if change := d.slopes[j] - old; change != 0 {
			floats.AddScaled(d.pulls, -change, d.gram[j])
			farthest = max(farthest, math.Abs(change)*(1+d.square[j]))
		}
	}
	return farthest
}

// solveKept moves the slopes that are not 0 towards their best under their present signs. It stops, and reports false, where one reaches 0.
func (d *slopeSearch) solveKept() (arrived bool) {
	kept := slices.DeleteFunc(interval(0, len(d.slopes)), func(j int) bool { return d.slopes[j] == 0 })
	if len(kept) == 0 {
		return true
	}
	curvature, gradient := mat.NewSymDense(len(kept), nil), make([]float64, len(kept))
	for i, j := range kept {
		for n := i + 1; n < len(kept); n++ {
			curvature.SetSym(i, n, d.gram[j][kept[n]])
		}
		// The little more lets collinear terms be solved for: the step then runs along them until one is 0.
		curvature.SetSym(i, i, 1+d.square[j]+1e-14*float64(len(kept)))
		gradient[i] = d.pulls[j] - d.square[j]*d.slopes[j] - math.Copysign(d.absolute[j], d.slopes[j])
	}
	step, share, first := solvePositive(curvature, gradient), 1.0, noPart
	for i, change := range step {
		if reach := -d.slopes[kept[i]] / change; d.absolute[kept[i]] > 0 && reach > 0 && reach <= share {
			share, first = reach, i
		}
	}
	for i, change := range step {
		if d.slopes[kept[i]] += share * change; i == first {
			d.slopes[kept[i]] = 0
		}
	}
	return first == noPart
}
