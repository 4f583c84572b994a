package stats

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// objective is a log likelihood. Its parameters are the coefficients of the orthonormalized
// design, so that scale and correlation cannot make the Hessian ill-conditioned, and then,
// if it is dispersed, ln α.
type objective struct {
	// frame holds the span's terms, and then the outcome.
	frame frame
	span  *span
	// kernel is nil for the negative binomial, whose kernel depends on α.
	kernel kernel
	rows   int
	// typicalWeight is the curvature in any direction when the terms explain nothing.
	typicalWeight float64
	// anchor, when set, pulls the parameters towards it as hard as one row would.
	// That gives a maximum even to a sample in which a rare level is missing or separated.
	anchor []float64
	// sample is a random part of the frame's rows. It is nil when the data are so few that passes cost nothing.
	sample Source
}

func (o objective) dispersed() bool { return o.kernel == nil }

// point is the objective at one value of its parameters. information is minus the Hessian.
type point struct {
	parameters, gradient []float64
	value                float64
	information          *mat.SymDense
	rows                 int
	// leverage is the largest of any row. A step moves no row's xb by more than its length times the root of this.
	leverage float64
}

// differentiator gives a function that orthonormalizes a block and differentiates its rows.
func (o objective) differentiator(parameters []float64) func(*block) (float64, derivatives) {
	k, kernel := o.span.rank(), o.kernel
	if o.dispersed() {
		kernel = negativeBinomialKernel(parameters[k])
	}
	return func(b *block) (float64, derivatives) {
		xb := b.scratch(0)
		o.span.orthonormalize(b.columns[:k])
		combine(xb, b.columns[:k], parameters)
		d := derivatives{score: b.scratch(1), weight: b.scratch(2), alphaScore: b.scratch(3), alphaCross: b.scratch(4)}
		value := kernel(b.columns[k], xb, &d)
		return value, d
	}
}

// at evaluates the objective, in one pass.
func (o objective) at(ctx context.Context, parameters []float64) (*point, error) {
	k, size, differentiate := o.span.rank(), len(parameters), o.differentiator(parameters)
	lanes, err := fold(ctx, o.frame, allLanes, func() *point {
		return &point{parameters: parameters, gradient: make([]float64, size), information: mat.NewSymDense(size, nil)}
	}, func(p *point, b *block) {
		value, d := differentiate(b)
		p.value += value
		z, weighted, leverages := b.columns[:k], b.scratch(0), b.scratch(5)
		clear(leverages)
		for j, column := range z {
			floats.Add(leverages, floats.MulTo(weighted, column, column))
			p.gradient[j] += floats.Dot(column, d.score)
			addProducts(p.information, j, floats.MulTo(weighted, column, d.weight), z)
			if o.dispersed() {
				p.information.SetSym(j, k, p.information.At(j, k)+floats.Dot(column, d.alphaCross))
			}
		}
		p.rows, p.leverage = p.rows+b.rows, max(p.leverage, floats.Max(leverages))
		if o.dispersed() {
			p.gradient[k] += floats.Sum(d.alphaScore)
			p.information.SetSym(k, k, p.information.At(k, k)+d.alphaWeight)
		}
	})
	if err != nil {
		return nil, err
	}
	p := lanes[0]
	for _, lane := range lanes[1:] {
		p.value, p.rows, p.leverage = p.value+lane.value, p.rows+lane.rows, max(p.leverage, lane.leverage)
		floats.Add(p.gradient, lane.gradient)
		p.information.AddSym(p.information, lane.information)
	}
	for j, anchor := range o.anchor {
		pull := o.typicalWeight / float64(o.rows)
		if j == k {
			pull = 1
		}
		p.value -= pull * squared(parameters[j]-anchor) / 2
		p.gradient[j] -= pull * (parameters[j] - anchor)
		p.information.SetSym(j, j, p.information.At(j, j)+pull)
	}
	return p, nil
}

func (o objective) scores(parameters []float64) scorer {
	k, differentiate := o.span.rank(), o.differentiator(parameters)
	return func(b *block) [][]float64 {
		_, d := differentiate(b)
		scores := b.columns[:k:k]
		for _, column := range scores {
			floats.Mul(column, d.score)
		}
		if o.dispersed() {
			return append(scores, d.alphaScore)
		}
		return scores
	}
}
