package past

import (
	"context"
	"fmt"
	"math"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/charts"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var flowCommand = command.Command{
	Name: "flow", Purpose: command.Plots, Into: true, Reach: command.Looks,
	Summary: "Draw how the sample came about",
	Manual: "Draws the flow diagram of the data, as in CONSORT or STROBE: each filter and join, with the rows that were dropped, added and repeated. " +
		"Nothing that was taken back is in it. Lazy data are counted now. With if or in it ends with those rows, as in flow if e(sample).\n\n" +
		"The commands that drop rows take reason() for why, and stage() to name the rows that are left. Otherwise the words come from the condition and the labels. " +
		"Filters that follow one another share a box.\n\n" +
		fmt.Sprintf("The picture folds what passes %d boxes down the middle, or %d items in one box. flow table has every line.", mostStages, mostItems),
	Examples: []string{
		"drop if age < 10, reason(\"Open under ten years\")\nkeep if region != null, stage(\"Eligible\")\nflow, first(\"Shops surveyed\") by(region)",
		"regress income age hours\nflow if e(sample), last(\"Analysed\") saving(flow.pdf)",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := declareFlow(g)
		excluded := syntax.Option(g, "excluded", syntax.Phrase, "the heading of rows that are dropped; Excluded by default")
		added := syntax.Option(g, "added", syntax.Phrase, "the heading of rows that are brought in or repeated; Added by default")
		options := charts.DeclareDiagram(g)
		return func(ctx context.Context, c *command.Call) error {
			lines, err := typed.lines(ctx, c)
			if err != nil {
				return err
			}
			marks := diagramOf(lines, excluded.Or(syntax.Text{Text: "Excluded"}).Text, added.Or(syntax.Text{Text: "Added"}).Text)
			c.Out.StoreInstead(tableOf(lines))
			return options.Show(ctx, c, &result.Chart{Marks: marks, Numbers: tableOf(lines), Alt: altOf(marks)})
		}
	},
}

var flowTableCommand = command.Command{
	Name: "flow table", Purpose: command.Reads, Tables: true, Reach: command.Looks,
	Summary: "List the numbers of the sample's flow",
	Manual: "Each line is a text of flow's diagram, with its rows and those that then remain in the table that it is about. Its kind is stage for a box in the middle, " +
		"dropped, added or repeated for a change, table for one that took part, unused for that table's rows that a join left out, and arm for a group of by().",
	Examples: []string{"keep if age >= 10\nduplicates drop region urban\nflow table, saving(flow.tex)"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := declareFlow(g)
		return func(ctx context.Context, c *command.Call) error {
			lines, err := typed.lines(ctx, c)
			c.Out.Show(tableOf(lines))
			return err
		}
	},
}

// typedFlow is what the diagram and its table both take.
type typedFlow struct {
	rows                    *syntax.Rows
	by, reason, first, last *syntax.Arg[syntax.Text]
	relabel                 *syntax.Arg[[]relabelling]
	separate, noZero        *bool
}

type relabelling struct {
	line int64
	text syntax.Text
}

var relabelForm = syntax.Form[[]relabelling]{Usage: `LINE "TEXT" …`, Parse: syntax.List(func(p *syntax.Parser) relabelling {
	return relabelling{syntax.Whole(1, math.MaxInt32).Parse(p), p.Word("the line's text")}
})}

func declareFlow(g *syntax.Grammar) typedFlow {
	t := typedFlow{
		rows:     g.Rows(),
		by:       syntax.Option(g, "by", syntax.Variable, "split the last box into the arms of this variable"),
		reason:   syntax.Option(g, "reason", syntax.Phrase, "why the rows that if or in leaves out are dropped"),
		first:    syntax.Option(g, "first", syntax.Phrase, "the text of the first box"),
		last:     syntax.Option(g, "last", syntax.Phrase, "the text of the last box"),
		relabel:  syntax.Option(g, "relabel", relabelForm, "other texts for lines, by their numbers in flow table"),
		separate: g.Flag("separate", "put a box after every step"),
		noZero:   g.Flag("nozero", "leave out the filters and joins that changed no row"),
	}
	g.Check(func() error {
		if t.reason.Given && !t.rows.Given() {
			return lang.Errorf(lang.SyntaxError, "reason() here is for the rows that if or in leaves out").At(t.reason.Span).
				Hintf("give reason() to the command that dropped the rows, or change a line with relabel()")
		}
		return nil
	})
	return t
}

func (t typedFlow) lines(ctx context.Context, c *command.Call) ([]line, error) {
	chosen, err := c.Check.Selection(ctx, t.rows)
	if err != nil {
		return nil, err
	}
	data := c.State.Data
	// The present rows must be there to count, as for any command. Only earlier ones may be lost.
	rows, err := c.Query.Count(ctx, data.Relation)
	if err != nil {
		return nil, err
	}
	data.Passage.Rows.Settle(rows)
	last := data.Passage
	if t.rows.Given() {
		reason := c.Check.RowsInWords(t.rows, false)
		if t.reason.Given {
			reason = state.Saying(t.reason.Value.Text)
		}
		if chosen.Rows, err = c.Query.Count(ctx, chosen); err == nil {
			last, err = c.Data.PassageThrough(ctx, chosen, reason)
		}
		if err != nil {
			return nil, err
		}
	}
	story := &story{query: c.Query, present: data.Columns, separate: *t.separate, noZero: *t.noZero}
	if err := story.tell(ctx, last); err != nil {
		return nil, err
	}
	if story.lost != nil {
		c.Out.Warnf("Some counts are unknown, since those lazy data can no longer be read: %v. Run the commands again from use.", story.lost)
	}
	lines := story.lines
	if t.last.Given {
		lines[len(lines)-1].text = t.last.Value.Text
	}
	if t.first.Given {
		lines[0].text = t.first.Value.Text
	}
	if t.by.Given {
		arms, err := armsOf(ctx, c, chosen, t.by.Value)
		if err != nil {
			return nil, err
		}
		lines = append(lines, arms...)
	}
	for _, other := range t.relabel.Value {
		if other.line > int64(len(lines)) {
			return nil, lang.Errorf(lang.ExecutionError, "there is no line %d, since the flow has %s", other.line, wording.Plural(len(lines), "line")).
				At(t.relabel.Span).Hintf("flow table numbers them")
		}
		lines[other.line-1].text = other.text.Text
	}
	return lines, nil
}
