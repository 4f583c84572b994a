package stats

import (
	"context"

	"gonum.org/v1/gonum/mat"
)

// request gathers the totals of one pass, each with the number to which it is to be added.
type request struct {
	totals  []Total
	targets []*float64
}

func (q *request) ask(target *float64, kind TotalKind, of *Formula) {
	q.totals, q.targets = append(q.totals, Total{kind, of}), append(q.targets, target)
}

func (q *request) sum(target *float64, of *Formula) {
	if !of.isNumber(0) {
		q.ask(target, SumOf, of)
	}
}

// product asks for Σ weight·x·y to be added to an entry of a matrix.
func (q *request) product(m *mat.SymDense, i, j int, weight, x, y *Formula) {
	if raw := m.RawSymmetric(); !q.isHopeless() && !neverTogether(x, y) {
		q.sum(&raw.Data[min(i, j)*raw.Stride+max(i, j)], weight.times(x).times(y))
	}
}

// products asks for the weighted cross products of some columns.
func (q *request) products(weight *Formula, columns []*Formula) *mat.SymDense {
	m := mat.NewSymDense(len(columns), nil)
	for j, y := range columns {
		for i, x := range columns[:j+1] {
			q.product(m, i, j, weight, x, y)
		}
	}
	return m
}

// neverTogether reports whether two products have indicators of different levels of one variable.
// Leaving those out makes a factor cost totals in proportion to its levels, and not to their square.
func neverTogether(x, y *Formula) bool {
	switch {
	case x.Op == Multiply:
		return neverTogether(x.Args[0], y) || neverTogether(x.Args[1], y)
	case !x.isIndicator():
		return false
	case y.Op == Multiply:
		return neverTogether(y, x)
	}
	return y.isIndicator() && x.Args[0].Position == y.Args[0].Position && x.Args[1].Value != y.Args[1].Value
}

func (f *Formula) isIndicator() bool {
	return f.Op == Equals && f.Args[0].Op == Variable && f.Args[1].Op == Number
}

// runAcross makes a pass over the groups of some variables, whose Variables are the sums of some columns.
func (q *request) runAcross(ctx context.Context, r Reducer, by []int, columns []*Formula) error {
	distinct, places, err := q.distinct()
	if err != nil {
		return err
	}
	values, err := r.AcrossGroups(ctx, by, lowered(sumsOf(columns)), distinct)
	for i := 0; err == nil && i < len(places); i++ {
		*q.targets[i] += values[places[i]]
	}
	return err
}

// runByGroup sets the targets to each group's totals in turn, and calls each with the group's codes.
func (q *request) runByGroup(ctx context.Context, r Reducer, by []int, each func(codes []int)) error {
	distinct, places, err := q.distinct()
	if err != nil {
		return err
	}
	codes, found := make([]int, len(by)), false
	err = r.Groups(by, distinct)(ctx, func(chunk [][]float64) error {
		for row := range chunk[0] {
			for j := range codes {
				codes[j] = int(chunk[j][row])
			}
			for _, target := range q.targets {
				*target = 0
			}
			for i, target := range q.targets {
				*target += chunk[len(by)+places[i]][row]
			}
			found = true
			each(codes)
		}
		return nil
	})
	if err == nil && !found {
		return noRows()
	}
	return err
}

// isHopeless reports whether the totals are too many to come down to the limit as equal ones are merged. More would only take memory.
func (q *request) isHopeless() bool { return len(q.totals) > 8*MaxTotals }

// distinct is distinctOf for a request that must be one query.
func (q *request) distinct() (distinct []Total, places []int, err error) {
	if distinct, places = distinctOf(q.totals); q.isHopeless() || len(distinct) > MaxTotals {
		return nil, nil, ErrTooWide
	}
	return distinct, places, nil
}

// distinctOf gives some totals as a Reducer takes them, each once, and the place of each among those.
func distinctOf(totals []Total) (distinct []Total, places []int) {
	known := map[Total]int{}
	for _, total := range lowered(totals) {
		if _, met := known[total]; !met {
			known[total], distinct = len(distinct), append(distinct, total)
		}
		places = append(places, known[total])
	}
	return distinct, places
}

func sumsOf(columns []*Formula) []Total {
	totals := make([]Total, len(columns))
	for j, column := range columns {
		totals[j] = Total{SumOf, column}
	}
	return totals
}

// sumEach makes a pass for the sums of some formulas.
func sumEach(ctx context.Context, r Reducer, columns []*Formula) ([]float64, error) {
	var q request
	sums := make([]float64, len(columns))
	for j, column := range columns {
		q.ask(&sums[j], SumOf, column)
	}
	return sums, q.run(ctx, r)
}

// sumStated is sumOver for totals that are also stated as formulas.
func sumStated(ctx context.Context, f frame, stated []*Formula, add func(totals []float64, b *block)) ([]float64, error) {
	if f.reduces() {
		return sumEach(ctx, f.reducer, stated)
	}
	return sumOver(ctx, f, len(stated), add)
}
