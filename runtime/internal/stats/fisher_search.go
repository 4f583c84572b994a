package stats

import (
	"context"
	"encoding/binary"
	"math"
	"slices"
)

// tableSearch is Mehta and Patel's (1983) network algorithm. It fills a table column by column, and follows a partly
// filled one only until bounds show that all its completions, or none, are no likelier than the table observed.
//
// Paths wait at the next node, to be merged with others that come there, only while they are fewer than its completions.
// After that the completions are walked at once, with the paths as a sorted list, so the two halves of the table
// meet in the middle. The same keeps memory within a bound.
type tableSearch struct {
	ctx           context.Context
	rows, columns []int
	factorials    logFactorials
	// threshold is the greatest log chance of a table that counts, and negligible a log chance that cannot show in p.
	threshold, negligible float64
	p                     float64
	// nodes are known by the bytes of their rows, whose total tells their column. waiting are those with paths for the next column.
	nodes   map[string]*tableNode
	waiting []*tableNode
	// column is the one whose nodes are taking their turn, and held the number of paths waiting.
	column, held     int
	steps, nextCheck int
	err              error
	key              []byte
}

// What the search holds at most, and what its parts cost in steps.
const (
	mostPathsHeld, mostWordsInNodes         = 2 << 20, 8 << 20
	wordsInNode                             = 20
	stepsForNode, stepsToSort, stepsToCount = 8, 12, 4
)

func newTableSearch(ctx context.Context, rows, columns []int) *tableSearch {
	if len(rows) > len(columns) {
		rows, columns = columns, rows
	}
	return &tableSearch{ctx: ctx, rows: rows, columns: columns, factorials: logFactorialsUpTo(totalOf(rows)), nodes: map[string]*tableNode{}}
}

func (s *tableSearch) chanceOfNoLikelier(observed [][]float64) (float64, error) {
	const epsilon, underflow, unseen = 0x1p-52, -750, -45
	s.threshold = s.factorials.ofMargins(s.rows, s.columns) + tiedWithin + 8*epsilon*s.factorials.of(totalOf(s.rows))
	for _, row := range observed {
		for _, cell := range row {
			s.threshold -= s.factorials.of(int(cell))
		}
	}
	// No more tables have these margins than there are values for their free cells.
	logTables := 0.0
	for _, column := range s.columns[:len(s.columns)-1] {
		logTables += float64(len(s.rows)-1) * math.Log1p(float64(column))
	}
	if s.threshold+logTables < underflow {
		return 0, nil
	}
	s.negligible = max(s.threshold+unseen, underflow)
	s.waiting = []*tableNode{{rows: s.rows, slots: []tablePath{{mass: 1}}}}
	for ; len(s.waiting) > 0; s.column++ {
		nodes := s.waiting
		s.waiting, s.held = nil, 0
		for _, node := range nodes {
			if paths := node.take(); len(paths) > 0 && s.spend(stepsToSort*len(paths)) {
				s.fill(s.column, node.rows, paths, 0, 1)
			}
			if s.err != nil {
				return 0, s.err
			}
		}
	}
	if math.IsNaN(s.p) || math.IsInf(s.p, 0) {
		// The number of ways has overflowed.
		return 0, ErrTooManyTables
	}
	return s.p, nil
}

// spend counts work, and reports whether the search goes on.
func (s *tableSearch) spend(steps int) bool {
	if s.steps += steps; s.steps > s.nextCheck && s.err == nil {
		s.nextCheck = s.steps + 1<<20
		if s.err = s.ctx.Err(); s.err == nil && s.steps > MaxFisherSteps {
			s.err = ErrTooManyTables
		}
	}
	return s.err == nil
}

// nodeAt gives the node whose rows have those totals left before a column. A search that needs more nodes than it may hold is hopeless, and ends early.
func (s *tableSearch) nodeAt(column int, rows []int) *tableNode {
	s.key = s.key[:0]
	for _, row := range rows {
		s.key = binary.AppendUvarint(s.key, uint64(row))
	}
	s.spend(stepsForNode + len(rows))
	if node := s.nodes[string(s.key)]; node != nil {
		return node
	}
	node := &tableNode{rows: slices.Clone(rows)}
	node.least, node.most = s.factorials.chanceBounds(rows, s.columns[column:])
	s.spend(4*stepsForNode + (len(s.columns)-column)*len(rows)*(2+len(rows)/8))
	if s.nodes[string(s.key)] = node; len(s.nodes)*(len(s.rows)+wordsInNode) > mostWordsInNodes {
		s.err = ErrTooManyTables
	}
	return node
}

// arrive settles what it can of some paths that have come to a column, by steps of that log chance in so many ways.
func (s *tableSearch) arrive(column int, rows []int, paths []tablePath, logChance, ways float64) {
	node := s.nodeAt(column, rows)
	counted := s.count(paths, logChance, ways, node.most)
	open := paths[counted:max(counted, upTo(paths, s.threshold-logChance-node.least))]
	// The likeliest completion's chance tells roughly how many of them matter.
	const completionsPerLikeliest = 100
	switch {
	case len(open) == 0:
	case column == s.column+1 && s.held < mostPathsHeld && float64(len(open)) < completionsPerLikeliest*math.Exp(-node.most):
		before := node.count
		if node.slots == nil {
			s.waiting = append(s.waiting, node)
		}
		node.add(open, logChance, chanceOf(logChance, ways))
		s.held += node.count - before
		s.spend(len(open))
	default:
		s.fill(column, node.rows, open, logChance, ways)
	}
}

// chanceOf is that of so many ways together, each of which may be too unlikely for a float.
func chanceOf(logChance, ways float64) float64 {
	if logChance < -700 {
		return math.Exp(logChance + math.Log(ways))
	}
	return ways * math.Exp(logChance)
}

// count adds to p the paths that give no likelier table even if the rest has the log chance most, and says how many they are.
func (s *tableSearch) count(paths []tablePath, logChance, ways, most float64) int {
	counted := upTo(paths, s.threshold-logChance-most)
	if counted > 0 {
		s.spend(stepsToCount)
		s.p += massOf(paths[:counted]) * chanceOf(logChance, ways)
	}
	return counted
}
