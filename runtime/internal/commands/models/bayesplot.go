package models

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/charts"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// What one panel of bayesplot shows: the draws of a chain's trace, the places of its density, and its lags.
const mostTraced, densityPlaces, mostLags = 500, 80, 40

var bayesplotCommand = command.Command{
	Name: "bayesplot", Purpose: command.Plots, Into: true, Reach: command.Looks,
	Summary: "Draw the chains of the last model, after bayes:",
	Manual: "Each parameter has a panel, and each chain a line. Chains that have mixed have traces that overlap and do not drift, densities that agree, " +
		"and autocorrelations that soon fall to 0.",
	Examples: []string{"bayes, seed(1): regress hours age\nbayesplot trace\nbayesplot density age sigma2\nbayesplot autocorrelation"},
	Declare: func(g *syntax.Grammar) command.Run {
		kind := syntax.Required(g, syntax.Choice("trace", "density", "autocorrelation"), "what to draw of each chain")
		chosen := syntax.Optional(g, syntax.Form[[]syntax.Text]{Usage: "TERMS", Offer: syntax.OfferVariables, Parse: syntax.List(func(p *syntax.Parser) syntax.Text { return p.Word("a term") })},
			"the parameters; all by default")
		options := charts.DeclareDiagram(g)
		return func(ctx context.Context, c *command.Call) error {
			m, err := lastModel(c)
			if err != nil {
				return err
			} else if m.Posterior == nil {
				return m.unsuited(c, "bayes:")
			}
			terms, notes, err := m.plottedTerms(chosen.Value)
			if err != nil {
				return err
			}
			view := chainViews[kind.Value]
			numbers := &result.Table{Columns: append([]result.Column{{Name: "Term", Key: true}, {Name: "Chain", Key: true}}, statisticColumns(view.x, view.y)...)}
			marks := figure.Combined{Columns: min(len(terms), 2+len(terms)/7)}
			for i, j := range terms {
				marks.Charts = append(marks.Charts, view.panel(m, j, numbers, i == 0))
			}
			if draws := len(m.Posterior.Draws) / m.Posterior.Chains; kind.Value == "trace" && draws > mostTraced {
				notes = append(notes, fmt.Sprintf("One in %d of each chain's draws is shown.", (draws+mostTraced-1)/mostTraced))
			}
			c.Out.StoreInstead(numbers)
			alt := fmt.Sprintf("%s of %s, with a panel for each of %s.", view.title, wording.Plural(m.Posterior.Chains, "chain"), wording.Listed(namesOf(termsAt(m.Terms, terms))))
			chart := &result.Chart{Title: view.title, Marks: marks, Numbers: tabular.Cut(new(*numbers), c.State.Settings.MaxRows), Alt: alt, Notes: notes}
			return options.Show(ctx, c, chart, kind.Value)
		}
	},
}

func termsAt(all []stats.Term, positions []int) (terms []stats.Term) {
	for _, j := range positions {
		terms = append(terms, all[j])
	}
	return terms
}

func (m *model) plottedTerms(chosen []syntax.Text) (terms []int, notes []string, _ error) {
	x := m.index()
	for _, name := range chosen {
		named := slices.DeleteFunc(slices.Clone(x.all(withoutBackticks(name.Text))), func(j int) bool { return m.Omitted[j] })
		if len(named) == 0 {
			return nil, nil, x.unknown(name)
		}
		terms = append(terms, named...)
	}
	if chosen == nil {
		terms = m.estimated()
	}
	if len(terms) > charts.MostPanels {
		return terms[:charts.MostPanels], []string{fmt.Sprintf("The first %d of %d parameters are shown; name others to see them.", charts.MostPanels, len(terms))}, nil
	}
	return terms, nil, nil
}

// chainView is one way to draw a chain. Its line is given all the parameter's draws, and the chain's own.
type chainView struct {
	title, x, y string
	line        func(all, own []float64) (x, y []float64)
}

var chainViews = map[string]chainView{
	"trace": {"Traces", "Draw", "Value", func(_, own []float64) (x, y []float64) {
		for i := 0; i < len(own); i += (len(own) + mostTraced - 1) / mostTraced {
			x, y = append(x, float64(i+1)), append(y, own[i])
		}
		return x, y
	}},
	"density": {"Posterior densities", "Value", "Density", func(all, own []float64) (x, y []float64) {
		x = floats.Span(make([]float64, densityPlaces), floats.Min(all), floats.Max(all))
		return x, stats.Density(own, x)
	}},
	"autocorrelation": {"Autocorrelations", "Lag", "Autocorrelation", func(_, own []float64) (x, y []float64) {
		y = stats.Autocovariances(own)[:min(mostLags+1, len(own))]
		floats.Scale(1/y[0], y)
		return floats.Span(make([]float64, len(y)), 0, float64(len(y)-1)), y
	}},
}

// panel also adds its points to a table.
func (v chainView) panel(m *model, term int, numbers *result.Table, withLegend bool) *result.Chart {
	f, all := figure.Figure{Kind: "Line chart", Y: figure.Axis{Zero: v.y != "Value"}}, m.Posterior.Of(term)
	var layers figure.Layers
	var names []string
	for own := range slices.Chunk(all, len(all)/m.Posterior.Chains) {
		x, y := v.line(all, own)
		layers, names = append(layers, figure.Layer{Mark: figure.Line, Series: len(layers), Tone: len(layers), X: x, Y: y}), append(names, strconv.Itoa(len(names)+1))
		for i := range x {
			numbers.Rows = append(numbers.Rows, []result.Value{m.Terms[term].Name, int64(len(layers)), number(x[i]), number(y[i])})
		}
	}
	if f.Name(names...); !withLegend || len(names) == 1 {
		f.Legend = nil
	}
	f.Panels = []figure.Panel{{Marks: layers}}
	return &result.Chart{Title: m.Terms[term].Name, XTitle: v.x, YTitle: v.y, LegendTitle: "Chain", Marks: f}
}
