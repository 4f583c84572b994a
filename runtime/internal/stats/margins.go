package stats

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Margins asks for averages over the rows of a fit: one for each of the Predictions, Changes, Settings and groups.
type Margins struct {
	Predictions []*Formula
	Changes     []Change
	// Each of the Settings gives some variables one value in all rows.
	Settings [][]Fixed
	// Over splits the rows by the levels of some variables. The first varies slowest in the groups' numbers.
	Over   []Split
	Weight *Weight
	// AtMeans puts one row in each group's place, with the mean of each variable and of each indicator.
	AtMeans  bool
	NoOffset bool
}

// Fixed is a variable's value, or the code of its level.
type Fixed struct {
	Variable int
	Value    float64
}

// Split is a categorical variable of the Source, with the count of its levels.
type Split struct{ Variable, Levels int }

// Change says what is averaged.
type Change struct {
	Kind     ChangeKind
	Variable int
	From, To int
}

// ChangeKind tells the prediction itself from its derivative by a variable, and from its difference between two levels.
type ChangeKind int

// The kinds of Change.
const (
	Unchanged ChangeKind = iota
	Derivative
	Discrete
)

// Margin is one average, and the positions in Margins of what it is of.
type Margin struct {
	Estimate
	Prediction, Change, Setting, Group int
	// Estimable is false if the average depends on which of some collinear terms was omitted.
	Estimable bool
}

// Margins makes one pass, and gives N and the averages of the groups that have rows. Standard errors are by the
// delta method, with the data held fixed (Cameron and Trivedi 2005, 5.2.4).
func (f *Fit) Margins(ctx context.Context, data Rows, asked Margins) (margins []Margin, rows int, err error) {
	all, err := newAveraging(f, asked).sum(ctx, data.rows())
	if err != nil {
		return nil, 0, err
	}
	if asked.AtMeans {
		all.addMeans()
	}
	for p := range asked.Predictions {
		for c := range asked.Changes {
			for s := range asked.Settings {
				for g, weight := range all.weights {
					if weight > 0 {
						margins = append(margins, all.margin(Margin{Prediction: p, Change: c, Setting: s, Group: g}))
					}
				}
			}
		}
	}
	return margins, asked.Weight.observations(all.rows, floats.Sum(all.weights)), ctx.Err()
}

// scenario is one way to evaluate all rows: with some variables fixed, and for the derivative by one or else by noVariable.
type scenario struct {
	fixed []Fixed
	by    int
}

const noVariable = -1

// averaging is the plan of a pass. All lanes read it.
type averaging struct {
	*Fit
	Margins
	groups int
	// parts are the distinct ones of the terms and the offset. partsOf has each term's, and last the offset's, by position.
	parts   []Part
	partsOf [][]int
	// levels has a tape for each prediction, and slopes one for its derivative.
	levels, slopes []*tape
	scenarios      []scenario
	// compared has, for each setting and change, its scenario and any that is subtracted from that.
	compared [][][]int
}

func newAveraging(f *Fit, asked Margins) *averaging {
	a, terms := &averaging{Fit: f, Margins: asked, groups: 1}, f.Terms
	for _, split := range asked.Over {
		a.groups *= split.Levels
	}
	if a.NoOffset = a.NoOffset || f.Offset == nil; !a.NoOffset {
		terms = append(slices.Clip(terms), f.Offset.Term)
	}
	a.partsOf = make([][]int, len(terms))
	for j, term := range terms {
		for _, part := range term.Parts {
			if !slices.Contains(a.parts, part) {
				a.parts = append(a.parts, part)
			}
			a.partsOf[j] = append(a.partsOf[j], slices.Index(a.parts, part))
		}
	}
	for _, prediction := range asked.Predictions {
		a.levels, a.slopes = append(a.levels, newTape(prediction)), append(a.slopes, newTape(prediction.slope(len(f.Equations))))
	}
	for _, setting := range asked.Settings {
		a.compared = append(a.compared, a.scenariosAt(setting))
	}
	return a
}

// scenariosAt adds the scenarios of each change. The changes of one factor share that of its base.
func (a *averaging) scenariosAt(setting []Fixed) (compared [][]int) {
	add := func(by int, first ...Fixed) int {
		a.scenarios = append(a.scenarios, scenario{slices.Concat(first, setting), by})
		return len(a.scenarios) - 1
	}
	known := map[Fixed]int{}
	at := func(variable, level int) int {
		fixed := Fixed{variable, float64(level)}
		if _, found := known[fixed]; !found {
			known[fixed] = add(noVariable, fixed)
		}
		return known[fixed]
	}
	for _, change := range a.Changes {
		switch change.Kind {
		case Discrete:
			compared = append(compared, []int{at(change.Variable, change.To), at(change.Variable, change.From)})
		case Derivative:
			compared = append(compared, []int{add(change.Variable)})
		default:
			compared = append(compared, []int{add(noVariable)})
		}
	}
	return compared
}

// margin fills in the estimate.
func (a *averager) margin(m Margin) Margin {
	scenarios, k := a.compared[m.Setting][m.Change], len(a.Terms)
	sum := slices.Clone(a.sumOf(scenarios[0], m.Prediction, m.Group))
	for _, base := range scenarios[1:] {
		floats.Sub(sum, a.sumOf(base, m.Prediction, m.Group))
	}
	for j := range sum {
		sum[j] /= a.weights[m.Group]
	}
	m.Estimate, m.Estimable = a.estimate(sum[k], sum[:k]), a.estimable(sum[:k])
	return m
}
