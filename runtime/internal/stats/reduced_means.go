package stats

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// statedValues gives a row's value for each measure or, of one that has levels, for each of those.
func (m Means) statedValues() (values []*Formula) {
	for _, measure := range m.Measures {
		if measure.Variable == counting {
			values = append(values, Constant(1))
		} else if measure.Levels == 0 {
			values = append(values, variableOf(measure.Variable))
		}
		for level := range measure.Levels {
			values = append(values, variableOf(measure.Variable).is(float64(level)))
		}
	}
	return values
}

// statedCells gives the indicator of each cell.
func (m Means) statedCells() []*Formula {
	cells := []*Formula{Constant(1)}
	for _, variable := range m.Over {
		var finer []*Formula
		for _, cell := range cells {
			for level := range variable.Levels {
				finer = append(finer, cell.times(variableOf(variable.Variable).is(float64(level))))
			}
		}
		cells = finer
	}
	return cells
}

// reducedTotal is total through a Reducer.
func (m Means) reducedTotal(ctx context.Context, r Reducer) (*cellSums, error) {
	var q request
	var weight float64
	values, sums := m.statedValues(), &cellSums{make([]cell, m.cells()), make([]placeSum, len(m.Terms))}
	own := make([]placeSum, len(values))
	q.sum(&weight, m.Weight.formula())
	for j, value := range values {
		if q.sum(&own[j].sum, m.Weight.formula().times(value)); !value.isIndicator() {
			q.ask(&own[j].least, LeastOf, value)
			q.ask(&own[j].most, MostOf, value)
		}
	}
	var splits []Split
	for _, variable := range m.Over {
		splits = append(splits, Split{variable.Variable, variable.Levels})
	}
	err := q.runBySplits(ctx, r, splits, func(code, rows int) {
		several := m.Weight.observations(rows, weight) > 1
		sums.cells[code] = cell{rows: rows, weight: runningSum{sum: weight}, strays: [2]bool{several, several}}
		for j, sum := range own {
			sums.places[j*len(sums.cells)+code] = sum
		}
	})
	for way := 0; err == nil && way < len(m.Clusters); way++ {
		err = m.reduceStrays(ctx, r, sums.cells, way)
	}
	return sums, err
}

// reduceStrays finds whether each cell has several clusters of one variable.
func (m Means) reduceStrays(ctx context.Context, r Reducer, cells []cell, way int) error {
	var q request
	clusters := make([]float64, len(cells))
	for code := range clusters {
		q.sum(&clusters[code], variableOf(code).above(0))
	}
	err := q.runAcross(ctx, r, []int{m.Clusters[way].Variable}, m.statedCells())
	for code, count := range clusters {
		cells[code].strays[way] = count > 1
	}
	return err
}

// reduceVariance is setVariance through a Reducer. With t the scores' total over n units, Σ(u − ū)(u − ū)′ = Σuu′ − tt′/n.
func (m Means) reduceVariance(ctx context.Context, f *Fit, r Reducer, sums *cellSums, centres []float64) error {
	cells, values := m.statedCells(), m.statedValues()
	scores, totals := make([]*Formula, len(centres)), make([]float64, len(centres))
	for place, centre := range centres {
		scores[place] = cells[place%len(cells)].times(values[place/len(cells)].shifted(-centre))
		totals[place] = sums.places[place].sum - centre*sums.cells[place%len(cells)].weight.sum
	}
	if !m.sandwiched() {
		var q request
		f.inner = q.products(m.Weight.formula(), scores)
		return q.run(ctx, r)
	}
	f.inner = scaledIdentity(len(scores), 0)
	for i, way := range m.ways() {
		spread, count, err := m.unitProducts(ctx, r, way, scores)
		if err != nil {
			return err
		}
		if way.second == nil {
			count = f.Rows
		} else if f.ClusterCounts, err = m.withClusters(f.ClusterCounts, i, count); err != nil {
			return err
		}
		// A total of values that hardly vary would lose its variance to rounding.
		if m.Totals && slices.ContainsFunc(interval(0, len(totals)), func(j int) bool {
			return squared(totals[j])/float64(count) > (1-1e-7)*spread.At(j, j)
		}) {
			return ErrNeedsRows
		}
		spread.SymRankOne(spread, -1/float64(count), mat.NewVecDense(len(totals), totals))
		spread.ScaleSym(way.sign*clusterFactor(count), spread)
		f.inner.AddSym(f.inner, spread)
	}
	f.noteClusters()
	return nil
}
