package stats

import (
	"cmp"
	"context"
)

// maxReducedEffects bounds the levels times the columns of the effects that come here from a Reducer. Each is held about four times.
const maxReducedEffects = 3_000_000

// longSum is the relative error that a Reducer's mean of a large group may have, since its sums are not compensated.
const longSum = 1e-9

// reducedWithin is within for one way. Each level's totals come here, and the Reducer takes the means out for itself.
func (m Linear) reducedWithin(ctx context.Context, f frame) (*within, error) {
	if len(m.Absorb) > 1 {
		return nil, ErrNeedsRows
	}
	e, err := reduceEffectEquations(ctx, f, m)
	if err != nil {
		return nil, err
	}
	sums, width := e.sums[0], len(f.terms)
	w := &within{equations: e, effects: [][]float64{make([]float64, len(sums.sums))}}
	for level, weight := range sums.weights {
		for j := 1; j < width && weight > 0; j++ {
			sum := sums.of(level)[j]
			w.effects[0][level*width+j] = sum/weight - e.totals[j]/e.weight
			e.squares[j] += sum * sum / weight
		}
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
	return w, w.finish(ctx, longSum)
}

// statedMean is the mean of a column, less its origin, in each row's level.
func (e *effectEquations) statedMean(column *Formula, j int, weight *Weight) *Formula {
	way := e.ways[0].Variable
	return sumWithin(way, weight.formula().times(column.shifted(-e.origin[j]))).over(sumWithin(way, weight.formula()))
}

// reduceEffectEquations gives all but the squares. Its origin is the mean.
func reduceEffectEquations(ctx context.Context, f frame, m Linear) (*effectEquations, error) {
	columns, weight, width := f.formulas(), m.Weight.formula(), len(f.terms)
	origin, err := sumEach(ctx, f.reducer, timesEach(columns, weight))
	if err != nil {
		return nil, err
	} else if !(origin[0] > 0) {
		return nil, noRows()
	}
	sums := &groupSums{width: width}
	e := &effectEquations{
		ways: m.Absorb, clusters: m.Clusters, copies: m.Weight.is(Frequency), origin: origin, weight: origin[0],
		sums: []*groupSums{sums}, sizes: make([][]uint8, 1), totals: make([]float64, width), squares: make([]float64, width),
	}
	var q request
	var rows, levelWeight float64
	own, tooMany := make([]float64, width), false
	q.sum(&rows, Constant(1))
	q.sum(&levelWeight, weight)
	for j, term := range f.terms {
		if origin[j] /= e.weight; !finite(origin[j]) {
			return nil, notFinite(term)
		}
		q.sum(&own[j], weight.times(columns[j].shifted(-origin[j])))
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	err = q.runByGroup(ctx, f.reducer, []int{m.Absorb[0].Variable}, func(codes []int) {
		level := codes[0]
		if tooMany = tooMany || (level+1)*width > maxReducedEffects; tooMany {
			stop()
			return
		}
		sums.weights, sums.sums, e.sizes[0] = extend(sums.weights, level+1), extend(sums.sums, (level+1)*width), extend(e.sizes[0], level+1)
		sums.weights[level], e.sizes[0][level] = levelWeight, uint8(min(rows, 2))
		for j, sum := range own {
			sums.of(level)[j], e.totals[j] = sum, e.totals[j]+sum
		}
	})
	if tooMany {
		return nil, problem(TooMuchWork, "%s has too many levels: with these terms, at most %d of its effects can be brought from a cluster", m.Absorb[0].Name, maxReducedEffects/width)
	} else if err != nil {
		return nil, err
	}
	return e, e.reduceNestings(ctx, f.reducer)
}

// reduceNestings finds that a level has several clusters where the pairs of the two outnumber the levels.
func (e *effectEquations) reduceNestings(ctx context.Context, r Reducer) error {
	e.nestings = [][]nesting{make([]nesting, len(e.clusters))}
	for i, cluster := range e.clusters {
		if cluster.Variable == e.ways[0].Variable {
			continue
		}
		var q request
		var pairs float64
		q.sum(&pairs, Constant(1))
		if err := q.runAcross(ctx, r, []int{e.ways[0].Variable, cluster.Variable}, nil); err != nil {
			return err
		}
		e.nestings[0][i].spans = int(pairs) > e.sums[0].groups()
	}
	return nil
}

// reduce is checking through a Reducer, in a pass of its own.
func (u *unitWeights) reduce(ctx context.Context, r Reducer, m Panel) error {
	var q request
	var least, most float64
	var unequal error
	q.ask(&least, LeastOf, m.Weight.formula())
	q.ask(&most, MostOf, m.Weight.formula())
	err := q.runByGroup(ctx, r, []int{m.Unit.Variable}, func(codes []int) {
		if least != most {
			unequal = m.unequalWeights(least, most)
		}
		*u = extend(*u, codes[0]+1)
		(*u)[codes[0]] = least
	})
	return cmp.Or(err, unequal)
}

// statedShrinking takes θ of its unit's means from each column, as random effects do.
func (u units) statedShrinking(varianceU, varianceE float64) func([]*Formula) {
	return func(columns []*Formula) {
		size := sumWithin(u.equations.ways[0].Variable, Constant(1))
		theta := Apply(Power, Constant(varianceE).over(size.scaled(varianceU).shifted(varianceE)), Constant(0.5)).fromOne()
		for j, column := range columns {
			columns[j] = column.minus(theta.times(u.equations.statedMean(column, j, nil).shifted(u.equations.origin[j])))
		}
	}
}
