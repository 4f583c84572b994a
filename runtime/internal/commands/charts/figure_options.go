package charts

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// FigureOptions are those of a chart that has axes and a legend.
type FigureOptions struct {
	Options
	x, y   axisOptions
	legend *syntax.Arg[typedLegend]
}

// DeclareFigure declares the options of the axes, legend(), and those of DeclareOptions.
func DeclareFigure(g *syntax.Grammar) FigureOptions {
	return FigureOptions{
		x: declareAxis(g, "x", "horizontal"), y: declareAxis(g, "y", "vertical"),
		legend:  syntax.Option(g, "legend|leg", legendForm, `the legend's texts in quotes, or off, label(2 "text"), order(2 1) and title(TEXT)`),
		Options: DeclareOptions(g),
	}
}

// SetAxes makes a figure's axes, whose scales are known, as the options ask.
func (o FigureOptions) SetAxes(ctx context.Context, c *command.Call, f *figure.Figure) error {
	if err := o.x.set(ctx, c, &f.X); err != nil {
		return err
	}
	return o.y.set(ctx, c, &f.Y)
}

// SetValueAxis is SetAxes for marks that have categories. The options of y are for the values, as in Stata, and so are those of x if the values run that way.
func (o FigureOptions) SetValueAxis(ctx context.Context, c *command.Call, f *figure.Figure, horizontal bool) error {
	if span, given := o.x.where(); given && !horizontal {
		return lang.Errorf(lang.SyntaxError, "the horizontal axis has categories, and no values").At(span).Hintf("yline(), yscale(), yrange() and ylabel() are for the values")
	} else if err := o.x.set(ctx, c, &f.Y); err != nil {
		return err
	}
	return o.y.set(ctx, c, &f.Y)
}

// ShowFigure gives a chart that figure as its marks, with the legend that was asked for, and shows it as Show does.
func (o FigureOptions) ShowFigure(ctx context.Context, c *command.Call, chart *result.Chart, f figure.Figure, subjects ...string) error {
	return o.showFigure(ctx, c, chart, f, unseen{}, subjects)
}

func (o FigureOptions) showFigure(ctx context.Context, c *command.Call, chart *result.Chart, f figure.Figure, counted unseen, subjects []string) error {
	if o.legend != nil {
		if err := o.legend.Value.apply(chart, &f); err != nil {
			return err
		}
	}
	chart.Marks, chart.Notes = f, append(chart.Notes, counted.with(f).notes()...)
	return o.Show(ctx, c, chart, subjects...)
}

// Facets is the option facet(VAR [, cols(N)]).
type Facets struct {
	Variable syntax.Text
	Columns  int
}

// MostPanels is as many as can be read in one picture.
const MostPanels = 24

// DeclareFacets declares facet().
func DeclareFacets(g *syntax.Grammar) *syntax.Arg[Facets] {
	form := syntax.Form[Facets]{Usage: "VAR", Offer: syntax.OfferVariables, Parse: func(p *syntax.Parser) Facets {
		var inner syntax.Grammar
		variable, columns := syntax.Variable.Parse(p), declareColumns(&inner)
		p.Read(&inner)
		return Facets{variable, int(columns.Value)}
	}}
	return syntax.Option(g, "facet", form, "draw a panel for each value of this variable, on the same axes; cols(N) may follow a comma")
}

func declareColumns(g *syntax.Grammar) *syntax.Arg[int64] {
	return syntax.Option(g, "cols|col|c", syntax.Whole(1, MostPanels), "how many stand side by side")
}

// PanelTitle names a facet by its value's label, after its variable's title unless the label is words.
func PanelTitle(variable string, value result.Value, label string) string {
	if _, isText := value.(string); isText || label != datum.Label(value) {
		return label
	}
	return variable + " = " + label
}

// RoundTicks gives a few round places from 0, or from the start of an axis, up to a value or the axis's end.
func RoundTicks(along figure.Axis, most float64) (ticks []figure.Tick) {
	const about = 5
	covered := endsOf(along).or(extent{0, most})
	if covered.empty() {
		return nil
	}
	for _, at := range roundBins(covered, about, figure.Numbers).edges() {
		if along.Holds(at) && covered.low <= at && at <= covered.high {
			ticks = append(ticks, figure.Tick{At: at, Text: brief(at)})
		}
	}
	return ticks
}
