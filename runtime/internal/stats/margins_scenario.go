package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// addScenarios adds the rows at hand to every sum.
func (a *averager) addScenarios() {
	a.ones = a.filled(1)
	shared := a.used
	for i := 0; i < len(a.scenarios) && a.stopped() == nil; i++ {
		s, tapes := a.scenarios[i], a.levels
		a.used = shared
		a.fix(s.fixed)
		a.predict()
		if s.by != noVariable {
			a.differentiate(s.by)
			tapes = a.slopes
		}
		for p, t := range tapes {
			a.addTape(t, i, p)
		}
	}
}

// fix gives the parts their values. Of two for one variable, the first counts.
func (a *averager) fix(fixed []Fixed) {
	for p, part := range a.parts {
		switch at := slices.IndexFunc(fixed, func(f Fixed) bool { return f.Variable == part.Variable }); {
		case at < 0:
			a.set[p] = a.observed[p]
		case !part.Indicator:
			a.set[p] = a.filled(fixed[at].Value)
		case fixed[at].Value == float64(part.Level):
			a.set[p] = a.ones
		default:
			a.set[p] = nil
		}
	}
}

// product multiplies some parts, but for the one at a place among them. It must not be altered.
func (a *averager) product(parts []int, without int) []float64 {
	product, factors := a.ones, 0
	for place, p := range parts {
		switch {
		case place == without:
			continue
		case a.set[p] == nil:
			return nil
		case factors == 0:
			product = a.set[p]
		default:
			product = floats.MulTo(a.column(), product, a.set[p])
		}
		factors++
	}
	return product
}

// predict finds the terms' columns and the equations' xb.
func (a *averager) predict() {
	for j := range a.Terms {
		a.columns[j] = a.product(a.partsOf[j], -1)
	}
	a.sumEquations(a.indices, a.columns)
	if a.NoOffset {
		return
	}
	for i, offset := range a.product(a.partsOf[len(a.Terms)], -1) {
		if a.Offset.Logged {
			offset = math.Log(offset)
		}
		a.indices[0][i] += offset
	}
}

// differentiate finds the derivatives by a variable of what predict found, and puts them after those.
func (a *averager) differentiate(variable int) {
	columns, indices := a.columns[len(a.Terms):], a.indices[len(a.Equations):]
	for j := range columns {
		columns[j] = a.byVariable(a.partsOf[j], variable)
	}
	a.sumEquations(indices, columns)
	if a.NoOffset {
		return
	}
	offset := a.product(a.partsOf[len(a.Terms)], -1)
	for i, slope := range a.byVariable(a.partsOf[len(a.Terms)], variable) {
		if a.Offset.Logged {
			slope /= offset[i]
		}
		indices[0][i] += slope
	}
}

// byVariable is the product rule.
func (a *averager) byVariable(parts []int, variable int) (sum []float64) {
	for place, p := range parts {
		if a.parts[p].Variable != variable {
			continue
		}
		if rest := a.product(parts, place); sum == nil {
			sum = rest
		} else {
			sum = floats.AddTo(a.column(), sum, rest)
		}
	}
	return sum
}

func (a *averager) sumEquations(indices, columns [][]float64) {
	for e, equation := range a.Equations {
		indices[e] = a.filled(0)
		for j := equation.From; j < equation.To; j++ {
			if columns[j] != nil {
				floats.AddScaled(indices[e], a.Coefficients[j], columns[j])
			}
		}
	}
}

// addTape adds a formula's value and its gradient. The derivative of an Index by a coefficient is that term's column.
func (a *averager) addTape(t *tape, scenario, prediction int) {
	k, equations := len(a.Terms), len(a.Equations)
	weighted, column := a.room.scratch(a.used), func(step int) []float64 { return a.room.scratch(a.used + 1 + step) }
	t.run(column, a.indices, a.Coefficients)
	for _, s := range a.stretches {
		a.sumOf(scenario, prediction, s.group)[k] += s.dot(a.weight, column(t.value))
	}
	for i, in := range t.inputs {
		floats.MulTo(weighted, a.weight, column(t.by[i]))
		for _, s := range a.stretches {
			sum := a.sumOf(scenario, prediction, s.group)
			if in.op == Coefficient {
				sum[in.position] += s.dot(weighted, a.ones)
				continue
			}
			equation, columns := a.Equations[in.position%equations], a.columns[in.position/equations*k:]
			for j := equation.From; j < equation.To; j++ {
				if columns[j] != nil {
					sum[j] += s.dot(weighted, columns[j])
				}
			}
		}
	}
}
