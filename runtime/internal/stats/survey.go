package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Design is how a survey of one stage was drawn. It counts all the units, of which a Source may have rows from only some.
// The others score 0.
type Design struct {
	// Strata has one for each code of Stratum, and just one if that is nil.
	Strata []Stratum
	// Unit is numbered within the strata. If it is nil, each row is a unit.
	Stratum, Unit *Grouping
}

// Stratum has at least two Units, which are that Fraction of its population's, or 0 if they were drawn with replacement.
type Stratum struct {
	Units    int
	Fraction float64
}

// Units counts those of all the strata.
func (d *Design) Units() (units int) {
	for _, stratum := range d.Strata {
		units += stratum.Units
	}
	return units
}

// DF is the degrees of freedom of t tests.
func (d *Design) DF() int { return d.Units() - len(d.Strata) }

// factor is (1 − f)·n/(n − 1).
func (s Stratum) factor() float64 { return (1 - s.Fraction) * float64(s.Units) / float64(s.Units-1) }

// codesIn gives a variable's codes in a block, which are all 0 if there is no such variable.
func (g *Grouping) codesIn(b *block) []float64 {
	if g == nil {
		return make([]float64, b.rows)
	}
	return b.variables[g.Variable]
}

// SurveySummary describes a fit under a Design.
type SurveySummary struct {
	// Covered is the total weight of the rows that were used.
	Covered float64
}

// linearize gives a fit the sandwich whose meat is Σ (1 − f)·n/(n − 1)·Σ(u − ū)(u − ū)′ over the strata,
// where u is a unit's total of scores (Binder 1983).
func (s Spec) linearize(ctx context.Context, f *Fit, m moments) (err error) {
	_, width := f.basis.Dims()
	meat := s.unitsMeat
	if s.Design.Unit == nil {
		meat = s.rowUnitsMeat
	}
	spread, err := meat(ctx, m, width)
	if err != nil {
		return err
	}
	for stratum, all := range s.Design.Strata {
		spread.merge(stratum, float64(all.Units)-spread.counts[stratum], make([]float64, width))
	}
	if f.inner = spread.sum; m.bread != nil {
		f.inner = sandwich(m.bread, f.inner)
	}
	f.DF, f.Survey = float64(s.Design.DF()), &SurveySummary{Covered: spread.weight.sum}
	return nil
}

// strataSpread is the meat of the units so far. It goes by running means (Welford 1962), since Σuu′ − nūū′ loses
// its digits where the scores differ more between the strata than within them.
type strataSpread struct {
	strata []Stratum
	sum    *mat.SymDense
	// counts and means are each stratum's.
	counts, means []float64
	weight        runningSum
}

func newStrataSpread(strata []Stratum, width int) *strataSpread {
	return &strataSpread{strata: strata, sum: mat.NewSymDense(width, nil), counts: make([]float64, len(strata)), means: make([]float64, len(strata)*width)}
}

func (s *strataSpread) meanOf(stratum int) []float64 {
	width := s.sum.SymmetricDim()
	return s.means[stratum*width:][:width]
}

// add takes units as rows, and overwrites the columns with deviations whose products are what each adds to the meat.
func (s *strataSpread) add(strata []float64, columns [][]float64) {
	var steps, scales [blockRows]float64
	for i, stratum := range strata {
		s.counts[int(stratum)]++
		steps[i] = 1 / s.counts[int(stratum)]
		scales[i] = math.Sqrt(s.strata[int(stratum)].factor() * (1 - steps[i]))
	}
	for j, column := range columns {
		for i, stratum := range strata {
			mean := &s.means[int(stratum)*len(columns)+j]
			deviation := column[i] - *mean
			*mean += deviation * steps[i]
			column[i] = deviation * scales[i]
		}
	}
	for j, column := range columns {
		addProducts(s.sum, j, column, columns)
	}
}

// merge takes in so many more units of a stratum, but for the spread about their own mean (Chan, Golub and LeVeque 1983).
func (s *strataSpread) merge(stratum int, count float64, mean []float64) {
	if count == 0 {
		return
	}
	own := s.meanOf(stratum)
	gap, share := floats.SubTo(make([]float64, len(own)), mean, own), count/(s.counts[stratum]+count)
	s.sum.SymRankOne(s.sum, s.strata[stratum].factor()*s.counts[stratum]*share, mat.NewVecDense(len(gap), gap))
	floats.AddScaled(own, share, gap)
	s.counts[stratum] += count
}

func (s Spec) weightOf(b *block) float64 {
	var room [blockRows]float64
	s.Weight.evaluate(room[:b.rows], b.variables)
	return floats.Sum(room[:b.rows])
}

// rowUnitsMeat holds nothing for each unit, since those are the rows.
func (s Spec) rowUnitsMeat(ctx context.Context, m moments, width int) (*strataSpread, error) {
	lanes, err := fold(ctx, m.frame, allLanes,
		func() *strataSpread { return newStrataSpread(s.Design.Strata, width) },
		func(spread *strataSpread, b *block) {
			spread.weight.add(s.weightOf(b))
			spread.add(s.Design.Stratum.codesIn(b), m.scores(b))
		})
	if err != nil {
		return nil, err
	}
	all := lanes[0]
	for _, lane := range lanes[1:] {
		all.sum.AddSym(all.sum, lane.sum)
		all.weight.add(lane.weight.sum)
		for stratum, count := range lane.counts {
			all.merge(stratum, count, lane.meanOf(stratum))
		}
	}
	return all, nil
}

func (s Spec) unitsMeat(ctx context.Context, m moments, width int) (*strataSpread, error) {
	spread, units, ones := newStrataSpread(s.Design.Strata, width), &unitCodes{}, slices.Repeat([]float64{1}, blockRows)
	sums, err := fold(ctx, m.frame, oneLane,
		func() *tally { return &tally{width: 1 + width} },
		func(t *tally, b *block) {
			spread.weight.add(s.weightOf(b))
			t.add(units.of(s.Design.Stratum.codesIn(b), s.Design.Unit.codesIn(b)), append([][]float64{ones[:b.rows]}, m.scores(b)...))
		})
	if err != nil {
		return nil, err
	}
	if len(units.firsts) < 2 {
		// Its scores add up to 0, and so would its variance.
		return nil, problem(NotIdentified, "all the rows that the model uses are of one unit of %s, which gives no variance", s.Design.Unit.Name)
	}
	totals, columns, unit := sums[0].finish(width), newColumns(width, blockRows), 0
	for strata := range slices.Chunk(units.firsts, blockRows) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for j := range columns {
			columns[j] = columns[j][:len(strata)]
			for i := range strata {
				columns[j][i] = totals.of(unit + i)[j]
			}
		}
		spread.add(strata, columns)
		unit += len(strata)
	}
	return spread, nil
}

// unitCodes is pairCodes that remembers the first of each pair, which for a unit is its stratum.
type unitCodes struct {
	pairs  pairCodes
	firsts []float64
}

func (u *unitCodes) of(first, second []float64) []float64 {
	codes := u.pairs.of(first, second)
	for i, code := range codes {
		if int(code) == len(u.firsts) {
			u.firsts = append(u.firsts, first[i])
		}
	}
	return codes
}
