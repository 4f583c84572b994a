package stats

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// isFlat says whether a long step meets next to no curvature.
func (o objective) isFlat(p *point, step []float64, tolerance float64) bool {
	k, size := o.linear(), length(step[:o.coefficients()])
	direction := mat.NewVecDense(k, step[:k])
	return size > 0.01*cmp.Or(o.unit, 1) && math.Abs(mat.Inner(direction, p.information.SliceSym(0, k), direction)) < tolerance*o.typicalWeight*size*size
}

// whyStuck names the cause of a search that ended at p without a maximum, after that step.
func (o objective) whyStuck(ctx context.Context, p *point, step []float64) error {
	if step == nil {
		return noConvergence()
	}
	if o.edge != "" {
		beyond, err := o.at(ctx, floats.AddTo(make([]float64, len(step)), p.parameters, step))
		if err != nil {
			return err
		}
		if math.IsNaN(beyond.value) {
			return problem(OutOfRange, "the fit did not converge: the likelihood rises until %s", o.edge)
		}
	}
	// Where several directions run away at different speeds, the last step may be along none of them.
	_, directions := eigen(p.information.SliceSym(0, o.linear()).(*mat.SymDense))
	if len(directions) > 0 && !o.bends && o.isFlat(p, directions[0], flatCurvature) {
		return o.separation(directions[0])
	}
	return noConvergence()
}

// separation names the terms whose coefficients are running away.
func (o objective) separation(step []float64) error {
	var speeds []float64
	var names []string
	for i, e := range o.equations {
		d, centre := o.designs[e.design], 0
		if d.hasConstant() {
			centre = 1
		}
		for j, change := range d.coefficients(step[o.firstOf(i):][:d.width()]) {
			speeds, names = append(speeds, math.Abs(change)*length(d.span.column(j)[centre:])), append(names, d.terms[d.span.kept[j]].in(e.name).Name)
		}
	}
	if o.runaway != nil && floats.Max(speeds) < 1e-4*length(step[:o.coefficients()]) {
		// Only constants run away, and the terms' coefficients are settling.
		return o.runaway("")
	} else if o.runaway != nil {
		return o.runaway(fastest(names, speeds))
	}
	return problem(Separation, "perfect separation: %s predicts %s perfectly in some or all rows, so no finite estimate exists",
		fastest(names, speeds), o.frame.terms[len(o.frame.terms)-1].Name)
}

// fastest words those of some terms that move at least a tenth as fast as any, the fastest first.
func fastest(terms []string, speeds []float64) string {
	order := make([]int, len(speeds))
	floats.Argsort(speeds, order)
	var names []string
	for i, j := range slices.Backward(order) {
		if speeds[i] > speeds[len(speeds)-1]/10 {
			names = append(names, terms[j])
		}
	}
	if len(names) > 5 {
		names = append(names[:5], "others")
	}
	if len(names) > 1 {
		return "a combination of " + strings.Join(names, ", ")
	}
	return strings.Join(names, "")
}
