package stats

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
)

// tape is a formula and its gradient, as steps that each fill a column from earlier ones.
type tape struct {
	steps []instruction
	// value is the formula's step, and by has that of its derivative by each of the inputs.
	value  int
	inputs []input
	by     []int
}

// instruction is a Formula whose arguments are steps.
type instruction struct {
	input
	number float64
	args   [2]int
}

// newTape computes equal parts once.
func newTape(f *Formula) *tape {
	inputs, derivatives := f.gradient()
	t, stepOf, known := &tape{inputs: inputs}, map[*Formula]int{}, map[instruction]int{}
	for _, node := range Subformulas(append(derivatives, f)...) {
		next := instruction{input: input{node.Op, node.Position}, number: node.Value}
		for i, arg := range node.Args {
			next.args[i] = stepOf[arg]
		}
		step, found := known[next]
		if !found {
			step = len(t.steps)
			known[next], t.steps = step, append(t.steps, next)
		}
		stepOf[node] = step
	}
	t.value = stepOf[f]
	for _, derivative := range derivatives {
		t.by = append(t.by, stepOf[derivative])
	}
	return t
}

// run fills the column of each step, from the rows' linear predictions.
func (t *tape) run(column func(step int) []float64, indices [][]float64, coefficients []float64) {
	for step, s := range t.steps {
		out, x, y := column(step), column(s.args[0]), column(s.args[1])
		switch s.op {
		case Number:
			fill(out, s.number)
		case Index:
			copy(out, indices[s.position])
		case Coefficient:
			fill(out, coefficients[s.position])
		case Add:
			floats.AddTo(out, x, y)
		case Subtract:
			floats.SubTo(out, x, y)
		case Multiply:
			floats.MulTo(out, x, y)
		case Divide:
			floats.DivTo(out, x, y)
		case Power:
			for i := range out {
				out[i] = math.Pow(x[i], y[i])
			}
		default:
			of := functionsOfOne[s.op]
			for i := range out {
				out[i] = of(x[i])
			}
		}
	}
}

var functionsOfOne = map[Op]func(float64) float64{
	Exp: math.Exp, Ln: math.Log, Abs: math.Abs, NormalOf: normalBelow, LnGamma: logGamma, digamma: mathext.Digamma,
	LogisticOf: func(x float64) float64 { return 1 / (1 + math.Exp(-x)) },
}

// Transform estimates a formula of the coefficients alone, by the delta method with tests on those degrees of freedom, or from a posterior's draws.
// The value or the standard error is not finite where the formula or its derivative is not.
func (f *Fit) Transform(formula *Formula, df float64) Estimate {
	if f.Posterior != nil {
		t := newTape(formula)
		return f.Posterior.summarize(f.Level, func(draw []float64) float64 { return t.runOnce(draw)[t.value] })
	}
	value, gradient := f.differentiate(formula)
	return f.estimateOn(df, value, gradient)
}

// differentiate gives a formula of the coefficients alone, and its gradient by them.
func (f *Fit) differentiate(formula *Formula) (value float64, gradient []float64) {
	t, gradient := newTape(formula), make([]float64, len(f.Terms))
	values := t.runOnce(f.Coefficients)
	for i, in := range t.inputs {
		gradient[in.position] = values[t.by[i]]
	}
	return values[t.value], gradient
}

// runOnce gives the value of each step of a tape that reads no rows.
func (t *tape) runOnce(coefficients []float64) []float64 {
	values := make([]float64, len(t.steps))
	t.run(func(step int) []float64 { return values[step:][:1] }, nil, coefficients)
	return values
}
