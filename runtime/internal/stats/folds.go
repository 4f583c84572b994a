package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Folds deals the rows out like cards: the one in place i, from 0, goes to fold i mod Count.
type Folds struct {
	Count int
	// By, if it has a variable, deals out its codes in the rows' place.
	By []Grouping
	// Shuffle, when set, gives the random numbers by which the places are first mixed.
	Shuffle func(draw int64) float64
}

// placer gives the place of a block's row.
type placer func(b *block, row int) int

// placer makes a pass only to shuffle. That is Fisher and Yates's: for i from the last place down to 1, place i is swapped with ⌊(i + 1)·Shuffle(i)⌋.
func (f Folds) placer(ctx context.Context, data Source) (placer, error) {
	plain := func(b *block, row int) int { return b.first + row }
	if len(f.By) > 0 {
		plain = func(b *block, row int) int { return int(b.variables[f.By[0].Variable][row]) }
	}
	if f.Shuffle == nil {
		return plain, nil
	}
	count := 0
	if _, err := fold(ctx, frame{source: data}, oneLane, func() int { return 0 }, func(_ int, b *block) {
		for row := range b.rows {
			count = max(count, plain(b, row)+1)
		}
	}); err != nil {
		return nil, err
	}
	places := interval(0, count)
	for i := count - 1; i > 0; i-- {
		if err := interrupted(ctx, i); err != nil {
			return nil, err
		}
		j := int(float64(i+1) * f.Shuffle(int64(i)))
		places[i], places[j] = places[j], places[i]
	}
	return func(b *block, row int) int { return places[plain(b, row)] }, nil
}

// centred has the weighted means of some columns in some rows, and their cross products about those.
type centred struct {
	rows     int
	weight   float64
	means    []float64
	products *mat.SymDense
}

func newCentred(width int) *centred {
	return &centred{means: make([]float64, width), products: mat.NewSymDense(width, nil)}
}

// include moves the means for rows whose own products have been added (Chan, Golub and LeVeque 1979).
func (c *centred) include(rows int, weight float64, means []float64) {
	if rows == 0 {
		return
	}
	gap, share := floats.SubTo(make([]float64, len(means)), means, c.means), weight/(c.weight+weight)
	c.products.SymRankOne(c.products, c.weight*share, mat.NewVecDense(len(gap), gap))
	floats.AddScaled(c.means, share, gap)
	c.rows, c.weight = c.rows+rows, c.weight+weight
}

// add overwrites the columns.
func (c *centred) add(columns [][]float64, weights []float64) {
	weight, means := floats.Sum(weights), dots(weights, columns)
	floats.Scale(1/weight, means)
	for i, w := range weights {
		weights[i] = math.Sqrt(w)
	}
	for j, column := range columns {
		floats.AddConst(-means[j], column)
		floats.Mul(column, weights)
	}
	for j, column := range columns {
		addProducts(c.products, j, column, columns)
	}
	c.include(len(weights), weight, means)
}

// merged gives the total of some parts but the one at a position.
func merged(parts []*centred, except int) *centred {
	all := newCentred(len(parts[0].means))
	for n, part := range parts {
		if n != except {
			all.products.AddSym(all.products, part.products)
			all.include(part.rows, part.weight, part.means)
		}
	}
	return all
}

// noPart is no position among parts.
const noPart = -1

// sorter gathers each part's rows until they fill a block. The last of its columns has the weights.
type sorter struct {
	parts   []*centred
	waiting [][][]float64
	counts  []int
}

func (s *sorter) flush(part int) {
	columns := make([][]float64, len(s.waiting[part]))
	for j, column := range s.waiting[part] {
		columns[j] = column[:s.counts[part]]
	}
	if last := len(columns) - 1; s.counts[part] > 0 {
		s.parts[part].add(columns[:last], columns[last])
	}
	s.counts[part] = 0
}

// centreParts makes one pass for so many parts of the rows. A row whose part is noPart is in none.
func centreParts(ctx context.Context, data Source, terms []Term, weight Term, count int, partOf placer) ([]*centred, error) {
	width, lanes := len(terms), allLanes
	if count*width*width > 1<<22 {
		lanes = oneLane
	}
	sorters, err := fold(ctx, frame{source: data, terms: append(slices.Clone(terms), weight)}, lanes, func() *sorter {
		s := &sorter{counts: make([]int, count)}
		for range count {
			s.parts, s.waiting = append(s.parts, newCentred(width)), append(s.waiting, newColumns(width+1, blockRows))
		}
		return s
	}, func(s *sorter, b *block) {
		for row := range b.rows {
			part := partOf(b, row)
			if part == noPart {
				continue
			}
			waiting, at := s.waiting[part], s.counts[part]
			for j, column := range b.columns {
				waiting[j][at] = column[row]
			}
			if s.counts[part]++; at+1 == blockRows {
				s.flush(part)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	parts := make([]*centred, count)
	for part := range parts {
		var own []*centred
		for _, s := range sorters {
			s.flush(part)
			own = append(own, s.parts[part])
		}
		parts[part] = merged(own, noPart)
		for j, term := range terms {
			if !finite(parts[part].products.At(j, j) + squared(parts[part].means[j])) {
				return nil, notFinite(term)
			}
		}
	}
	return parts, nil
}

func requireFilled(parts []*centred) error {
	if slices.ContainsFunc(parts, func(part *centred) bool { return part.rows == 0 }) {
		return problem(TooFewRows, "too few rows or clusters to fill %d folds", len(parts))
	}
	return nil
}

// line is a linear prediction from the first columns.
type line struct {
	intercept float64
	slopes    []float64
}

// squaresOf gives the weighted sum of squares that a line leaves of a column.
func (c *centred) squaresOf(l line, outcome int) float64 {
	v := make([]float64, len(c.means))
	copy(v, l.slopes)
	v[outcome] = -1
	return max(mat.Inner(mat.NewVecDense(len(v), v), c.products, mat.NewVecDense(len(v), v)), 0) + c.weight*squared(floats.Dot(v, c.means)+l.intercept)
}
