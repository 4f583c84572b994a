package charts

import (
	"context"
	"fmt"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// unseen counts the values that the axes leave out, or cut short.
type unseen struct{ notPositive, beyond int64 }

func (u unseen) notes() (notes []string) {
	if u.notPositive > 0 {
		notes = append(notes, fmt.Sprintf("Not shown on a logarithmic axis: %s of 0 or less.", wording.Plural(u.notPositive, "value")))
	}
	if u.beyond > 0 {
		notes = append(notes, fmt.Sprintf("Beyond the ends of an axis: %s.", wording.Plural(u.beyond, "value")))
	}
	return notes
}

// noteUnseen counts in the engine, for marks that stand for many rows, each of which has a place on each of some axes.
func (d *drawing) noteUnseen(ctx context.Context, rows plan.Relation, axes []figure.Axis, places ...*expr.Expr) error {
	var held, within []*expr.Expr
	for i, along := range axes {
		held, within = append(held, shown(figure.Axis{Log: along.Log}, places[i])), append(within, shown(along, places[i]))
	}
	if expr.All(within...) == nil {
		return nil
	}
	counts, err := d.Query.Counts(ctx, rows, expr.RowCount(), expr.CountWhere(expr.All(append(held, expr.Bool(true))...)), expr.CountWhere(expr.All(within...)))
	d.unseen.notPositive, d.unseen.beyond = d.unseen.notPositive+counts[0]-counts[1], d.unseen.beyond+counts[1]-counts[2]
	return err
}

// count takes in one mark, which has a place on each of some axes.
func (u *unseen) count(axes []figure.Axis, places ...float64) {
	var notPositive, beyond bool
	for i, along := range axes {
		if !figure.Finite(places[i]) {
			return
		}
		notPositive, beyond = notPositive || !along.Holds(places[i]), beyond || !along.Shows(places[i])
	}
	if notPositive {
		u.notPositive++
	} else if beyond {
		u.beyond++
	}
}

// with adds those among a figure's marks that stand for themselves. A line or a range that runs off the plot can be seen to do so.
func (u unseen) with(f figure.Figure) unseen {
	values := []figure.Axis{f.Y}
	for _, panel := range f.Panels {
		switch marks := panel.Marks.(type) {
		case figure.Bars:
			for _, v := range barEnds(marks) {
				u.count(values, v)
			}
		case figure.Histogram:
			for _, v := range slices.DeleteFunc(slices.Concat(marks.Series...), isZero) {
				u.count(values, v)
			}
		case figure.Intervals:
			for _, interval := range slices.Concat(marks.Series...) {
				if interval != nil {
					u.count(values, interval.Point)
				}
			}
		case figure.Layers:
			for _, layer := range marks {
				u.countLayer(layer, f.X, f.Y)
			}
		}
	}
	return u
}

func isZero(v float64) bool { return v == 0 }

// barEnds gives the values that bars reach. One of 0 has no length on any axis.
func barEnds(marks figure.Bars) (ends []float64) {
	for category := range marks.Categories {
		var reached [2]float64
		for _, series := range marks.Series {
			v := series[category]
			if v > 0 && marks.Stacked {
				reached[0] += v
				v = reached[0]
			} else if v < 0 && marks.Stacked {
				reached[1] += v
				v = reached[1]
			}
			ends = append(ends, v)
		}
	}
	return slices.DeleteFunc(ends, isZero)
}

func (u *unseen) countLayer(layer figure.Layer, x, y figure.Axis) {
	if layer.Curve || layer.Mark.Ranges() || layer.Mark == figure.Cells {
		return
	}
	axes := []figure.Axis{x, y}
	if layer.Mark != figure.Points {
		axes = []figure.Axis{{Log: x.Log}, {Log: y.Log}}
	}
	for i := range layer.X {
		u.count(axes, layer.X[i], layer.Y[i])
	}
}
