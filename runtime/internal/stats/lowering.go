package stats

import "math"

// lowered writes totals in the operations that a Reducer has, with equal parts as one pointer.
func lowered(totals []Total) []Total { return newLowering().totals(totals) }

func newLowering() lowering {
	return lowering{done: map[*Formula]*Formula{}, distinct: map[shape]*Formula{}}
}

func (l lowering) totals(totals []Total) []Total {
	plain := make([]Total, len(totals))
	for i, total := range totals {
		plain[i] = Total{total.Kind, l.lower(total.Of)}
	}
	return plain
}

type lowering struct {
	done     map[*Formula]*Formula
	distinct map[shape]*Formula
}

// shape is equal for formulas that are, once their arguments have been lowered.
type shape struct {
	input
	bits uint64
	args [3]*Formula
}

func (l lowering) lower(f *Formula) *Formula {
	if l.done[f] != nil {
		return l.done[f]
	}
	plain, args := f, make([]*Formula, len(f.Args))
	for i, arg := range f.Args {
		args[i] = l.lower(arg)
	}
	if f.Op == SumWithin {
		plain = sumWithin(f.Position, args[0])
	} else if len(args) > 0 {
		plain = simplified(f.Op, args...)
	}
	if expanded := plain.expanded(); expanded != nil {
		plain = l.lower(expanded)
	}
	key := shape{input: input{plain.Op, plain.Position}, bits: math.Float64bits(plain.Value)}
	copy(key.args[:], plain.Args)
	if l.distinct[key] == nil {
		l.distinct[key], l.done[plain] = plain, plain
	}
	l.done[f] = l.distinct[key]
	return l.done[f]
}

func sumWithin(variable int, of *Formula) *Formula {
	return &Formula{Op: SumWithin, Position: variable, Args: []*Formula{of}}
}

// expanded gives the operation at the root in plainer ones, or nil if it is plain. None overflows, or loses a tail's digits.
func (f *Formula) expanded() *Formula {
	if len(f.Args) != 1 {
		return nil
	}
	x, one := f.Args[0], Constant(1)
	size, negative := simplified(Abs, x), x.below(0)
	switch odds := size.negated().exp(); f.Op {
	case independent:
		return x
	case LogisticOf:
		return negative.pick(odds, one).over(odds.shifted(1))
	case softPlusOf:
		return negative.pick(Constant(0), x).plus(odds.shifted(1).ln())
	case lnOnePlus:
		// The quotient undoes the rounding of 1 + x (Goldberg 1991, theorem 4).
		sum := x.shifted(1)
		return sum.is(1).pick(x, sum.ln().times(x.over(sum.shifted(-1))))
	case stirlingOf, stirlingSlopeOf, stirlingBendOf:
		return stirlingSeries(x, int(f.Op-stirlingOf))
	case NormalOf:
		tail := tailOverDensity(size).times(NormalDensityOf(x))
		return negative.pick(tail, tail.fromOne())
	case lnNormalOf, millsOf:
		// These outlast the tail's underflow, where an asymptotic series takes over (Abramowitz and Stegun 26.2.12).
		inverse, density := size.inverse(), NormalDensityOf(x)
		ratio := x.below(farTail).pick(inverse.times(polynomial(inverse.squared(), 1, -1, 3, -15, 105, -945)), tailOverDensity(size))
		below := ratio.times(density).fromOne()
		if f.Op == millsOf {
			return negative.pick(Constant(1), density).over(negative.pick(ratio, below))
		}
		return negative.pick(ratio, below).ln().minus(negative.pick(x.squared().scaled(0.5).shifted(lnRootTwoPi), Constant(0)))
	}
	return nil
}

// tailOverDensity is Φ(−z)/φ(z) for z ≥ 0, by NormalTail.
func tailOverDensity(z *Formula) *Formula {
	t := Constant(NormalScale).over(z.shifted(NormalScale))
	return t.times(polynomial(t.scaled(2).shifted(-1), NormalTail()...).shifted(lnRootTwoPi).exp())
}

// risingSumOf is Σ_{j<y} ln(1 + j/m) = ln Γ(y + m) − ln Γ(m) − y ln m, for an m whose value is about that one. The large parts of
// Stirling's series (Abramowitz and Stegun 6.1.40) are cancelled by hand, so it keeps its digits however large m is.
// A small m is first raised to where the series holds, by Γ(x + 1) = xΓ(x).
func risingSumOf(y, m *Formula, about float64) *Formula {
	const holdsFrom = 8
	if about < holdsFrom {
		// x(x + 1)…(x + 7) is u(u + 6)(u + 10)(u + 12), where u = x(x + 7).
		steps := func(x *Formula) *Formula { return polynomial(x.times(x.shifted(7)), 0, 720, 252, 28, 1).ln() }
		raised := m.shifted(holdsFrom)
		return risingSumOf(y, raised, about+holdsFrom).plus(y.times(raised.over(m).ln())).minus(steps(y.plus(m)).minus(steps(m)))
	}
	top := y.plus(m)
	return top.shifted(-0.5).times(Apply(lnOnePlus, y.over(m))).minus(y).plus(Apply(stirlingOf, top).minus(Apply(stirlingOf, m)))
}

// stirlingSeries is Σ B₂ₙ/(2n(2n − 1)·x²ⁿ⁻¹), or a derivative of it, which is then taken term by term.
func stirlingSeries(x *Formula, derivative int) *Formula {
	coefficients, inverse := []float64{1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680, 1.0 / 1188, -691.0 / 360360}, x.inverse()
	lowest := inverse
	for order := range derivative {
		for n := range coefficients {
			coefficients[n] *= -float64(2*n + 1 + order)
		}
		lowest = lowest.times(inverse)
	}
	return lowest.times(polynomial(inverse.squared(), coefficients...))
}

// logFactorialOf is ln Γ(y + 1).
func logFactorialOf(y *Formula) *Formula { return risingSumOf(y, Constant(1), 1) }
