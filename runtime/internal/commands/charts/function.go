package charts

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// function traces an expression of x, which the engine computes as it would for a variable.
type function struct {
	node syntax.Node
	// ends is nil for those of the chart's other layers, or of its axis, or else 0 and 1.
	ends []typedPlace
}

const functionPoints = 301

func (f function) trace(ctx context.Context, o *overlay, p *plot) error {
	across, err := f.across(ctx, o)
	if err != nil {
		return err
	}
	x := expr.NewColumn("x", expr.Double)
	value, err := o.Check.ScopeOver(expr.Schema{x}).Check(f.node)
	if err != nil {
		return err
	}
	var places []*expr.Expr
	for _, place := range across.spaced(o.figure.X, functionPoints) {
		places = append(places, expr.Real(place))
	}
	rows, y := plan.SingleRow().Repeat(expr.Schema{x}, [][]*expr.Expr{places}).Compute(plan.Named{Name: p.name, Expr: value})
	if err := y.Require("function", f.node.Where(), expr.Numeric, expr.Logical); err != nil {
		return err
	}
	fetched, err := o.Query.Fetch(ctx, rows.Project(plan.Unnamed(x.Ref(), placeOf(y[0]))...))
	curve := trace{group: noGroup, Layer: figure.Layer{Mark: p.mark, Curve: true}}
	for _, row := range fetched {
		curve.extend(row...)
	}
	for curve.panel = range o.figure.Panels {
		p.traces = append(p.traces, curve)
	}
	return err
}

func (f function) across(ctx context.Context, o *overlay) (across extent, err error) {
	along := o.figure.X
	across = nowhere()
	for _, other := range slices.DeleteFunc(slices.Clone(o.plots), func(other *plot) bool { return other.sideways }) {
		across = across.with(other.reach(func(m measured) extent { return m.across }))
	}
	if across.empty() || across.low == across.high {
		across = extent{0, 1}
	}
	if across = endsOf(along).or(across); f.ends != nil {
		asked, err := extentOn(ctx, o.Call, along, f.ends)
		if err != nil {
			return across, err
		}
		across = asked.or(across)
	}
	if !(across.low < across.high) || !along.Holds(across.low) {
		return across, lang.Errorf(lang.ExecutionError, "this function needs a range").At(f.node.Where()).Hintf("add range(FROM TO)")
	}
	return across, nil
}
