package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// partial is Cox's partial likelihood, as a function of the coefficients of the centred and orthonormalized terms.
// With r = w·exp(xb), it is Σ w·xb over the failures, less for each risk set its failures' weight times ln Σr.
type partial struct {
	Cox
	frame      frame
	sets       *riskSets
	span       *span
	rows       int
	meanWeight float64
	summary    CoxSummary
	// centres has each stratum's means of the terms and then of the offset.
	centres *groupSums
	// failing is the weight of each set's failures. ties counts them, and is nil unless Efron's method has any to part.
	failing []float64
	ties    []int32
	// null is the value where all coefficients are zero.
	null float64

	// These are as of the last parameters. totals has, for each set, Σr and Σr·x, and with ties then the same over its failures.
	totals []float64
	// hazards has the cumulative baseline hazard of those who outlast each set, and of those who fail in it.
	hazards [][2]float64
	// units, once exp(xb) might overflow, has the largest xb of each set, whose totals and hazards are then relative to its exponential.
	units []float64
}

// at evaluates the likelihood in two passes. The information is Σ over sets of the failures' weight times the covariance of x.
// Its second moments are summed by row instead, through the cumulative hazard, so that no set needs a matrix.
func (p *partial) at(ctx context.Context, parameters []float64) (*point, error) {
	here, err := p.overSets(ctx, parameters)
	if err != nil {
		return nil, err
	}
	lanes, err := fold(ctx, p.frame, allLanes, func() *point { return p.newPoint(parameters) }, func(sum *point, b *block) {
		s := p.atRisk(b, parameters)
		expected, weighted := p.expected(s, b.scratch(subjectColumns)), b.scratch(subjectColumns+1)
		for j, column := range s.x {
			addProducts(sum.information, j, floats.MulTo(weighted, column, expected), s.x)
		}
		observed := floats.MulTo(weighted, s.weights, s.failed)
		sum.value += floats.Dot(observed, s.xb)
		floats.Sub(observed, expected)
		for j, column := range s.x {
			sum.gradient[j] += floats.Dot(observed, column)
		}
	})
	if err != nil {
		return nil, err
	}
	for _, lane := range lanes {
		here.value += lane.value
		floats.Add(here.gradient, lane.gradient)
		here.information.AddSym(here.information, lane.information)
	}
	if length(parameters) == 0 {
		p.null = here.value
	}
	return here, nil
}

func (p *partial) newPoint(parameters []float64) *point {
	return &point{parameters: parameters, gradient: make([]float64, len(parameters)), information: mat.NewSymDense(len(parameters), nil), rows: p.rows}
}

// overSets sets the totals and the hazards, and gives the sets' part of the value and of the information.
func (p *partial) overSets(ctx context.Context, parameters []float64) (*point, error) {
	if err := p.total(ctx, parameters); err != nil {
		return nil, err
	}
	here, means := p.newPoint(parameters), newOuterSum(len(parameters))
	p.hazards = extend(p.hazards, p.sets.count())
	for set := range p.sets.count() {
		if set%blockRows == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if !p.sets.isReal(set) {
			continue
		}
		all, failing := p.totalsOf(set)
		d := p.denominators(set)
		hazard := p.hazards[set-1][0]*p.rescale(set) + d.inverse[0]
		p.hazards[set] = [2]float64{hazard, hazard - d.inverse[1]}
		here.value -= d.logs
		// The means' outer products, with the square completed.
		share := d.squared[1] / d.squared[0]
		means.add(d.squared[0], all[1:], -share, failing[1:])
		if rest := d.squared[2] - share*d.squared[1]; rest > 0 {
			means.add(rest, failing[1:], 0, failing[1:])
		}
	}
	here.information.ScaleSym(-1, means.finish())
	return here, nil
}

// denominators are sums over a set's d failures, each with their mean weight. The lth of them, from 0, has the
// denominator D = Σr less the share f of the failures' own Σr. Efron's f is l/d, and Breslow's is 0.
type denominators struct {
	// logs is Σ ln D, inverse[n] is Σ fⁿ/D, and squared[n] is Σ fⁿ/D².
	logs    float64
	inverse [2]float64
	squared [3]float64
}

func (p *partial) denominators(set int) (d denominators) {
	all, failing := p.totalsOf(set)
	count := 1.0
	if p.ties != nil {
		count = float64(p.ties[set])
	}
	weight := p.failing[set] / count
	for l := 0.0; l < count; l++ {
		f := l / count
		denominator := all[0] - f*failing[0]
		once := weight / denominator
		twice := once / denominator
		d.logs += weight * math.Log(denominator)
		d.inverse[0], d.inverse[1] = d.inverse[0]+once, d.inverse[1]+f*once
		d.squared[0], d.squared[1], d.squared[2] = d.squared[0]+twice, d.squared[1]+f*twice, d.squared[2]+f*f*twice
	}
	return d
}

// outerSum adds up weighted outer products, a block of vectors at a time.
type outerSum struct {
	sum     *mat.SymDense
	columns [][]float64
	rows    int
}

func newOuterSum(width int) *outerSum {
	return &outerSum{sum: mat.NewSymDense(width, nil), columns: newColumns(width, blockRows)}
}

// add takes the vector u + share·v.
func (o *outerSum) add(weight float64, u []float64, share float64, v []float64) {
	root := math.Sqrt(weight)
	for j, column := range o.columns {
		column[o.rows] = root * (u[j] + share*v[j])
	}
	if o.rows++; o.rows == blockRows {
		o.finish()
	}
}

func (o *outerSum) finish() *mat.SymDense {
	for _, column := range o.columns {
		clear(column[o.rows:])
	}
	for j, column := range o.columns {
		addProducts(o.sum, j, column, o.columns)
	}
	o.rows = 0
	return o.sum
}
