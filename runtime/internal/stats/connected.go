package stats

import "gonum.org/v1/gonum/floats"

// connectedSets divides the levels of two ways into the sets that rows join. Within one, a constant
// can move from one way's effects to the other's and change no fitted value (Abowd, Creecy and Kramarz 2002).
type connectedSets struct {
	ways [2]int
	// of gives the set of each level of each of the two ways. A code that never came is in set 0, where it has no weight.
	of [2][]int32
	// weights holds each set's total weight.
	weights []float64
}

// forest has each item's parent, for union and find. The root of a set is its own.
type forest []int

func (f forest) root(i int) int {
	for f[i] != i {
		f[i] = f[f[i]]
		i = f[i]
	}
	return i
}

// join says whether the two were apart.
func (f forest) join(a, b int) bool {
	a, b = f.root(a), f.root(b)
	f[a] = b
	return a != b
}

func (e *effectEquations) connectAll() {
	e.sets = nil
	for _, table := range e.crossing.tables {
		e.sets = append(e.sets, e.connect(table))
	}
}

// connect finds a table's sets by union and find among its columns, which each row joins.
func (e *effectEquations) connect(x *crossTable) connectedSets {
	weights := e.sums[x.second].weights
	parents := forest(interval(0, len(weights)))
	apart := positives(weights)
	for level := 0; level < x.rows() && apart > 1; level++ {
		columns, _ := x.row(level)
		for n := 1; n < len(columns); n++ {
			if parents.join(int(columns[n]), int(columns[0])) {
				apart--
			}
		}
	}
	rows, columns := make([]int32, x.rows()), make([]int32, len(weights))
	sets := connectedSets{ways: [2]int{x.first, x.second}, of: [2][]int32{rows, columns}}
	for level, weight := range weights {
		if weight > 0 && parents[level] == level {
			columns[level], sets.weights = int32(len(sets.weights)), append(sets.weights, 0)
		}
	}
	for level, weight := range weights {
		columns[level] = columns[parents.root(level)]
		sets.weights[columns[level]] += weight
	}
	for level := 0; level < len(rows) && apart > 1; level++ {
		if linked, _ := x.row(level); len(linked) > 0 {
			rows[level] = columns[linked[0]]
		}
	}
	return sets
}

// shareEvenly chooses among the effects that fit alike: each way's average zero, and two ways
// have equal averages in a connected set. A prediction for a worker at a firm of another set
// then does not depend on which way was eliminated, or on which level was held at 0.
func (e *effectEquations) shareEvenly(effects [][]float64) {
	if len(effects) == 1 {
		return
	}
	// The column was centred, so these means add up to zero.
	for way, sums := range e.sums {
		floats.AddConst(-floats.Dot(sums.weights, effects[way])/e.weight, effects[way])
	}
	for _, sets := range e.sets {
		if len(sets.weights) == 1 {
			continue
		}
		signs, gaps := [2]float64{1, -1}, make([]float64, len(sets.weights))
		for side, way := range sets.ways {
			for level, set := range sets.of[side] {
				gaps[set] += signs[side] * e.sums[way].weights[level] * effects[way][level]
			}
		}
		floats.Div(gaps, sets.weights)
		for side, way := range sets.ways {
			for level, set := range sets.of[side] {
				effects[way][level] -= signs[side] * gaps[set] / 2
			}
		}
	}
}
