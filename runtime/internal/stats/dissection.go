package stats

import (
	"context"
	"slices"
)

// dissection orders a graph's nodes so that a factorization stays sparse: a short border that parts it in two goes last, and each part is
// ordered in the same way. The border is a ring of nodes at one distance from an outlying one (George and Liu 1978). That suits maps.
type dissection struct {
	graph *sparse
	order []int32
	// depths has each node's distance in the last search that reached it, and marks the number of that search, or placed.
	depths, marks []int32
	searches      int32
}

const placed = -1

func dissect(ctx context.Context, graph *sparse) ([]int32, error) {
	n := graph.rows()
	d := &dissection{graph: graph, depths: make([]int32, n), marks: make([]int32, n)}
	for node := range int32(n) {
		for d.marks[node] != placed && ctx.Err() == nil {
			border := d.borderAround(node)
			for _, one := range border {
				d.marks[one] = placed
			}
			d.order = append(d.order, border...)
		}
	}
	slices.Reverse(d.order)
	return d.order, ctx.Err()
}

// search lists, by their distance, the nodes that can be reached from one without crossing a border.
func (d *dissection) search(from int32) []int32 {
	d.searches++
	d.marks[from], d.depths[from] = d.searches, 0
	reached := []int32{from}
	for next := 0; next < len(reached); next++ {
		others, _ := d.graph.row(int(reached[next]))
		for _, other := range others {
			if d.marks[other] != placed && d.marks[other] != d.searches {
				d.marks[other], d.depths[other], reached = d.searches, d.depths[reached[next]]+1, append(reached, other)
			}
		}
	}
	return reached
}

// borderAround parts the piece that a node is in, by the ring that is shortest for the size of its smaller side. A piece with no ring is all border.
func (d *dissection) borderAround(node int32) (border []int32) {
	piece := d.search(node)
	for range 2 {
		piece = d.search(piece[len(piece)-1])
	}
	border, least := piece, 0.0
	for from, to := 1, 1; to < len(piece); from = to {
		var ring []int32
		for ; to < len(piece) && d.depths[piece[to]] == d.depths[piece[from]]; to++ {
			others, _ := d.graph.row(int(piece[to]))
			if slices.ContainsFunc(others, func(other int32) bool { return d.marks[other] != placed && d.depths[other] > d.depths[piece[from]] }) {
				ring = append(ring, piece[to])
			}
		}
		if cost := float64(len(ring)) / float64(to-len(ring)) / float64(len(piece)-to); len(ring) > 0 && (least == 0 || cost < least) {
			border, least = ring, cost
		}
	}
	return border
}
