package models

import (
	"cmp"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// plottable is what margins keeps for marginsplot. It holds no rows.
type plottable struct {
	title, heading, outcome string
	level                   float64
	effects                 bool
	// dimensions are the ways in which the margins differ, the likeliest for the horizontal axis first.
	dimensions []dimension
	points     []marginPoint
}

// dimension is a variable that margins set or split by, or the effects, or the outcome's categories.
type dimension struct {
	name, title string
	// ordered is true when its values follow one another, so that a line may join them.
	ordered bool
}

type marginPoint struct {
	name string
	stats.Estimate
	// coordinates has one for each dimension that the margin has, by its name.
	coordinates map[string]coordinate
}

// coordinate is a value of a dimension. Its number is NaN unless the label is that number.
type coordinate struct {
	value  result.Value
	label  string
	number float64
}

// These dimensions are named as in Stata.
const (
	effectDimension  = "_deriv"
	outcomeDimension = "_outcome"
)

func (q *marginsQuery) plottable(found []stats.Margin, ats [][]atValues, level float64) *plottable {
	p := &plottable{level: level, outcome: q.model.outcome().Name, effects: q.changes[0] != ""}
	p.title, p.heading = q.title(cmp.Or(q.model.outcome().Label, p.outcome))
	var variables []dimension
	for _, margin := range found {
		point := marginPoint{q.rowName(margin), margin.Estimate, map[string]coordinate{
			effectDimension: inWords(q.changeCaption(margin.Change)), outcomeDimension: inWords(q.targets[margin.Prediction].outcome),
		}}
		for _, fixed := range slices.Concat(q.asked.Settings[margin.Setting], q.groupOf(margin.Group)) {
			v := q.variables[fixed.Variable]
			if d := (dimension{v.Name, cmp.Or(v.Label, v.Name), true}); !slices.Contains(variables, d) {
				variables = append(variables, d)
			}
			point.coordinates[v.Name] = v.coordinateOf(fixed.Value)
		}
		p.points = append(p.points, point)
	}
	// As in Stata, the variables of at() come before the factors.
	rank := map[string]int{}
	for i, at := range slices.Backward(slices.Concat(ats...)) {
		rank[q.variables[q.predictor(at.variable)[0]].Name] = i - math.MaxInt32
	}
	slices.SortStableFunc(variables, func(a, b dimension) int { return rank[a.name] - rank[b.name] })
	p.dimensions = append(variables, dimension{outcomeDimension, cmp.Or(q.model.outcome().Label, p.outcome), false}, dimension{name: effectDimension})
	return p
}

func inWords(label string) coordinate { return coordinate{label, label, math.NaN()} }

// coordinateOf takes a quantity's value, or a factor's code.
func (v *variable) coordinateOf(value float64) coordinate {
	switch {
	case v.factor != nil:
		level := v.levels.Value(int(value))
		if number, isNumber := result.Float(level); isNumber && v.names[int(value)] == result.Text(level) {
			return coordinate{level, v.names[int(value)], number}
		}
		return coordinate{level, v.names[int(value)], math.NaN()}
	case v.Type == expr.Boolean && (value == 0 || value == 1):
		return coordinate{value == 1, result.Text(value == 1), math.NaN()}
	}
	return coordinate{value, result.Text(value), value}
}

// groupOf gives the levels of a group as stats numbers them.
func (q *marginsQuery) groupOf(group int) (levels []stats.Fixed) {
	for _, split := range slices.Backward(q.asked.Over) {
		levels = slices.Insert(levels, 0, stats.Fixed{Variable: split.Variable, Value: float64(group % split.Levels)})
		group /= split.Levels
	}
	return levels
}

func (q *marginsQuery) changeCaption(at int) string {
	if q.changes[at] == "" {
		return ""
	}
	change := q.asked.Changes[at]
	return naming{labelled: true}.part(q.model, stats.Part{Variable: change.Variable, Indicator: q.variables[change.Variable].factor != nil, Level: change.To})
}
