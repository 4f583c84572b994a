package stats

import (
	"context"
	"slices"
)

// reduce gives what the lanes of a scan would, in one pass of a Reducer.
func (a *averaging) reduce(ctx context.Context, r Reducer) (*averager, error) {
	var q request
	var weight float64
	all, w, predictions := a.start(ctx), a.Weight.formula(), len(a.Margins.Predictions)
	totals, sums := make([]float64, len(a.parts)), newColumns(len(a.scenarios)*predictions, len(a.Terms)+1)
	q.sum(&weight, w)
	for p := 0; a.AtMeans && p < len(a.parts); p++ {
		q.sum(&totals[p], w.times(a.parts[p].formula()))
	}
	for i := 0; !a.AtMeans && i < len(a.scenarios) && !q.isHopeless(); i++ {
		columns, indices := a.statedScenario(a.scenarios[i])
		tapes := a.levels
		if a.scenarios[i].by != noVariable {
			tapes = a.slopes
		}
		for p, t := range tapes {
			a.askTape(&q, sums[i*predictions+p], t, columns, indices)
		}
	}
	return all, q.runBySplits(ctx, r, a.Over, func(group, rows int) {
		all.rows, all.weights[group] = all.rows+rows, weight
		copy(all.totals[group], totals)
		for n, sum := range sums {
			copy(all.sumOf(n/predictions, n%predictions, group), sum)
		}
	})
}

// statedScenario gives the terms' columns and the equations' xb, each followed by their derivatives by the scenario's variable.
func (a *averaging) statedScenario(s scenario) (columns, indices []*Formula) {
	valueOf := func(variable int) *Formula {
		if at := slices.IndexFunc(s.fixed, func(f Fixed) bool { return f.Variable == variable }); at >= 0 {
			return Constant(s.fixed[at].Value)
		}
		return variableOf(variable)
	}
	varied := Apply(independent, valueOf(s.by))
	for _, parts := range a.partsOf {
		column := Constant(1)
		for _, part := range pick(a.parts, parts) {
			value := valueOf(part.Variable)
			if part.Indicator {
				value = value.is(float64(part.Level))
			} else if part.Variable == s.by {
				value = varied
			}
			column = column.times(value)
		}
		columns = append(columns, column)
	}
	for _, e := range a.Equations {
		indices = append(indices, combination(columns[e.From:e.To], a.Coefficients[e.From:e.To]))
	}
	if !a.NoOffset {
		offset := columns[len(a.Terms)]
		if a.Offset.Logged {
			offset = offset.ln()
		}
		columns, indices[0] = columns[:len(a.Terms)], indices[0].plus(offset)
	}
	derivative := derivativeBy(varied)
	withDerivatives := func(formulas []*Formula) []*Formula {
		for _, f := range formulas {
			formulas = append(formulas, derivative(f))
		}
		return formulas
	}
	return withDerivatives(columns), withDerivatives(indices)
}

// askTape is addTape as totals.
func (a *averaging) askTape(q *request, sum []float64, t *tape, columns, indices []*Formula) {
	k, steps, weight := len(a.Terms), t.stated(indices, a.Coefficients), a.Weight.formula()
	q.sum(&sum[k], weight.times(steps[t.value]))
	for i, in := range t.inputs {
		weighted := weight.times(steps[t.by[i]])
		if in.op == Coefficient {
			q.sum(&sum[in.position], weighted)
			continue
		}
		equation, own := a.Equations[in.position%len(a.Equations)], columns[in.position/len(a.Equations)*k:]
		for j := equation.From; j < equation.To; j++ {
			q.sum(&sum[j], weighted.times(own[j]))
		}
	}
}

// stated is run for formulas: it gives that of each step.
func (t *tape) stated(indices []*Formula, coefficients []float64) []*Formula {
	steps := make([]*Formula, len(t.steps))
	for i, s := range t.steps {
		switch {
		case s.op == Number:
			steps[i] = Constant(s.number)
		case s.op == Index:
			steps[i] = indices[s.position]
		case s.op == Coefficient:
			steps[i] = Constant(coefficients[s.position])
		case functionsOfOne[s.op] != nil:
			steps[i] = simplified(s.op, steps[s.args[0]])
		default:
			steps[i] = simplified(s.op, steps[s.args[0]], steps[s.args[1]])
		}
	}
	return steps
}
