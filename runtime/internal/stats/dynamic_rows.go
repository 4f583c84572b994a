package stats

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// differences are the equations of a Dynamic model, in the order of their groups, units and periods.
type differences struct {
	y []float64
	// x has the terms that the span kept, orthonormalized.
	x    [][]float64
	span *span
	// exogenous has the differences that are their own instruments, which follow those in levels. There are count in all.
	exogenous [][]float64
	levels    *sparse
	count     int
	// unitOf and periodOf tell the rows apart. groups are the units, or their clusters.
	unitOf, periodOf []int
	units            int
	groups           []stretch
}

func (m Dynamic) difference(ctx context.Context, data Source) (*differences, error) {
	spec := m.Spec
	spec.Clusters = m.By
	p, err := holdPanel(ctx, data, spec, m.Unit, slices.Concat([]Term{m.Period, m.Used, m.Outcome}, m.Terms)...)
	if err != nil {
		return nil, err
	}
	used := p.columns[1]
	p.keep(func(u unit) bool { return slices.Contains(u.of(used), 1) })
	d := &differences{units: len(p.units), levels: newSparse(0, 0)}
	rows, err := d.list(m, p)
	if err != nil {
		return nil, err
	}
	if len(rows) <= len(m.Terms) {
		return nil, problem(TooFewRows, "too few rows: the model needs more than %d that have all their values in the %d periods before too, and has %d", len(m.Terms), m.Lags+1, len(rows))
	}
	changes, noise := newColumns(1+len(m.Terms), len(rows)), make([]float64, len(m.Terms))
	for j, column := range p.columns[2:] {
		for n, i := range rows {
			changes[j][n] = column[i] - column[i-1]
		}
		if j > 0 {
			noise[j-1] = m.Terms[j-1].precision() * length(gather(nil, column, rows))
		}
	}
	t, err := triangleOver(ctx, changes[1:], m.Terms)
	if err != nil {
		return nil, err
	}
	if d.span = newSpan(t.columns, noise, interval(0, len(m.Terms))); d.span.rank() < m.Lags || d.span.kept[m.Lags-1] != m.Lags-1 {
		return nil, problem(BadOutcome, "%s does not change enough within the values of %s for its lags to be told apart", m.Outcome.Name, m.Unit.Name)
	}
	d.y, d.x = changes[0], pick(changes[1:], d.span.kept)
	for _, column := range d.x[m.Lags:] {
		d.exogenous = append(d.exogenous, slices.Clone(column))
	}
	d.count += len(d.exogenous)
	own := newSpan(t.columns, noise, d.span.kept[m.Lags:])
	return d, cmp.Or(own.orthonormalizeAll(ctx, d.exogenous), d.span.orthonormalizeAll(ctx, d.x))
}

// list gives the held rows that are used, and makes their instruments in levels: one for each period and each earlier period whose outcome is ever other than 0.
func (d *differences) list(m Dynamic, p *panelRows) (rows []int32, _ error) {
	periods, used, y := p.columns[0], p.columns[1], p.columns[2]
	order, groupOf := interval(0, len(p.units)), func(n int) int { return n }
	if len(p.clusters) > 0 {
		groupOf = func(n int) int { return int(p.clusters[0][n]) }
		slices.SortStableFunc(order, func(a, b int) int { return groupOf(a) - groupOf(b) })
	}
	columns := map[[2]float64]int32{}
	for _, n := range order {
		if len(d.groups) == 0 || d.groups[len(d.groups)-1].group != groupOf(n) {
			d.groups = append(d.groups, stretch{group: groupOf(n), from: len(rows)})
		}
		for u, i := p.units[n], p.units[n].from+1; i < u.to; i++ {
			if used[i] != 1 {
				continue
			}
			for j := i - 1; j >= u.from && (m.MostLevels == 0 || int(periods[i]-periods[j]) < m.FirstLag+m.MostLevels); j-- {
				if key := [2]float64{periods[i], periods[j]}; int(periods[i]-periods[j]) >= m.FirstLag && y[j] != 0 {
					if _, known := columns[key]; !known {
						columns[key] = int32(len(columns))
					}
					d.levels.add(columns[key], y[j])
				}
			}
			if len(columns)+len(m.Terms)-m.Lags > MaxInstruments {
				return nil, problem(TooMuchWork, "the model would have more than %d instruments, which is the limit", MaxInstruments)
			} else if len(d.levels.values) > MaxHeldValues {
				return nil, problem(TooMuchWork, "the instruments would have more than %d million values, which is the limit", MaxHeldValues/1_000_000)
			}
			d.levels.endRow()
			rows, d.unitOf, d.periodOf = append(rows, int32(i)), append(d.unitOf, n), append(d.periodOf, int(periods[i]))
		}
		d.groups[len(d.groups)-1].to = len(rows)
	}
	d.count = len(columns)
	return rows, nil
}

// apart gives the periods from one row to a later one, or 0 if their units differ.
func (d *differences) apart(earlier, later int) int {
	if d.unitOf[earlier] != d.unitOf[later] {
		return 0
	}
	return d.periodOf[later] - d.periodOf[earlier]
}

// total gives Z′v over some rows.
func (d *differences) total(v []float64, over stretch) []float64 {
	sums := make([]float64, d.count)
	for i := over.from; i < over.to; i++ {
		d.levels.addRowTo(sums, i, v[i])
	}
	for j, column := range d.exogenous {
		sums[d.count-len(d.exogenous)+j] = over.dot(column, v)
	}
	return sums
}

// times gives Z·weights.
func (d *differences) times(weights []float64) []float64 {
	product := make([]float64, len(d.y))
	combine(product, d.exogenous, weights[d.count-len(d.exogenous):])
	for i := range product {
		product[i] += d.levels.dot(i, weights)
	}
	return product
}

// row appends a row's instruments that are not zero by design.
func (d *differences) row(i int, columns []int32, values []float64) ([]int32, []float64) {
	own, levels := d.levels.row(i)
	columns, values = append(columns, own...), append(values, levels...)
	for j, column := range d.exogenous {
		columns, values = append(columns, int32(d.count-len(d.exogenous)+j)), append(values, column[i])
	}
	return columns, values
}

// errorsOfDifferences gives ΣZ′HZ, where H has 2 on the diagonal and −1 for adjacent periods, as do the differences of independent errors.
func (d *differences) errorsOfDifferences(ctx context.Context) (*mat.SymDense, error) {
	if d.count == 0 {
		return nil, problem(NotIdentified, "the model is not identified: no row has an outcome so many periods before it, to be an instrument")
	}
	half := mat.NewDense(d.count, d.count, nil)
	var columns []int32
	var values []float64
	for i := range d.y {
		if err := interrupted(ctx, i); err != nil {
			return nil, err
		}
		columns, values = d.row(i, columns[:0], values[:0])
		own := len(columns)
		if i > 0 && d.apart(i-1, i) == 1 {
			columns, values = d.row(i-1, columns, values)
			floats.Scale(-1, values[own:])
		}
		for n, column := range columns[:own] {
			addSparse(half.RawRowView(int(column)), values[n], columns, values)
		}
	}
	var whole mat.Dense
	whole.Add(half, half.T())
	return mat.NewSymDense(d.count, whole.RawMatrix().Data), nil
}

// meat gives Σuu′ over the groups' totals u of Z′e.
func (d *differences) meat(ctx context.Context, residuals []float64) (*mat.SymDense, error) {
	sum, done := mat.NewSymDense(d.count, nil), 0
	for groups := range slices.Chunk(d.groups, blockRows) {
		totals := make([][]float64, len(groups))
		for n, g := range groups {
			totals[n] = d.total(residuals, g)
		}
		if sum.SymRankK(sum, 1, denseOf(totals).T()); ctx.Err() != nil {
			return nil, ctx.Err()
		}
		done += len(groups)
		report(ctx, done, len(d.groups))
	}
	return sum, nil
}
