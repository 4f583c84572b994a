package stats

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/kdtree"
)

// Neighbours is a spatial weights matrix W, with a row for each place. A row adds up to 1, unless it is that of an island, which has no entries.
type Neighbours struct {
	*sparse
	// Tied counts the places that had more candidates at the distance of their last neighbour.
	Tied int
}

// MaxLinks bounds the entries of Neighbours.
const MaxLinks = 50_000_000

// NewNeighbours takes each place's neighbours and their weights, which are positive. No place may be its own.
func NewNeighbours(places int, of func(place int, link func(other int, weight float64))) *Neighbours {
	w := &Neighbours{sparse: newSparse(places, 0)}
	for place := range places {
		of(place, func(other int, weight float64) { w.add(int32(other), weight) })
		w.endRow()
		_, weights := w.row(place)
		floats.Scale(1/floats.Sum(weights), weights)
	}
	return w
}

// Links counts the entries.
func (w *Neighbours) Links() int { return len(w.values) }

// Islands counts the places that have no neighbour.
func (w *Neighbours) Islands() (count int) {
	for place := range w.rows() {
		if from, to := w.bounds(place); from == to {
			count++
		}
	}
	return count
}

// times gives the product with v.
func (m *sparse) times(v []float64) []float64 {
	product := make([]float64, m.rows())
	for i := range product {
		product[i] = m.dot(i, v)
	}
	return product
}

// timesEach gives the product with each column.
func (m *sparse) timesEach(columns [][]float64) (products [][]float64) {
	for _, column := range columns {
		products = append(products, m.times(column))
	}
	return products
}

// symmetric gives W + W′.
func (w *Neighbours) symmetric() *sparse {
	n := w.rows()
	transposed, sum := w.transposed(n), newSumming(n, n, 2*w.Links())
	for i := range n {
		for _, m := range []*sparse{w.sparse, transposed} {
			columns, values := m.row(i)
			for at, column := range columns {
				sum.add(column, values[at])
			}
		}
		sum.endRow()
	}
	return &sum.sparse
}

// Nearest joins each point to the so many others that are nearest to it in the plane, which must be fewer than the points. Of those at one distance, the earlier are nearer.
func Nearest(ctx context.Context, x, y []float64, count int) (*Neighbours, error) {
	// The tree has each spot once, since it could not split many points that are the same.
	at := map[[2]float64][]int32{}
	var spots kdtree.Points
	for i := range x {
		spot := [2]float64{x[i], y[i]}
		if at[spot] = append(at[spot], int32(i)); len(at[spot]) == 1 {
			spots = append(spots, spot[:])
		}
	}
	tree, chosen := kdtree.New(spots, false), make([]int32, len(x)*count)
	var tied atomic.Int64
	err := sideBySide(ctx, (len(x)+blockRows-1)/blockRows, func(_ context.Context, piece int) error {
		for i := piece * blockRows; i < min((piece+1)*blockRows, len(x)); i++ {
			candidates := nearestTo(tree, at, kdtree.Point{x[i], y[i]}, int32(i), count)
			for n, one := range candidates[:count] {
				chosen[i*count+n] = one.row
			}
			if len(candidates) > count && candidates[count].at == candidates[count-1].at {
				tied.Add(1)
			}
		}
		return nil
	})
	w := NewNeighbours(len(x), func(place int, link func(int, float64)) {
		for _, other := range chosen[place*count:][:count] {
			link(int(other), 1)
		}
	})
	w.Tied = int(tied.Load())
	return w, err
}

// nearestTo lists, in order, the rows but one that are as near to a point as the last of so many, and some more.
func nearestTo(tree *kdtree.Tree, at map[[2]float64][]int32, point kdtree.Point, own int32, count int) (candidates []kink) {
	for wanted := count + 2; ; wanted *= 2 {
		found, farthest := kdtree.NewNKeeper(wanted), 0.0
		tree.NearestSet(found, point)
		candidates = candidates[:0]
		for _, spot := range found.Heap {
			if spot.Comparable == nil {
				continue
			}
			rows := at[[2]float64(spot.Comparable.(kdtree.Point))]
			for _, row := range rows[:min(len(rows), count+2)] {
				if farthest = math.Max(farthest, spot.Dist); row != own {
					candidates = append(candidates, kink{at: spot.Dist, row: row})
				}
			}
		}
		slices.SortFunc(candidates, func(a, b kink) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.row, b.row)) })
		if wanted >= tree.Len() || farthest > candidates[count-1].at {
			return candidates
		}
	}
}
