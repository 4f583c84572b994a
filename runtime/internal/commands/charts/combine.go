package charts

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Named holds the charts that were given names. They hold no rows, and outlive their data.
const Named state.Slot[*result.Chart] = "chart"

// Each level of combining lays its charts out twice, so the depth is bounded as well as their number.
const mostCombined, deepestCombined = 16, 3

var combineCommand = command.Command{
	Name: "graph combine", Aliases: []string{"gr combine"}, Into: true, Reach: command.Looks,
	Summary:  "Set charts side by side in one picture",
	Manual:   "Give each chart a name first, with its option name(). They are as they were drawn then, with their own titles, legends and notes, and are set row by row.",
	Examples: []string{"histogram age, name(ages) nodraw\nscatter income age, name(incomes) nodraw\ngraph combine ages incomes, cols(1) xcommon title(Shops)"},
	Declare: func(g *syntax.Grammar) command.Run {
		names := syntax.Required(g, syntax.Form[[]syntax.Text]{Usage: "NAMES", Parse: syntax.List(func(p *syntax.Parser) syntax.Text { return p.Name("a chart's name") })}, "the charts")
		columns, rows := declareColumns(g), syntax.Option(g, "rows|row|r", syntax.Whole(1, mostCombined), "how many rows they take")
		sameX, sameY := g.Flag("xcommon", "give them one range on the horizontal axis"), g.Flag("ycommon", "give them one range on the vertical axis, or on that of the values beside categories")
		options := DeclareDiagram(g)
		g.Check(func() error {
			if columns.Given && rows.Given {
				return lang.Errorf(lang.SyntaxError, "give cols() or rows(), but not both").At(rows.Span)
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			marks := figure.Combined{Columns: int(columns.Value), SameX: *sameX, SameY: *sameY}
			if rows.Given {
				marks.Columns = (len(names.Value) + int(rows.Value) - 1) / int(rows.Value)
			}
			table := &result.Table{Columns: []result.Column{{Name: "name", Key: true}, {Name: "title"}}}
			var subjects, alts []string
			for i, name := range names.Value {
				chart, found := Named.Get(c.State, name.Text)
				if !found {
					return lang.Errorf(lang.ExecutionError, "no chart is named %s", lang.QuoteName(name.Text)).At(name.Span).
						Hintf("add name(%s) to the command that draws it", lang.QuoteName(name.Text)).Suggest(name.Text, Named.Names(c.State))
				}
				marks.Charts, table.Rows = append(marks.Charts, chart), append(table.Rows, []result.Value{name.Text, chart.Title})
				subjects, alts = append(subjects, name.Text), append(alts, fmt.Sprintf("Part %d. %s", i+1, chart.Alt))
			}
			if err := checkCombined(marks, names); err != nil {
				return err
			}
			c.Out.StoreInstead(table)
			title := options.title.Value.Text
			if title != "" {
				title += ". "
			}
			return options.Show(ctx, c, &result.Chart{Marks: marks, Numbers: table, Alt: title + strings.Join(alts, " ")}, subjects...)
		}
	},
}

func checkCombined(marks figure.Combined, names *syntax.Arg[[]syntax.Text]) error {
	if count, depth := countCombined(marks); count > mostCombined || depth > deepestCombined {
		return lang.Errorf(lang.LimitExceeded, "a picture holds at most %d charts, combined %d times over", mostCombined, deepestCombined).At(names.Span)
	}
	for _, same := range []struct {
		asked bool
		of    func(figure.Figure) (figure.Axis, bool)
	}{{marks.SameX, horizontalValues}, {marks.SameY, verticalValues}} {
		first, _ := marks.Charts[0].Marks.(figure.Figure)
		wanted, _ := same.of(first)
		unlike := slices.IndexFunc(marks.Charts, func(chart *result.Chart) bool {
			f, _ := chart.Marks.(figure.Figure)
			along, has := same.of(f)
			return !has || along.Log != wanted.Log || along.Scale.Temporal() != wanted.Scale.Temporal()
		})
		if same.asked && unlike >= 0 {
			name := names.Value[unlike]
			return lang.Errorf(lang.ExecutionError, "%s has no axis of values there, or one of another kind than the first chart's", lang.QuoteName(name.Text)).At(name.Span).
				Hintf("the axes must all be plain, all logarithmic or all of dates; beside categories, the axis of values is that of ycommon")
		}
	}
	return nil
}

func horizontalValues(f figure.Figure) (figure.Axis, bool) {
	return f.X, f.Layered() || slices.ContainsFunc(f.Panels, holds[figure.Histogram])
}

func verticalValues(f figure.Figure) (figure.Axis, bool) {
	return f.Y, f.Panels != nil && !holds[figure.Heatmap](f.Panels[0])
}

func holds[M any](panel figure.Panel) bool {
	_, is := panel.Marks.(M)
	return is
}

func countCombined(marks figure.Combined) (count, depth int) {
	for _, chart := range marks.Charts {
		within, below := 1, 0
		if inner, combined := chart.Marks.(figure.Combined); combined {
			within, below = countCombined(inner)
		}
		count, depth = count+within, max(depth, below+1)
	}
	return count, depth
}
