package stats

import (
	"context"
	"slices"
)

// maxReducedEffects bounds the levels times the columns of the effects that come here from a Reducer.
// A level's own value and code count as so many more columns.
const maxReducedEffects, columnsForLevel = 2_000_000, 6

// longSum is the relative error that a Reducer's mean of a large group may have, since its sums need not be compensated.
const longSum = 1e-9

// reducedWithin is within for one way, whose means the Reducer takes out for itself. The effects, which only predictions need, are found if they are few.
func (m Linear) reducedWithin(ctx context.Context, f frame) (*within, error) {
	if len(m.Absorb) > 1 {
		return nil, ErrNeedsRows
	}
	w := &within{equations: &effectEquations{ways: m.Absorb, clusters: m.Clusters}}
	e, width := w.equations, len(f.terms)
	if err := e.reduceOrigin(ctx, f); err != nil {
		return nil, err
	}
	way, err := e.reduceLevels(ctx, f)
	if err == nil && way.Levels*(width+columnsForLevel) <= maxReducedEffects {
		err = w.reduceEffects(ctx, f)
	}
	if err != nil {
		return nil, err
	}
	f.adjusted = func(columns []*Formula) {
		for j := 1; j < width; j++ {
			columns[j] = columns[j].minus(e.statedMean(columns[j], j, m.Weight).shifted(-e.totals[j] / e.weight))
		}
	}
	if w.regression, err = newRegression(ctx, f); err != nil {
		return nil, err
	}
	// The squares so far are those between the levels. Past the constant's row, the triangle has those within them.
	for j, column := range w.triangle.columns {
		e.squares[j] += squared(length(column[1:]))
	}
	w.absorbed, w.regression.absorbed = Absorbed{Ways: []Way{way}, Parameters: way.Levels}, way.Levels-1
	if !way.Nested {
		w.unnested = way.Levels - 1
	}
	w.setNoise(longSum)
	return w, nil
}

// statedMean is the mean of a column, less its origin, in each row's level.
func (e *effectEquations) statedMean(column *Formula, j int, weight *Weight) *Formula {
	way := e.ways[0].Variable
	return sumWithin(way, weight.formula().times(column.shifted(-e.origin[j]))).over(sumWithin(way, weight.formula()))
}

// reduceOrigin takes the means for that.
func (e *effectEquations) reduceOrigin(ctx context.Context, f frame) (err error) {
	if e.origin, err = sumEach(ctx, f.reducer, timesEach(f.formulas(), f.weight.formula())); err != nil {
		return err
	}
	if e.weight = e.origin[0]; !(e.weight > 0) {
		return noRows()
	}
	for j, term := range f.terms {
		if e.origin[j] /= e.weight; !finite(e.origin[j]) {
			return notFinite(term)
		}
	}
	return nil
}

// statedSums has a row's part in its level's sums: the weight in the constant's place, and then each column less its origin, times that.
func (e *effectEquations) statedSums(f frame) []*Formula {
	columns := frame{terms: f.terms}.formulas()
	for j := 1; j < len(columns); j++ {
		columns[j] = columns[j].shifted(-e.origin[j])
	}
	return timesEach(columns, f.weight.formula())
}

// reduceLevels describes the way, and finds the totals and the squares between its levels.
func (e *effectEquations) reduceLevels(ctx context.Context, f frame) (Way, error) {
	var q request
	var levels, singletons float64
	width, copies, by := len(f.terms), Constant(1), e.ways[0].Variable
	if f.weight.is(Frequency) {
		copies = f.weight.formula()
	}
	e.totals, e.squares = make([]float64, width), make([]float64, width)
	q.sum(&levels, Constant(1))
	q.sum(&singletons, variableOf(width).is(1))
	for j := 1; j < width; j++ {
		q.sum(&e.totals[j], variableOf(j))
		q.sum(&e.squares[j], variableOf(j).squared().over(variableOf(0)))
	}
	err := q.runAcross(ctx, f.reducer, []int{by}, append(e.statedSums(f), copies))
	way := Way{Grouping: e.ways[0], Levels: int(levels), Singletons: int(singletons)}
	way.Nested = slices.ContainsFunc(e.clusters, func(cluster Grouping) bool { return cluster.Variable == by })
	for i := 0; err == nil && !way.Nested && i < len(e.clusters); i++ {
		// If a level has several clusters, the pairs of the two outnumber the levels.
		var count request
		var pairs float64
		count.sum(&pairs, Constant(1))
		err = count.runAcross(ctx, f.reducer, []int{by, e.clusters[i].Variable}, nil)
		way.Nested = pairs == levels
	}
	return way, err
}

func (w *within) reduceEffects(ctx context.Context, f frame) error {
	var q request
	e, width := w.equations, len(f.terms)
	own, sums, effects := make([]float64, width), &groupSums{}, []float64(nil)
	for j, sum := range e.statedSums(f) {
		q.sum(&own[j], sum)
	}
	err := q.runByGroup(ctx, f.reducer, []int{e.ways[0].Variable}, func(codes []int) {
		level := codes[0]
		sums.weights, effects = extend(sums.weights, level+1), extend(effects, (level+1)*width)
		sums.weights[level] = own[0]
		for j := 1; j < width; j++ {
			effects[level*width+j] = own[j]/own[0] - e.totals[j]/e.weight
		}
	})
	e.sums, w.effects = []*groupSums{sums}, [][]float64{effects}
	return err
}
