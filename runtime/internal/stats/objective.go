package stats

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// objective is a stated log likelihood over some rows. Its parameters are each equation's coefficients
// of its orthonormalized design, so that scale and correlation cannot make the Hessian ill-conditioned,
// and then the ancillary parameters.
type objective struct {
	statement
	// frame holds each design's kept terms, and then the outcome.
	frame   frame
	designs []design
	offset  *Offset
	weight  *Weight
	// meanWeight divides the weights, so that no tolerance depends on their scale.
	meanWeight float64
	rows       int
	// anchor, when set, pulls the parameters towards it as hard as one row would.
	// That gives a maximum even to a sample in which a rare level is missing or separated.
	anchor []float64
	// sample is a random part of the frame's rows. It is nil when the data are so few that passes cost nothing.
	sample Source
	// joint, when set, evaluates a likelihood that is no sum over rows, in the kernel's place.
	joint func(ctx context.Context, parameters []float64) (*point, error)
}

// design is the terms that some equations share.
type design struct {
	terms []Term
	span  *span
	// first is the position in the frame of its first kept term.
	first int
	// centred is 1 where the constant has no coefficient, and only takes the others' means out.
	centred int
}

func (d design) width() int { return d.span.rank() - d.centred }

func (d design) hasConstant() bool { return d.terms[0].IsIntercept() }

// coefficients gives those of the kept terms, the constant among them, for an equation's parameters.
func (d design) coefficients(parameters []float64) []float64 {
	return d.span.solve(append(make([]float64, d.centred), parameters...))
}

// firstOf gives the position of the first parameter of one of the kernel's arguments.
func (o objective) firstOf(argument int) int {
	first := max(argument-len(o.equations), 0)
	for _, e := range o.equations[:min(argument, len(o.equations))] {
		first += o.designs[e.design].width()
	}
	return first
}

// coefficients counts the parameters that are not ancillary.
func (o objective) coefficients() int { return o.firstOf(len(o.equations)) }

// point is the objective at one value of its parameters. information is minus the Hessian.
type point struct {
	parameters, gradient []float64
	value                float64
	information          *mat.SymDense
	rows                 int
	// leverage is the largest of any row. A step moves no row's xb by more than its length times the root of this.
	leverage float64
	// rivals has the parameters of any lower maxima that a search from several starts found.
	rivals [][]float64
}

// predict orthonormalizes a block, and gives its rows' linear predictions. For each equation, it also gives the columns that its parameters multiply.
func (o objective) predict(b *block, parameters []float64) (*derivatives, [][][]float64) {
	d := &derivatives{y: b.columns[len(b.columns)-1], block: b}
	for _, design := range o.designs {
		design.span.orthonormalize(b.columns[design.first:][:design.span.rank()])
	}
	columns := make([][][]float64, len(o.equations))
	for i, e := range o.equations {
		design, xb := o.designs[e.design], d.column()
		columns[i] = b.columns[design.first+design.centred:][:design.width()]
		combine(xb, columns[i], parameters)
		d.xb, parameters = append(d.xb, xb), parameters[design.width():]
	}
	if o.offset != nil {
		offsets := d.column()
		o.offset.evaluate(offsets, b.variables)
		floats.Add(d.xb[0], offsets)
	}
	if o.weight != nil {
		d.weights = d.column()
		o.weight.evaluate(d.weights, b.variables)
		floats.Scale(1/o.meanWeight, d.weights)
	}
	return d, columns
}

// differentiator gives a function that differentiates a block's rows. An ancillary parameter multiplies a column of ones.
func (o objective) differentiator(parameters []float64) func(*block) (float64, *derivatives, [][][]float64) {
	kernel := o.kernel(parameters[o.coefficients():])
	ones := make([]float64, blockRows)
	fill(ones, 1)
	return func(b *block) (float64, *derivatives, [][][]float64) {
		d, columns := o.predict(b, parameters)
		for constant := [][]float64{ones[:b.rows]}; len(columns) < len(o.equations)+len(o.ancillary); {
			columns = append(columns, constant)
		}
		for range columns {
			d.scores = append(d.scores, d.column())
		}
		value := kernel(d)
		d.weigh()
		return value, d, columns
	}
}

// at evaluates the objective, in one pass.
func (o objective) at(ctx context.Context, parameters []float64) (*point, error) {
	if o.joint != nil {
		return o.joint(ctx, parameters)
	}
	if o.frame.reduces() {
		return o.reducedAt(ctx, parameters)
	}
	size, differentiate := len(parameters), o.differentiator(parameters)
	firsts := make([]int, len(o.equations)+len(o.ancillary))
	for argument := range firsts {
		firsts[argument] = o.firstOf(argument)
	}
	lanes, err := fold(ctx, o.frame, allLanes, func() *point {
		return &point{parameters: parameters, gradient: make([]float64, size), information: mat.NewSymDense(size, nil)}
	}, func(p *point, b *block) {
		value, d, columns := differentiate(b)
		p.add(d, columns, firsts)
		squares, leverages := d.column(), d.column()
		for _, column := range b.columns[:len(b.columns)-1] {
			floats.Add(leverages, floats.MulTo(squares, column, column))
		}
		p.value, p.rows, p.leverage = p.value+value, p.rows+b.rows, max(p.leverage, floats.Max(leverages))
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
		if j >= o.coefficients() {
			pull = 1
		}
		p.value -= pull * squared(parameters[j]-anchor) / 2
		p.gradient[j] -= pull * (parameters[j] - anchor)
		p.information.SetSym(j, j, p.information.At(j, j)+pull)
	}
	return p, nil
}

// add applies the chain rule, from the derivatives by the arguments to those by the parameters.
func (p *point) add(d *derivatives, columns [][][]float64, firsts []int) {
	for argument, score := range d.scores {
		for j, column := range columns[argument] {
			p.gradient[firsts[argument]+j] += floats.Dot(column, score)
		}
	}
	weighted, raw := d.column(), p.information.RawSymmetric()
	for _, c := range d.curvatures {
		// The later argument is the ancillary one, if there is one, and so has the fewer columns to weight.
		for j, column := range columns[c.second] {
			floats.MulTo(weighted, column, c.values)
			others := columns[c.first]
			if c.first == c.second {
				others = others[:j+1]
			}
			for i, other := range others {
				raw.Data[(firsts[c.first]+i)*raw.Stride+firsts[c.second]+j] += floats.Dot(weighted, other)
			}
		}
	}
}

func (o objective) scores(parameters []float64) scorer {
	differentiate := o.differentiator(parameters)
	return func(b *block) (scores [][]float64) {
		_, d, columns := differentiate(b)
		for argument, score := range d.scores[:len(o.equations)] {
			for _, column := range columns[argument] {
				// Earlier equations may share their columns with the last, which alone can overwrite them.
				product := column
				if argument < len(o.equations)-1 {
					product = d.column()
				}
				scores = append(scores, floats.MulTo(product, column, score))
			}
		}
		return append(scores, d.scores[len(o.equations):]...)
	}
}

// totals makes a pass for some sums that need the rows' linear predictions.
func (o objective) totals(ctx context.Context, parameters []float64, count int, add func(d *derivatives, totals []float64)) ([]float64, error) {
	return sumOver(ctx, o.frame, count, func(totals []float64, b *block) {
		d, _ := o.predict(b, parameters)
		add(d, totals)
	})
}
