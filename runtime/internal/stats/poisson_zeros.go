package stats

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
)

// Zeros describes the rows of a count of 0 that effects can fit exactly, by running to −∞ while no other row's mean
// changes. They say nothing of the coefficients (Correia, Guimarães and Zylkin 2019), and are left out.
type Zeros struct {
	// Groups counts each way's levels whose outcome is always 0, and InGroups the rows of all those.
	Groups   []int
	InGroups int
	// Between counts the other such rows, each of which has its levels in two blocks of some Partition.
	Between    int
	Partitions []Partition
}

// Partition numbers the block of each code of two ways.
type Partition struct {
	Ways   [2]Grouping
	Blocks [2][]int64
}

// incidence has each row's level in each way, and whether its outcome is other than 0.
type incidence struct {
	codes   [][]int32
	nonzero []bool
	// levels has each way's number of codes.
	levels []int
}

// findZeros marks the rows that stay. It gives no Zeros if all do.
func (in *incidence) findZeros(ctx context.Context, ways []Grouping) (kept []bool, zeros *Zeros, err error) {
	kept, zeros = slices.Repeat([]bool{true}, len(in.nonzero)), &Zeros{}
	for way := range ways {
		groups, rows := in.dropGroups(way, kept)
		zeros.Groups, zeros.InGroups = append(zeros.Groups, groups), zeros.InGroups+rows
	}
	// With more than two ways, what one pair drops may split the blocks of another.
	for before := -1; before < zeros.Between && (before < 0 || len(ways) > 2); {
		before = zeros.Between
		for second := range ways {
			for first := range second {
				if err := ctx.Err(); err != nil {
					return nil, nil, err
				}
				if blocks, rows := in.dropBetweenBlocks(first, second, kept); rows > 0 {
					pair := [2]Grouping{ways[first], ways[second]}
					coarser := func(p Partition) bool { return p.Ways == pair }
					zeros.Partitions, zeros.Between = append(slices.DeleteFunc(zeros.Partitions, coarser), Partition{pair, blocks}), zeros.Between+rows
				}
			}
		}
	}
	if zeros.InGroups+zeros.Between == 0 {
		zeros = nil
	}
	return kept, zeros, nil
}

func (in *incidence) dropGroups(way int, kept []bool) (groups, rows int) {
	occupied, counted := make([]bool, in.levels[way]), make([]bool, in.levels[way])
	for i, code := range in.codes[way] {
		if in.nonzero[i] {
			occupied[code] = true
		}
	}
	for i, code := range in.codes[way] {
		if occupied[code] {
			continue
		}
		if !counted[code] {
			counted[code], groups = true, groups+1
		}
		if kept[i] {
			kept[i], rows = false, rows+1
		}
	}
	return groups, rows
}

// dropBetweenBlocks raises one way's effects and lowers the other's, by equal amounts within each set that rows of
// positive counts join. A row of 0 between two sets lets one set's amount be no more than the other's, so its mean
// can fall unless it is on a cycle of such rows: the blocks are the strongly connected components.
func (in *incidence) dropBetweenBlocks(first, second int, kept []bool) (blocks [2][]int64, rows int) {
	from, to, shift := in.codes[first], in.codes[second], in.levels[first]
	sets := forest(interval(0, shift+in.levels[second]))
	for i, nonzero := range in.nonzero {
		if nonzero {
			sets.join(int(from[i]), shift+int(to[i]))
		}
	}
	var between []int
	bounds := simple.NewDirectedGraph()
	for i, nonzero := range in.nonzero {
		if nonzero || !kept[i] {
			continue
		}
		if a, b := sets.root(int(from[i])), sets.root(shift+int(to[i])); a != b {
			between = append(between, i)
			bounds.SetEdge(simple.Edge{F: simple.Node(a), T: simple.Node(b)})
		}
	}
	for _, component := range topo.TarjanSCC(bounds) {
		for _, set := range component[1:] {
			sets.join(int(set.ID()), int(component[0].ID()))
		}
	}
	for _, i := range between {
		if sets.root(int(from[i])) != sets.root(shift+int(to[i])) {
			kept[i], rows = false, rows+1
		}
	}
	roots := make([]int64, len(sets))
	for level := range roots {
		roots[level] = int64(sets.root(level))
	}
	return [2][]int64{roots[:shift], roots[shift:]}, rows
}

// only gives the rows of a Source that are marked.
func only(data Source, kept []bool) Source {
	return func(ctx context.Context, yield func([][]float64) error) error {
		var fewer [][]float64
		rest := kept
		return data(ctx, func(chunk [][]float64) error {
			fewer = extend(fewer, len(chunk))
			for j, values := range chunk {
				fewer[j] = appendMarked(fewer[j][:0], values, rest)
			}
			rest = rest[len(chunk[0]):]
			return yield(fewer)
		})
	}
}

func appendMarked[T any](to, values []T, marked []bool) []T {
	for i, value := range values {
		if marked[i] {
			to = append(to, value)
		}
	}
	return to
}
