package stats

import "math"

// Each family's row is the log likelihood of its kernel, whose comment has the formula. The derivatives follow from it.

// lnMean is the logarithm of the mean, with all its digits in the tails. It is NaN where the mean is not positive.
func (l Link) lnMean(xb *Formula) *Formula {
	switch l {
	case Logistic:
		return Apply(softPlusOf, xb.negated()).negated()
	case Normal:
		return Apply(lnNormalOf, xb)
	case Log:
		return xb
	case LogLog:
		// For a small hazard h, ln(1 − exp(−h)) = ln h − h/2 + h²/24 − h⁴/2880 + ….
		hazard := xb.exp()
		return hazard.below(0.01).pick(xb.plus(polynomial(hazard, 0, -0.5, 1.0/24, 0, -1.0/2880)), hazard.negated().exp().fromOne().ln())
	}
	return xb.ln()
}

func (Binary) needs(*Formula) outcomeNeeds { return outcomeNeeds{values: 2} }

func (f Binary) row(r statedRow) *Formula {
	return f.Link.lnMean(r.y.scaled(2).shifted(-1).times(r.xb[0]))
}

func (Poisson) needs(*Formula) outcomeNeeds { return outcomeNeeds{factorials: true} }

func (NegativeBinomial) needs(*Formula) outcomeNeeds { return outcomeNeeds{factorials: true} }

// statedCount is Poisson's or, once there is an ancillary parameter, the negative binomial's.
func statedCount(r statedRow) *Formula {
	mean := r.xb[0].exp()
	if len(r.ancillary) == 0 {
		return r.y.times(r.xb[0]).minus(mean)
	}
	lnAlpha := r.ancillary[0]
	size := lnAlpha.negated().exp()
	rising := risingSumOf(r.y, size, math.Exp(-lnAlpha.Args[0].Value))
	return rising.plus(r.y.times(r.xb[0])).minus(r.y.plus(size).times(Apply(lnOnePlus, lnAlpha.exp().times(mean))))
}

// statedExcess gives the totals from which α starts, for rows that are the count's own with some chance.
func statedExcess(r statedRow, own *Formula) []*Formula {
	mean := r.xb[0].exp()
	return timesEach([]*Formula{r.y.minus(mean).squared().minus(r.y), mean.squared()}, own)
}

func (Inflated) needs(y *Formula) outcomeNeeds {
	return outcomeNeeds{values: 1, factorials: true, kind: y.is(0).fromOne()}
}

func (Inflated) row(r statedRow) *Formula {
	count, zg := statedCount(r), r.xb[1]
	return r.y.is(0).pick(zg.plus(Apply(softPlusOf, count.minus(zg))), count).minus(Apply(softPlusOf, zg))
}

func statedInflatedExcess(r statedRow) []*Formula {
	return statedExcess(r, r.y.is(0).pick(Apply(LogisticOf, r.xb[0].exp().plus(r.xb[1]).negated()), Constant(1)))
}

func (f Ordered) needs(*Formula) outcomeNeeds { return outcomeNeeds{values: len(f.Levels)} }

func (f Ordered) row(r statedRow) *Formula {
	// Both links are exactly 0 or 1 this far out, and flat.
	const infinite = 1e9
	lower := r.ancillary[0].minus(r.xb[0]).minus(r.y.is(0).scaled(infinite))
	upper := r.ancillary[1].minus(r.xb[0]).plus(r.y.is(float64(len(f.Levels) - 1)).scaled(infinite))
	// The links are symmetric, and the difference keeps its digits in the lower tail.
	side := lower.above(0).pick(Constant(-1), Constant(1))
	return side.times(f.Link.formula(side.times(upper)).minus(f.Link.formula(side.times(lower)))).ln()
}

func (f Multinomial) needs(*Formula) outcomeNeeds { return outcomeNeeds{values: len(f.Levels)} }

func (f Multinomial) row(r statedRow) *Formula {
	largest := Constant(0)
	for _, xb := range r.xb {
		largest = Apply(Below, largest, xb).pick(xb, largest)
	}
	// The value is the same whatever is taken from every xb, so that has no derivative.
	largest = Apply(independent, largest)
	own, odds := []*Formula{largest.negated()}, []*Formula{largest.negated().exp()}
	for level := range f.Levels {
		if e := f.equationOf(level); e >= 0 {
			own, odds = append(own, r.y.is(float64(level)).times(r.xb[e])), append(odds, r.xb[e].minus(largest).exp())
		}
	}
	return sumOfAll(own).minus(sumOfAll(odds).ln())
}

func (f Censored) needs(y *Formula) outcomeNeeds {
	return outcomeNeeds{kind: f.bySide(y, Constant(0), Constant(1), Constant(2))}
}

// bySide chooses by whether the outcome is censored, and at which limit.
func (f Censored) bySide(y, within, left, right *Formula) *Formula {
	if finite(f.Upper) {
		within = y.below(f.Upper).pick(within, right)
	}
	if finite(f.Lower) {
		within = y.above(f.Lower).pick(within, left)
	}
	return within
}

func (f Censored) row(r statedRow) *Formula {
	xb, lnSigma := r.xb[0], r.ancillary[0]
	z := f.bySide(r.y, r.y.minus(xb), Constant(f.Lower).minus(xb), xb.shifted(-f.Upper)).times(lnSigma.negated().exp())
	censored := Apply(lnNormalOf, z)
	return f.bySide(r.y, z.squared().scaled(-0.5).minus(lnSigma).shifted(-lnRootTwoPi), censored, censored)
}

func (f Weibull) needs(*Formula) outcomeNeeds { return outcomeNeeds{kind: f.Failure.formula()} }

func (f Weibull) row(r statedRow) *Formula {
	lnShape := sumOfAll(r.ancillary)
	z := lnShape.exp().times(r.y.ln().minus(r.xb[0]))
	return f.Failure.formula().times(z.plus(lnShape)).minus(z.exp())
}
