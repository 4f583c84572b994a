package stats

import (
	"cmp"
	"context"
	"slices"
)

// link is an edge, as one of its ends has it.
type link struct {
	to     int32
	weight float64
}

// graph is a weighted graph whose vertices are being eliminated.
type graph struct {
	// edges lists each vertex's neighbours. Until it is tidied, a list may repeat some, and hold some that are gone.
	edges [][]link
	gone  []bool
	// degrees estimates how many neighbours each vertex has left. A repeated one may count more than once.
	degrees []int32
	// after is working room for tidy, and is all zero between calls.
	after []int32
	// heavier is working room for bypass: the total weight of the edges before each.
	heavier []float64
	draws   uint64
}

func newGraph(vertices int) *graph {
	return &graph{
		edges: make([][]link, vertices), gone: make([]bool, vertices),
		degrees: make([]int32, vertices), after: make([]int32, vertices),
	}
}

func (g *graph) connect(a, b int32, weight float64) {
	if weight > 0 {
		g.attach(a, link{b, weight})
		g.attach(b, link{a, weight})
	}
}

func (g *graph) attach(vertex int32, edge link) {
	if len(g.edges[vertex]) == cap(g.edges[vertex]) {
		tidied := g.tidy(vertex)
		g.edges[vertex] = slices.Grow(tidied, max(len(tidied)/2, 4))
	}
	g.edges[vertex] = append(g.edges[vertex], edge)
	g.degrees[vertex]++
}

// tidy leaves a vertex with one edge to each neighbour that is not gone, and gives those.
func (g *graph) tidy(vertex int32) []link {
	kept := g.edges[vertex][:0]
	for _, edge := range g.edges[vertex] {
		if after := g.after[edge.to]; after > 0 {
			kept[after-1].weight += edge.weight
		} else if !g.gone[edge.to] {
			kept = append(kept, edge)
			g.after[edge.to] = int32(len(kept))
		}
	}
	for _, edge := range kept {
		g.after[edge.to] = 0
	}
	g.edges[vertex], g.degrees[vertex] = kept, int32(len(kept))
	return kept
}

// bypass joins the neighbours of a vertex that is eliminated, and gives the weight of its edges.
// Exact elimination would join each pair, by the product of their weights over that total. This
// draws a tree that has the same expected value, so the edges never become more and what was
// connected stays so (Gao, Kyng and Spielman 2023). The draws are the same in every run.
func (g *graph) bypass(star []link) (total float64) {
	slices.SortFunc(star, func(a, b link) int { return cmp.Compare(b.weight, a.weight) })
	g.heavier = g.heavier[:0]
	for _, edge := range star {
		g.heavier = append(g.heavier, total)
		total += edge.weight
	}
	for i := 1; i < len(star); i++ {
		g.draws++
		uniform := float64(splitMix64(g.draws)>>11) * 0x1p-53
		partner, _ := slices.BinarySearch(g.heavier[1:i], uniform*g.heavier[i])
		g.connect(star[i].to, star[partner].to, star[i].weight*(g.heavier[i]/total))
	}
	return total
}

// laplacianFactor is L·D·L′, which is near a graph's Laplacian however badly that is connected,
// and has only a few times as many entries (Kyng and Sachdeva 2016).
type laplacianFactor struct {
	// order lists the vertices as they were eliminated. Each has a row of shares, which are
	// its column of L below the diagonal with the sign changed, and the inverse of its pivot.
	order    []int32
	shares   sparse
	inverses []float64
}

// factorize uses the graph up. It takes a vertex with few edges each time, which is exact along chains and trees.
func (g *graph) factorize(ctx context.Context) (*laplacianFactor, error) {
	f := &laplacianFactor{}
	queue := &degreeQueue{}
	for vertex, degree := range g.degrees {
		queue.push(int32(vertex), degree)
	}
	for step := 0; len(f.order) < len(g.edges); step++ {
		if err := interrupted(ctx, step); err != nil {
			return nil, err
		}
		vertex, degree := queue.pop()
		if g.gone[vertex] || degree != g.degrees[vertex] {
			continue
		}
		star := g.tidy(vertex)
		g.gone[vertex], g.edges[vertex] = true, nil
		for _, edge := range star {
			g.degrees[edge.to] = max(g.degrees[edge.to]-1, 0)
		}
		// The last vertex of a connected set has no pivot. It is held at 0, since only differences matter.
		inverse := 0.0
		if len(star) > 0 {
			inverse = 1 / g.bypass(star)
		}
		for _, edge := range star {
			f.shares.add(edge.to, edge.weight*inverse)
			queue.push(edge.to, g.degrees[edge.to])
		}
		f.shares.endRow()
		f.order, f.inverses = append(f.order, vertex), append(f.inverses, inverse)
	}
	return f, nil
}

// solve writes a solution of L·D·L′·out = v.
func (f *laplacianFactor) solve(out, v []float64) {
	copy(out, v)
	for row, vertex := range f.order {
		f.shares.addRowTo(out, row, out[vertex])
	}
	for row, vertex := range slices.Backward(f.order) {
		out[vertex] = out[vertex]*f.inverses[row] + f.shares.dot(row, out)
	}
}

// degreeQueue gives a vertex of the least degree. It keeps each entry, so a vertex comes once for each degree that it has had.
type degreeQueue struct {
	byDegree [][]int32
	least    int32
}

func (q *degreeQueue) push(vertex, degree int32) {
	for int(degree) >= len(q.byDegree) {
		q.byDegree = append(q.byDegree, nil)
	}
	q.byDegree[degree], q.least = append(q.byDegree[degree], vertex), min(q.least, degree)
}

func (q *degreeQueue) pop() (vertex, degree int32) {
	for len(q.byDegree[q.least]) == 0 {
		q.least++
	}
	waiting := q.byDegree[q.least]
	q.byDegree[q.least] = waiting[:len(waiting)-1]
	return waiting[len(waiting)-1], q.least
}
