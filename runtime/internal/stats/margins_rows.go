package stats

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// averager is one lane of an averaging.
type averager struct {
	*averaging
	// stopped is asked between scenarios, of which one block may have thousands.
	stopped func() error
	rows    int
	// weights has each group's total, and totals its weighted total of each part, for AtMeans.
	weights []float64
	totals  [][]float64
	// sums has, for each scenario, prediction and group, the gradient by the coefficients and then the value.
	sums [][]float64

	// The rest describes the rows at hand. A nil column is zero in all of them.
	stretches         []stretch
	weight, ones      []float64
	observed, set     [][]float64
	columns, indices  [][]float64
	room              block
	used              int
	order, groupOfRow []int
}

// stretch is some rows in a row that are in one group.
type stretch struct{ group, from, to int }

func (a *averaging) start(ctx context.Context) *averager {
	return &averager{
		averaging: a, stopped: ctx.Err, weights: make([]float64, a.groups), totals: newColumns(a.groups, len(a.parts)),
		sums:     newColumns(len(a.scenarios)*len(a.Margins.Predictions)*a.groups, len(a.Terms)+1),
		observed: make([][]float64, len(a.parts)), set: make([][]float64, len(a.parts)),
		columns: make([][]float64, 2*len(a.Terms)), indices: make([][]float64, 2*len(a.Equations)),
	}
}

// sum makes the pass.
func (a *averaging) sum(ctx context.Context, f frame) (*averager, error) {
	if f.reduces() {
		return a.reduce(ctx, f.reducer)
	}
	lanes, err := fold(ctx, f, allLanes, func() *averager { return a.start(ctx) }, (*averager).add)
	if err != nil {
		return nil, err
	}
	for _, lane := range lanes[1:] {
		lanes[0].merge(lane)
	}
	return lanes[0], nil
}

func (a *averager) sumOf(scenario, prediction, group int) []float64 {
	return a.sums[(scenario*len(a.Margins.Predictions)+prediction)*a.groups+group]
}

func (a *averager) merge(other *averager) {
	a.rows += other.rows
	floats.Add(a.weights, other.weights)
	for g := range a.totals {
		floats.Add(a.totals[g], other.totals[g])
	}
	for i := range a.sums {
		floats.Add(a.sums[i], other.sums[i])
	}
}

// column gives one that is not in use, and whose values are arbitrary.
func (a *averager) column() []float64 {
	a.used++
	return a.room.scratch(a.used - 1)
}

func (a *averager) filled(value float64) []float64 {
	column := a.column()
	fill(column, value)
	return column
}

func (a *averager) add(b *block) {
	a.rows, a.room.rows, a.used = a.rows+b.rows, b.rows, 0
	variables := a.inGroups(b)
	a.weight = a.column()
	a.Weight.evaluate(a.weight, variables)
	for p, part := range a.parts {
		if a.observed[p] = variables[part.Variable]; part.Indicator {
			a.observed[p] = a.column()
			Term{Parts: a.parts[p:][:1]}.evaluate(a.observed[p], variables)
		}
	}
	for _, s := range a.stretches {
		a.weights[s.group] += floats.Sum(a.weight[s.from:s.to])
		for p := 0; a.AtMeans && p < len(a.parts); p++ {
			a.totals[s.group][p] += s.dot(a.weight, a.observed[p])
		}
	}
	if !a.AtMeans {
		a.addScenarios()
	}
}

func (s stretch) dot(x, y []float64) float64 { return floats.Dot(x[s.from:s.to], y[s.from:s.to]) }

// inGroups gives a block's variables with each group's rows together, so that the work does not grow with the groups.
func (a *averager) inGroups(b *block) [][]float64 {
	if a.stretches = a.stretches[:0]; a.Over == nil {
		a.stretches = append(a.stretches, stretch{to: b.rows})
		return b.variables
	}
	a.order, a.groupOfRow = a.order[:0], a.groupOfRow[:0]
	for i := range b.rows {
		group := 0
		for _, split := range a.Over {
			group = group*split.Levels + int(b.variables[split.Variable][i])
		}
		a.order, a.groupOfRow = append(a.order, i), append(a.groupOfRow, group)
	}
	slices.SortFunc(a.order, func(i, j int) int { return cmp.Or(a.groupOfRow[i]-a.groupOfRow[j], i-j) })
	for at, i := range a.order {
		if at == 0 || a.groupOfRow[i] != a.stretches[len(a.stretches)-1].group {
			a.stretches = append(a.stretches, stretch{group: a.groupOfRow[i], from: at})
		}
		a.stretches[len(a.stretches)-1].to = at + 1
	}
	sorted := make([][]float64, len(b.variables))
	for v, values := range b.variables {
		sorted[v] = a.column()
		for at, i := range a.order {
			sorted[v][at] = values[i]
		}
	}
	return sorted
}

// addMeans follows the pass, with one row for each group.
func (a *averager) addMeans() {
	for g, weight := range a.weights {
		a.room.rows, a.used = 1, 0
		a.stretches, a.weight = []stretch{{g, 0, 1}}, a.filled(weight)
		for p, total := range a.totals[g] {
			a.observed[p] = a.filled(total / weight)
		}
		a.addScenarios()
	}
}
