package stats

import (
	"cmp"
	"context"
	"slices"
)

// panelRows are held rows, with those of each unit together.
type panelRows struct {
	// columns has the terms that were asked for.
	columns [][]float64
	units   []unit
	// clusters has a code for each unit, in each variable that clusters.
	clusters [][]float64
	// codes is more than any unit's.
	codes int
}

// unit is the rows of one id, from one position up to another.
type unit struct {
	code, from, to int
	weight         float64
}

func (u unit) of(column []float64) []float64 { return column[u.from:u.to] }

// holdPanel sorts each unit's rows by the first of the terms, and checks that they have one weight and one cluster.
func holdPanel(ctx context.Context, data Source, spec Spec, id Grouping, terms ...Term) (*panelRows, error) {
	all := append(slices.Clone(terms), variableTerm(id.Name, id.Variable), spec.weightTerm())
	for _, cluster := range spec.Clusters {
		all = append(all, variableTerm(cluster.Name, cluster.Variable))
	}
	columns, err := holdColumns(ctx, frame{source: data, terms: all})
	if err != nil {
		return nil, err
	}
	order := orderByUnit(columns[len(terms)], columns[0])
	for j, column := range columns {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		columns[j] = gather(nil, column, order)
	}
	ids, weights, clusters := columns[len(terms)], columns[len(terms)+1], columns[len(terms)+2:]
	p := &panelRows{columns: columns[:len(terms)], clusters: make([][]float64, len(clusters)), codes: int(ids[len(ids)-1]) + 1}
	for from, to := 0, 0; from < len(ids); from = to {
		for to < len(ids) && ids[to] == ids[from] {
			to++
		}
		u := unit{int(ids[from]), from, to, weights[from]}
		if varies(u.of(weights)) {
			return nil, problem(UnequalWeights, "the weights must be constant within each %s, and %s is not", id.Name, spec.Weight.Name)
		}
		for way, codes := range clusters {
			if p.clusters[way] = append(p.clusters[way], codes[from]); varies(u.of(codes)) {
				return nil, problem(NotIdentified, "each %s must lie within one cluster, but some have several values of %s", id.Name, spec.Clusters[way].Name)
			}
		}
		p.units = append(p.units, u)
	}
	return p, ctx.Err()
}

// orderByUnit orders the rows by their codes, by counting, and then by their values. Ties keep their order.
func orderByUnit(codes, values []float64) []int32 {
	order, ends := make([]int32, len(codes)), make([]int, int(slices.Max(codes))+1)
	for _, code := range codes {
		ends[int(code)]++
	}
	countsToStarts(ends)
	for row, code := range codes {
		order[ends[int(code)]] = int32(row)
		ends[int(code)]++
	}
	from := 0
	for _, to := range ends {
		slices.SortStableFunc(order[from:to], func(i, j int32) int { return cmp.Compare(values[i], values[j]) })
		from = to
	}
	return order
}

func varies(values []float64) bool {
	return slices.ContainsFunc(values, func(value float64) bool { return value != values[0] })
}

// keep leaves out the other units. Their rows stay where they are.
func (p *panelRows) keep(wanted func(unit) bool) (leftOut Departed) {
	var kept []int
	leftOut.Stayed = make([]int64, p.codes)
	for n, u := range p.units {
		if wanted(u) {
			kept, leftOut.Stayed[u.code] = append(kept, n), 1
		} else {
			leftOut.Units, leftOut.Rows = leftOut.Units+1, leftOut.Rows+u.to-u.from
		}
	}
	p.units = pick(p.units, kept)
	for way, codes := range p.clusters {
		p.clusters[way] = pick(codes, kept)
	}
	return leftOut
}

// Departed counts the units of a panel that an estimator had no use for, and their rows.
type Departed struct {
	Units, Rows int
	// Stayed is 1 for the code of each of the others, and else 0.
	Stayed []int64
}

// size gives the rows of the units, and their total weight.
func (p *panelRows) size() (rows int, weight float64) {
	for _, u := range p.units {
		rows, weight = rows+u.to-u.from, weight+u.weight*float64(u.to-u.from)
	}
	return rows, weight
}
