package stats

import (
	"math"
	"slices"
)

// input is an Index or a Coefficient, wherever a formula has it.
type input struct {
	op       Op
	position int
}

// Subformulas lists the distinct parts of some formulas, each after its arguments.
func Subformulas(formulas ...*Formula) (all []*Formula) {
	seen := map[*Formula]bool{}
	var visit func(*Formula)
	visit = func(f *Formula) {
		if !seen[f] {
			seen[f] = true
			for _, arg := range f.Args {
				visit(arg)
			}
			all = append(all, f)
		}
	}
	for _, f := range formulas {
		visit(f)
	}
	return all
}

// gradient gives the derivative by each input that a formula has. It applies the chain rule from the root down
// (Griewank and Walther 2008, chapter 3), so all of them together are only a few times the formula's size.
func (f *Formula) gradient() (inputs []input, derivatives []*Formula) {
	by := map[*Formula]*Formula{f: Constant(1)}
	for _, node := range slices.Backward(Subformulas(f)) {
		for i, arg := range node.Args {
			by[arg] = plus(by[arg], times(by[node], node.byArgument(i)))
		}
		if node.Op != Index && node.Op != Coefficient {
			continue
		}
		if known := slices.Index(inputs, input{node.Op, node.Position}); known >= 0 {
			derivatives[known] = plus(derivatives[known], by[node])
		} else {
			inputs, derivatives = append(inputs, input{node.Op, node.Position}), append(derivatives, by[node])
		}
	}
	return inputs, derivatives
}

// byArgument gives the derivative of the operation at the root by one of its arguments.
func (f *Formula) byArgument(i int) *Formula {
	one, x, y := Constant(1), f.Args[0], f.Args[len(f.Args)-1]
	switch {
	case f.Op == Subtract && i == 1:
		return Constant(-1)
	case f.Op == Multiply:
		return f.Args[1-i]
	case f.Op == Divide && i == 0, f.Op == Ln:
		return Apply(Divide, one, y)
	case f.Op == Divide:
		return times(Constant(-1), Apply(Divide, f, y))
	case f.Op == Power && i == 0:
		return times(y, Apply(Power, x, Apply(Subtract, y, one)))
	case f.Op == Power:
		return times(f, Apply(Ln, x))
	case f.Op == Exp:
		return f
	case f.Op == Abs:
		return Apply(Divide, x, f)
	case f.Op == LogisticOf:
		return times(f, Apply(Subtract, one, f))
	case f.Op == LnGamma:
		return Apply(digamma, x)
	case f.Op == NormalOf:
		return NormalDensityOf(x)
	case f.Op == softPlusOf:
		return Apply(LogisticOf, x)
	case f.Op == lnOnePlus:
		return x.shifted(1).inverse()
	case f.Op == lnNormalOf:
		return Apply(millsOf, x)
	case f.Op == stirlingOf, f.Op == stirlingSlopeOf:
		return Apply(f.Op+1, x)
	case f.Op == millsOf:
		return f.times(f.plus(x)).negated()
	}
	return one
}

// NormalDensityOf gives the formula of the standard normal density.
func NormalDensityOf(z *Formula) *Formula {
	return times(Constant(1/math.Sqrt(2*math.Pi)), Apply(Exp, times(Constant(-0.5), times(z, z))))
}

// slope gives the derivative by a variable, of a formula over so many equations.
// It reads the derivatives of their xb as the Index of as many equations more.
func (f *Formula) slope(equations int) *Formula {
	var sum *Formula
	inputs, derivatives := f.gradient()
	for i, in := range inputs {
		if in.op == Index {
			sum = plus(sum, times(derivatives[i], indexOf(equations+in.position)))
		}
	}
	if sum == nil {
		return Constant(0)
	}
	return sum
}

// plus takes nil for a sum that has nothing yet.
func plus(sum, more *Formula) *Formula {
	if sum == nil {
		return more
	}
	return Apply(Add, sum, more)
}

func times(x, y *Formula) *Formula {
	switch {
	case x.Op == Number && x.Value == 1:
		return y
	case y.Op == Number && y.Value == 1:
		return x
	}
	return Apply(Multiply, x, y)
}
