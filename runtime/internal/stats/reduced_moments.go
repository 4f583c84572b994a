package stats

import (
	"context"
	"math"
)

// momentTotals is what the Moments of some rows follow from. Their deviations are from an origin near their mean, so the squares lose no digits.
type momentTotals struct{ rows, weight, origin, sum, squares, least, most float64 }

// ask takes a formula that is 1 in the rows that count, and else 0.
func (t *momentTotals) ask(q *request, y, origin, weight, counts *Formula) {
	only := func(value *Formula, otherwise float64) *Formula { return counts.is(1).pick(value, Constant(otherwise)) }
	deviation := y.minus(origin)
	q.sum(&t.rows, counts)
	q.sum(&t.weight, weight.times(counts))
	q.sum(&t.sum, only(weight.times(deviation), 0))
	q.sum(&t.squares, only(weight.times(deviation.squared()), 0))
	q.ask(&t.origin, MostOf, origin)
	q.ask(&t.least, LeastOf, only(y, math.MaxFloat64))
	q.ask(&t.most, MostOf, only(y, -math.MaxFloat64))
}

// moments gives equal values no variance at all.
func (t *momentTotals) moments() Moments {
	switch {
	case t.rows == 0:
		return Moments{}
	case t.least == t.most:
		return Moments{Count: t.weight, origin: t.least}
	}
	return Moments{t.weight, t.origin, t.sum / t.weight, t.squares - t.sum*t.sum/t.weight}
}

// reduceMoments is Summarize in two passes, of which the first finds the origins.
func reduceMoments(ctx context.Context, r Reducer, terms, where []Term) ([]Moments, error) {
	moments := make([]Moments, len(terms))
	for range 2 {
		var q request
		var rows float64
		totals := make([]momentTotals, len(terms))
		q.sum(&rows, Constant(1))
		for j, term := range terms {
			totals[j].ask(&q, term.formula(), Constant(moments[j].Mean()), Constant(1), where[j].formula().is(0).fromOne())
		}
		if err := q.run(ctx, r); err != nil {
			return nil, err
		} else if !(rows > 0) {
			return nil, noRows()
		}
		for j := range totals {
			moments[j] = totals[j].moments()
		}
	}
	return moments, nil
}

// reduceGroups gives the moments of each group, about the mean that the Reducer finds for it.
func reduceGroups(ctx context.Context, r Reducer, y Term, by Grouping, weight *Weight) (groups []Group, err error) {
	var q request
	var totals momentTotals
	value, w := y.formula(), weight.formula()
	totals.ask(&q, value, sumWithin(by.Variable, w.times(value)).over(sumWithin(by.Variable, w)), w, Constant(1))
	err = q.runByGroup(ctx, r, []int{by.Variable}, func(codes []int) {
		groups = extend(groups, codes[0]+1)
		groups[codes[0]] = Group{totals.moments(), totals.rows}
	})
	return groups, err
}

// runBySplits is runByGroup for the combinations of some factors' levels, which it numbers with the last changing fastest.
// Without any there is one, of all the rows. The request's own count of the rows is handed on.
func (q *request) runBySplits(ctx context.Context, r Reducer, splits []Split, each func(group, rows int)) error {
	var rows float64
	if q.sum(&rows, Constant(1)); len(splits) == 0 {
		if err := q.run(ctx, r); err != nil {
			return err
		} else if !(rows > 0) {
			return noRows()
		}
		each(0, int(rows))
		return nil
	}
	by := make([]int, len(splits))
	for i, split := range splits {
		by[i] = split.Variable
	}
	return q.runByGroup(ctx, r, by, func(codes []int) {
		group := 0
		for i, split := range splits {
			group = group*split.Levels + codes[i]
		}
		each(group, int(rows))
	})
}
