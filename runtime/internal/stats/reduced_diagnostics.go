package stats

// statedIndex is an equation's xb, with the offset in the first, and without any fixed effects.
func (f *Fit) statedIndex(equation int) *Formula {
	e := f.Equations[equation]
	xb := combination(frame{terms: f.Terms[e.From:e.To]}.formulas(), f.Coefficients[e.From:e.To])
	if equation == 0 {
		return xb.plus(f.Offset.formula())
	}
	return xb
}

// statedCountFit gives CountFit's totals.
func (f *Fit) statedCountFit(spec Spec, alpha float64, inflated bool) []*Formula {
	y, mean, chance := spec.Outcome.formula(), f.statedIndex(0).exp(), Constant(0)
	if inflated {
		chance = Logistic.formula(f.statedIndex(1))
	}
	beyond, expected := y.minus(mean), chance.fromOne().times(mean)
	if alpha > 0 {
		beyond = y.shifted(1 / alpha).times(Apply(lnOnePlus, beyond.scaled(alpha).over(mean.scaled(alpha).shifted(1))))
	}
	pearson := y.minus(expected).squared().over(expected.times(mean.times(chance.shifted(alpha)).shifted(1)))
	deviance := y.is(0).pick(Constant(0), y.times(y.over(mean).ln())).minus(beyond).scaled(2)
	return timesEach([]*Formula{pearson, deviance, Constant(1)}, spec.Weight.formula())
}

// statedCellMeans gives CellMeans' totals.
func statedCellMeans(spec Spec, first, second Term) (totals []*Formula) {
	cell, weight := first.formula().scaled(2).plus(second.formula()), spec.Weight.formula()
	for n := range 4 {
		totals = append(totals, timesEach([]*Formula{Constant(1), weight, weight.times(spec.Outcome.formula())}, cell.is(float64(n)))...)
	}
	return totals
}
