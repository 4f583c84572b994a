package stats

import (
	"math"
	"slices"
)

func variableOf(position int) *Formula { return &Formula{Op: Variable, Position: position} }

func (f *Formula) isNumber(value float64) bool { return f.Op == Number && f.Value == value }

func (f *Formula) plus(g *Formula) *Formula       { return simplified(Add, f, g) }
func (f *Formula) minus(g *Formula) *Formula      { return simplified(Subtract, f, g) }
func (f *Formula) times(g *Formula) *Formula      { return simplified(Multiply, f, g) }
func (f *Formula) over(g *Formula) *Formula       { return simplified(Divide, f, g) }
func (f *Formula) scaled(by float64) *Formula     { return Constant(by).times(f) }
func (f *Formula) shifted(by float64) *Formula    { return f.plus(Constant(by)) }
func (f *Formula) negated() *Formula              { return f.scaled(-1) }
func (f *Formula) fromOne() *Formula              { return Constant(1).minus(f) }
func (f *Formula) inverse() *Formula              { return Constant(1).over(f) }
func (f *Formula) squared() *Formula              { return f.times(f) }
func (f *Formula) exp() *Formula                  { return simplified(Exp, f) }
func (f *Formula) ln() *Formula                   { return simplified(Ln, f) }
func (f *Formula) is(value float64) *Formula      { return simplified(Equals, f, Constant(value)) }
func (f *Formula) below(value float64) *Formula   { return simplified(Below, f, Constant(value)) }
func (f *Formula) above(value float64) *Formula   { return simplified(Below, Constant(value), f) }
func (f *Formula) pick(yes, no *Formula) *Formula { return simplified(Choice, f, yes, no) }

// simplified is Apply, but works out what the numbers among the arguments settle. Most of a derivative is such.
func simplified(op Op, args ...*Formula) *Formula {
	x, y := args[0], args[len(args)-1]
	switch {
	case op == Choice && x.Op == Number && x.Value != 0:
		return args[1]
	case op == Choice && (x.Op == Number || y.Op == Number && args[1].isNumber(y.Value)):
		return y
	case !slices.ContainsFunc(args, func(arg *Formula) bool { return arg.Op != Number }):
		if value, known := op.of(x.Value, y.Value); known {
			return Constant(value)
		}
	case (op == Add || op == Subtract) && y.isNumber(0), (op == Multiply || op == Divide) && (y.isNumber(1) || x.isNumber(0)):
		return x
	case op == Add && x.isNumber(0), op == Multiply && (x.isNumber(1) || y.isNumber(0) || x == y && x.Op == Equals):
		return y
	case op == Multiply && x.Op == Number && y.Op == Multiply && y.Args[0].Op == Number:
		return y.Args[1].scaled(x.Value * y.Args[0].Value)
	}
	return Apply(op, args...)
}

// of gives an operation on one number or on two, if it is one that needs no more.
func (op Op) of(x, y float64) (value float64, known bool) {
	switch op {
	case Add:
		return x + y, true
	case Subtract:
		return x - y, true
	case Multiply:
		return x * y, true
	case Divide:
		return x / y, true
	case Power:
		return math.Pow(x, y), true
	case Floor:
		return math.Floor(x), true
	case Equals, Below:
		if op == Equals && x == y || op == Below && x < y {
			return 1, true
		}
		return 0, true
	}
	if of, found := functionsOfOne[op]; found {
		return of(x), true
	}
	return 0, false
}

// sumOfAll adds by halves, so that a long sum is not a deep formula.
func sumOfAll(addends []*Formula) *Formula {
	switch half := len(addends) / 2; len(addends) {
	case 0:
		return Constant(0)
	case 1:
		return addends[0]
	default:
		return sumOfAll(addends[:half]).plus(sumOfAll(addends[half:]))
	}
}

// combination is Σ weights[j]·columns[j].
func combination(columns []*Formula, weights []float64) *Formula {
	addends := make([]*Formula, len(columns))
	for j, column := range columns {
		addends[j] = column.scaled(weights[j])
	}
	return sumOfAll(addends)
}

// timesEach multiplies each column by one formula.
func timesEach(columns []*Formula, by *Formula) []*Formula {
	products := make([]*Formula, len(columns))
	for j, column := range columns {
		products[j] = column.times(by)
	}
	return products
}

// polynomial takes its coefficients from the constant up.
func polynomial(x *Formula, coefficients ...float64) *Formula {
	sum := Constant(0)
	for _, coefficient := range slices.Backward(coefficients) {
		sum = sum.times(x).shifted(coefficient)
	}
	return sum
}

// derivativeBy gives a function that differentiates by one independent part, and holds the others fixed. It works from the
// leaves up, unlike gradient, so that the derivative of a Choice is a Choice, and a NaN on the side not taken does no harm.
func derivativeBy(part *Formula) func(*Formula) *Formula {
	known := map[*Formula]*Formula{part: Constant(1)}
	var of func(*Formula) *Formula
	of = func(f *Formula) *Formula {
		if known[f] != nil {
			return known[f]
		}
		sum := Constant(0)
		switch f.Op {
		case independent, Equals, Below:
		case Choice:
			sum = f.Args[0].pick(of(f.Args[1]), of(f.Args[2]))
		default:
			for i, arg := range f.Args {
				sum = sum.plus(f.byArgument(i).times(of(arg)))
			}
		}
		known[f] = sum
		return sum
	}
	return of
}
