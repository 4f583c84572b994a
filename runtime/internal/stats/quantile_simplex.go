package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// vertex is a corner of the loss of a quantile regression, where as many rows have no residual as there are parameters.
type vertex struct {
	at []float64
	// whole is false where the rows give the loss no minimum, as a part of them may not.
	whole, ambiguous bool
}

// simplex goes from corner to corner, and along each edge as far as the loss falls (Barrodale and Roberts 1973).
//
// Ties put further rows on a corner, where such a walk can circle for ever. So each outcome has an infinitely small random part
// (Charnes 1952), whose residuals are the nudges. They decide only among rows whose residual is 0.
type simplex struct {
	checkRows
	share float64
	// fixed is Σ w·ρ′·x over rows that are not here.
	fixed []float64
	// corner has the rows whose residuals are held at 0. Until there is one for a place, noRow holds that parameter at its start.
	corner    []int32
	start, at []float64
	// edges[j] moves the fitted value of corner[j] by 1, and those of the corner's other rows not at all.
	edges [][]float64

	residuals, nudges, moves []float64
	// slopes has each row's w·ρ′, which is 0 in the corner, and pull is fixed + Σ slopes·x.
	slopes, pull []float64
	kinks        []kink
}

const noRow = -1

func newSimplex(rows checkRows, share float64, start, fixed []float64) *simplex {
	room := newColumns(4, len(rows.y))
	return &simplex{
		checkRows: rows, share: share, fixed: fixed, corner: slices.Repeat([]int32{noRow}, len(start)), start: start,
		residuals: room[0], nudges: room[1], moves: room[2], slopes: room[3],
	}
}

func nudgeOf(row int) float64 { return float64(splitMix64(uint64(row))>>11) / (1 << 53) }

// refresh computes everything anew from the corner, so that rounding does not gather.
func (s *simplex) refresh() error {
	k := len(s.corner)
	rows, targets := mat.NewDense(k, k, nil), mat.NewDense(k, 2+k, nil)
	for j, row := range s.corner {
		if targets.Set(j, 2+j, 1); row == noRow {
			rows.Set(j, j, 1)
			targets.Set(j, 0, s.start[j])
			continue
		}
		rows.SetRow(j, s.row(row))
		targets.Set(j, 0, s.y[row])
		targets.Set(j, 1, nudgeOf(int(row)))
	}
	var solved mat.Dense
	if solved.Solve(rows, targets) != nil {
		return noMinimum()
	}
	s.at, s.edges = mat.Col(nil, 0, &solved), s.edges[:0]
	for j := range k {
		s.edges = append(s.edges, mat.Col(nil, 2+j, &solved))
	}
	s.checkRows.residuals(s.residuals, s.at)
	combine(s.nudges, s.x, mat.Col(nil, 1, &solved))
	for i, fitted := range s.nudges {
		s.nudges[i] = nudgeOf(i) - fitted
		s.slopes[i] = s.slopeOf(i)
	}
	for _, row := range s.corner {
		if row != noRow {
			s.residuals[row], s.nudges[row], s.slopes[row] = 0, 0, 0
		}
	}
	s.pull = slices.Clone(s.fixed)
	addDots(s.pull, s.slopes, s.x)
	return nil
}

func (s *simplex) row(i int32) []float64 {
	values := make([]float64, len(s.x))
	for j, column := range s.x {
		values[j] = column[i]
	}
	return values
}

func (s *simplex) slopeOf(row int) float64 {
	return s.weights[row] * checkSlope(s.share, s.residuals[row] < 0 || s.residuals[row] == 0 && s.nudges[row] < 0)
}

// edge is a way out of a corner: a place in it, the sign of the move, and how fast the loss then falls.
type edge struct {
	place      int
	sign, fall float64
}

func (s *simplex) edgeAt(place int) edge {
	pull := floats.Dot(s.pull, s.edges[place])
	e := edge{place, math.Copysign(1, pull), math.Abs(pull)}
	if row := s.corner[place]; row != noRow {
		up, down := pull-s.weights[row]*(1-s.share), -pull-s.weights[row]*s.share
		e.sign, e.fall = math.Copysign(1, up-down), max(up, down)
	}
	return e
}

// steepest gives the edge whose fall for its length is the greatest, and that. Places without a row go first, unless they were given up.
func (s *simplex) steepest(givenUp []bool) (best edge, steepness float64) {
	steepness = math.Inf(-1)
	filling := false
	for place, row := range s.corner {
		e := s.edgeAt(place)
		if own := e.fall / length(s.edges[place]); !givenUp[place] && (row == noRow && !filling || (row == noRow) == filling && own > steepness) {
			best, steepness, filling = e, own, row == noRow
		}
	}
	if filling {
		return best, math.Inf(1)
	}
	return best, steepness
}

func (s *simplex) descend(ctx context.Context) (vertex, error) {
	k := len(s.corner)
	level, givenUp := 1e-13*(floats.Dot(s.weights, s.norms)+length(s.fixed)), make([]bool, k)
	for steps, stale := 0, math.MaxInt; steps < 5000+500*k; steps++ {
		if err := ctx.Err(); err != nil {
			return vertex{}, err
		}
		if stale > max(20, k/2) {
			if err := s.refresh(); err != nil {
				return vertex{}, err
			}
			stale = 0
		}
		e, steepness := s.steepest(givenUp)
		switch {
		case steepness <= level && stale > 0:
			stale = math.MaxInt
		case steepness <= level:
			return vertex{at: s.at, whole: !slices.Contains(s.corner, noRow), ambiguous: s.hasLevelEdge(level)}, nil
		case s.follow(e):
			stale++
		case s.corner[e.place] != noRow:
			return vertex{at: s.at}, nil
		case e.fall <= level*length(s.edges[e.place]) && s.follow(edge{e.place, -e.sign, 0}):
			stale++
		default:
			givenUp[e.place] = true
		}
	}
	return vertex{}, noMinimum()
}

// hasLevelEdge reports whether the line can move some way at no loss.
func (s *simplex) hasLevelEdge(level float64) bool {
	for place := range s.corner {
		if e := s.edgeAt(place); e.fall >= -level*length(s.edges[place]) {
			if s.listKinks(e, true); len(s.kinks) == 0 {
				return true
			}
		}
	}
	return false
}

// listKinks finds the rows that an edge crosses: either those on the corner, by their nudges, or the others.
func (s *simplex) listKinks(e edge, onCorner bool) {
	if onCorner {
		combine(s.moves, s.x, floats.ScaleTo(make([]float64, len(s.x)), e.sign, s.edges[e.place]))
	}
	least := 1e-10 * length(s.edges[e.place])
	s.kinks = s.kinks[:0]
	for i, move := range s.moves {
		if (s.residuals[i] == 0) != onCorner || move*s.slopes[i] <= 0 || math.Abs(move) <= least*s.norms[i] {
			continue
		}
		distance := s.residuals[i]
		if onCorner {
			distance = s.nudges[i]
		}
		s.kinks = append(s.kinks, kink{distance / move, s.weights[i] * math.Abs(move), int32(i)})
	}
}

// follow goes along an edge to the next corner, and reports whether there is one.
func (s *simplex) follow(e edge) bool {
	s.listKinks(e, true)
	end, left := passKinks(s.kinks, e.fall)
	if end.row == noRow {
		s.listKinks(e, false)
		if end, _ = passKinks(s.kinks, left); end.row == noRow {
			return false
		}
	}
	step, nudge := s.residuals[end.row]/s.moves[end.row], s.nudges[end.row]/s.moves[end.row]
	floats.AddScaled(s.at, e.sign*step, s.edges[e.place])
	floats.AddScaled(s.residuals, -step, s.moves)
	floats.AddScaled(s.nudges, -nudge, s.moves)
	leaving, entering, size := s.corner[e.place], s.row(end.row), length(s.at)
	for i, old := range s.slopes {
		if math.Abs(s.residuals[i]) <= s.rounding(i, size) {
			s.residuals[i] = 0
		}
		slope := s.slopeOf(i)
		if int32(i) == end.row || old == 0 && int32(i) != leaving {
			slope, s.residuals[i], s.nudges[i] = 0, 0, 0
		}
		for j := 0; slope != old && j < len(s.x); j++ {
			s.pull[j] += (slope - old) * s.x[j][i]
		}
		s.slopes[i] = slope
	}
	s.corner[e.place] = end.row
	own := s.edges[e.place]
	floats.Scale(1/floats.Dot(entering, own), own)
	for place, other := range s.edges {
		if place != e.place {
			floats.AddScaled(other, -floats.Dot(entering, other), own)
		}
	}
	return true
}

// kink is where a row's residual changes its sign, which takes some weight from the fall of the loss.
type kink struct {
	at, weight float64
	row        int32
}

// passKinks gives the nearest kink by which their weights use up a fall, by selection. If they do not, it gives noRow and what is left.
func passKinks(kinks []kink, fall float64) (kink, float64) {
	found := kink{row: noRow}
	for len(kinks) > 0 {
		pivot := kinks[splitMix64(uint64(len(kinks)))%uint64(len(kinks))]
		nearer, farther, before, tied := 0, len(kinks), 0.0, 0.0
		for i := 0; i < farther; {
			switch one := kinks[i]; {
			case one.at < pivot.at:
				kinks[i], kinks[nearer] = kinks[nearer], one
				before, nearer, i = before+one.weight, nearer+1, i+1
			case one.at > pivot.at:
				farther--
				kinks[i], kinks[farther] = kinks[farther], one
			default:
				tied, i = tied+one.weight, i+1
			}
		}
		switch {
		case nearer > 0 && before >= fall:
			found, kinks = pivot, kinks[:nearer]
		case before+tied >= fall:
			return pivot, 0
		default:
			fall, kinks = fall-before-tied, kinks[farther:]
		}
	}
	return found, fall
}
