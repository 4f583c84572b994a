package stats

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
)

// Nonlinear is least squares for a mean that is any formula. An Index in that is one of the Spec's Terms, and a Coefficient one of the Parameters.
// NoConstant only leaves R² uncentred.
type Nonlinear struct {
	Spec
	Mean       *Formula
	Parameters []string
	Start      []float64
}

const (
	mostNonlinearSteps = 1000
	// leastOffset is how nearly the residuals must be at right angles to the derivatives (Bates and Watts 1988, 2.2.3).
	// Where rounding stops the search before that, tolerableOffset will do.
	leastOffset, tolerableOffset = 1e-11, 1e-6
)

// linearized is the regression of the residuals on the mean's derivatives, at some parameters.
type linearized struct {
	*regression
	parameters []float64
	// squares is the residuals' sum of those. offset is the share of their length that the derivatives explain.
	squares, offset float64
}

// Fit implements Model. The variance is that of least squares on the derivatives (Gallant 1987, 1.3).
func (m Nonlinear) Fit(ctx context.Context, data Source) (*Fit, error) {
	data = heldIfFew(data)
	whole, err := newRegression(ctx, frame{source: data, terms: append([]Term{{Name: Intercept}}, append(slices.Clone(m.Terms), m.Outcome)...), weight: m.Weight})
	if err != nil {
		return nil, err
	}
	if whole.observations <= len(m.Parameters) {
		return nil, tooFewRows(whole.observations, len(m.Parameters))
	}
	y := whole.triangle.columns[whole.outcome]
	least, err := m.minimize(ctx, data, 1e-14*length(y))
	if err != nil {
		return nil, err
	}
	for j, value := range least.parameters {
		if length(least.triangle.columns[j])*math.Abs(value) <= 1e-11*length(y) && math.Abs(value) > max(math.Abs(m.Start[j]), 1) {
			return nil, problem(NoConvergence, "the fit did not converge: %s runs away, to where it no longer changes the mean; the search ended at %s", m.Parameters[j], m.spell(least.parameters))
		}
	}
	if least.squares <= squared(1e-14*length(y)) {
		clear(least.triangle.columns[least.outcome])
	}
	f, err := least.fit(ctx, m.Spec)
	if err != nil {
		return nil, err
	}
	if idle := slices.Index(f.Omitted, true); idle >= 0 {
		return nil, problem(NotIdentified, "%s cannot be estimated: where the search ends, it changes the mean in no way that the other parameters do not", m.Parameters[idle])
	}
	unexplained := least.squares / squared(length(y[m.constants():]))
	f.Squares.R2, f.Squares.AdjustedR2 = 1-unexplained, 1-unexplained*float64(f.Rows-m.constants())/float64(f.Rows-f.Parameters)
	f.Coefficients, f.Predictions, f.Overall = least.parameters, nil, newTest(math.NaN(), 0, f.DF)
	f.Predictor = m.predictor(f)
	return f, nil
}

// predictor gives each variable an equation of its own, in which its coefficient is 1.
func (m Nonlinear) predictor(f *Fit) *Fit {
	p := newPlainFit(slices.Concat(f.Terms, m.Terms), append(slices.Clone(f.Coefficients), slices.Repeat([]float64{1}, len(m.Terms))...), f.Rows)
	p.Equations, p.Predictions = nil, []Prediction{{Formula: m.Mean}}
	for j := len(f.Terms); j < len(p.Terms); j++ {
		p.Equations = append(p.Equations, Equation{From: j, To: j + 1})
	}
	return p.withCovarianceOf(f)
}

// minimize is the method of Levenberg and Marquardt, with each parameter scaled by the longest that its derivative has been (Moré 1978).
// Residuals no longer than rounding are an exact fit.
func (m Nonlinear) minimize(ctx context.Context, data Source, rounding float64) (*linearized, error) {
	t := newTape(m.Mean)
	here, err := m.linearize(ctx, data, t, slices.Clone(m.Start))
	if isProblem(err) {
		return nil, problem(NoConvergence, "at the starting values, the expression or its derivative has no value in some row")
	} else if err != nil {
		return nil, err
	}
	scales, damping := make([]float64, len(m.Start)), 1e-3
	for range mostNonlinearSteps {
		if here.offset <= leastOffset || math.Sqrt(here.squares) <= rounding || damping > 1e16 {
			break
		}
		for j := range scales {
			scales[j] = max(scales[j], length(here.triangle.columns[j]))
		}
		there, err := m.linearize(ctx, data, t, floats.AddTo(make([]float64, len(scales)), here.parameters, here.step(scales, damping)))
		switch {
		case err != nil && !isProblem(err):
			return nil, err
		// Near the minimum, the gain is lost in rounding and the offset is not.
		case err == nil && (there.squares < here.squares && here.offset > tolerableOffset || there.offset < here.offset && there.squares <= here.squares+rounding*math.Sqrt(here.squares)):
			here, damping = there, max(damping/5, 1e-30)
		case here.offset <= tolerableOffset && damping > 1:
			return here, nil
		default:
			damping = max(damping*4, 1e-20)
		}
	}
	if here.offset*math.Sqrt(here.squares) > max(tolerableOffset*math.Sqrt(here.squares), rounding) {
		return nil, problem(NoConvergence, "the fit did not converge: the sum of squares has no minimum that these starting values lead to; the search ended at %s", m.spell(here.parameters))
	}
	return here, nil
}

func (m Nonlinear) spell(parameters []float64) string {
	parts := make([]string, len(parameters))
	for j, value := range parameters {
		parts[j] = m.Parameters[j] + " = " + roughly(value)
	}
	return strings.Join(parts, ", ")
}

func (l *linearized) step(scales []float64, damping float64) []float64 {
	k := len(scales)
	columns := newColumns(k+1, 2*k+1)
	for j, column := range l.triangle.columns {
		if copy(columns[j], column); j < k {
			columns[j][k+1+j] = cmp.Or(scales[j], 1) * math.Sqrt(damping)
		}
	}
	s := newSpan(columns, make([]float64, k), interval(0, k))
	inside, _ := s.split(columns[k])
	return s.solve(inside)
}

func (m Nonlinear) linearize(ctx context.Context, data Source, t *tape, parameters []float64) (*linearized, error) {
	var terms []Term
	for _, name := range m.Parameters {
		terms = append(terms, Term{Name: name, Named: true})
	}
	r, err := newRegression(ctx, frame{source: data, terms: append(terms, m.Outcome), weight: m.Weight, adjust: func(b *block) { m.differentiate(b, t, parameters) }})
	if err != nil {
		return nil, err
	}
	residuals := r.triangle.columns[r.outcome]
	inside, _ := newSpan(r.triangle.columns, r.noise, interval(0, r.width)).split(residuals)
	return &linearized{r, parameters, squared(length(residuals)), length(inside) / max(length(residuals), math.SmallestNonzeroFloat64)}, nil
}

// differentiate puts the derivatives in a block's columns, and takes the mean from the outcome. Where the rules of calculus
// give none though the mean has a value, as for x^b at x = 0, it takes a difference.
func (m Nonlinear) differentiate(b *block, t *tape, parameters []float64) {
	variables := make([][]float64, len(m.Terms))
	for j, term := range m.Terms {
		variables[j] = b.variables[term.Parts[0].Variable]
	}
	t.run(b.scratch, variables, parameters)
	for i, in := range t.inputs {
		if in.op == Coefficient {
			copy(b.columns[in.position], b.scratch(t.by[i]))
		}
	}
	mean := append(b.scratch(len(t.steps))[:0], b.scratch(t.value)...)
	floats.Sub(b.columns[len(parameters)], mean)
	for j, column := range b.columns[:len(parameters)] {
		if finite(floats.Sum(column)) {
			continue
		}
		moved, h := slices.Clone(parameters), 1e-8*cmp.Or(math.Abs(parameters[j]), 1)
		moved[j] += h
		t.run(b.scratch, variables, moved)
		for i, slope := range column {
			if !finite(slope) {
				column[i] = (b.scratch(t.value)[i] - mean[i]) / h
			}
		}
	}
}
