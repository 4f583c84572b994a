package tables

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// MaxCombined bounds the inputs of one combine.
const MaxCombined = 50

var combineCommand = command.Command{
	Name: "combine", Into: true,
	Summary: "Knit any number of tables into the data",
	Manual: "An input is a named table, a file or active, and alias=table gives it another name. Without on or if, the keys are the variables that all inputs share.\n\n" +
		"A key is a name, which merges that variable of the inputs that have it into one, placed first; a.x = b.y, which keeps both; or rowid(), which matches by position. " +
		"if is a further condition on one row of each of two inputs. Every pairing of matching rows is kept, and a missing key matches nothing.\n\n" +
		"Any other name that several inputs have becomes table.name in each. Rows follow the first input, with each later input's matches in its order, " +
		"and its unmatched rows after. A row counts as matched when it meets a row of any other input.",
	Examples: []string{
		"preserve\ncollapse (mean) typical=income, by(region)\nstore regions\nrestore\ncombine active regions",
		"keep name region age\ncombine a=active b=active on region if a.age < b.age, how=inner",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := syntax.Required(g, syntax.Form[[]typedInput]{Usage: "[ALIAS=]TABLE …", Offer: syntax.OfferTablesAndPaths, Parse: parseInputs}, "two or more named tables or files, or active")
		keys := syntax.Optional(g, syntax.Form[[]typedKey]{Usage: "on KEYS", Offer: syntax.OfferVariables, Parse: parseKeys}, "what to match")
		var condition syntax.Node
		g.If(&condition, "match only the pairs of rows for which this is true")
		how := syntax.Option(g, "how", syntax.Choice("outer", "inner", "left", "right"), "keep all rows (the default), or those with every input, with the first or with the last")
		keep := syntax.Option(g, "keep", syntax.Form[[]syntax.Text]{Usage: "TABLES", Offer: syntax.OfferTables, Parse: syntax.List(syntax.TableName.Parse)}, "keep the rows to which one of these inputs contributes")
		prefix := g.Flag("prefix", "put its table's name before every variable that is not a key")
		telling := command.DeclareTelling(g)
		g.Check(func() error {
			if how.Given && keep.Given {
				return lang.Errorf(lang.SyntaxError, "give how or keep(), not both").At(keep.Span)
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			m := &multiJoin{call: c}
			if err := m.open(ctx, typed.Value); err != nil {
				return err
			}
			if err := m.resolveKeys(ctx, keys.Value, condition != nil); err != nil {
				return err
			}
			kept, err := m.keptRows(how.Or("outer"), keep.Value)
			if err != nil {
				return err
			}
			joined, err := m.join(ctx, condition)
			if err != nil {
				return err
			}
			rows, err := m.withExactKeys(ctx, joined.Where(kept.condition))
			if err != nil {
				return err
			}
			columns, err := m.columns(*prefix)
			if err != nil {
				return err
			}
			report, err := m.report(ctx, joined, condition != nil)
			if err != nil {
				return err
			}
			passage, err := m.passage(ctx, joined, kept, report)
			if err != nil {
				return err
			}
			if err := m.activate(ctx, rows.SortDistinct(plan.Ascending(m.positions()...)...).Select(columns)); err != nil {
				return err
			}
			c.State.Trace(telling.Of(passage))
			c.Out.Notef("Combined %s%s: %s.", wording.Listed(m.aliases()), m.describeKeys(), wording.Shape(c.State.Data.Relation))
			c.Out.Show(&report.Table)
			return nil
		}
	},
}

type typedInput struct{ alias, name syntax.Text }

func parseInputs(p *syntax.Parser) (inputs []typedInput) {
	for len(inputs) < 2 || !p.AtBoundary() && !p.Sees("on") {
		if p.AtBoundary() || p.Sees("on") {
			p.Expected("two or more tables")
		}
		var input typedInput
		if ahead := p.Ahead(); ahead.Next().IsName() && ahead.Sees("=") {
			input.alias = p.NewName()
			p.Next()
		}
		if input.name = syntax.TableOrPath.Parse(p); input.alias.Text == "" {
			stem, _, _ := strings.Cut(filepath.Base(input.name.Text), ".")
			input.alias = syntax.Text{Text: stem, Span: input.name.Span}
		}
		if slices.ContainsFunc(inputs, func(other typedInput) bool { return other.alias.Text == input.alias.Text }) {
			p.Fail(lang.Errorf(lang.SyntaxError, "two inputs are called %s", input.alias.Text).At(input.alias.Span).Hintf("give one another name, as in other=%s", p.Source(input.name.Span)))
		}
		if inputs = append(inputs, input); len(inputs) > MaxCombined {
			p.Fail(lang.Errorf(lang.LimitExceeded, "combine takes at most %d inputs", MaxCombined))
		}
	}
	return inputs
}

// multiJoin is a combine in the making: its inputs, and the keys on which they are joined.
type multiJoin struct {
	call   *command.Call
	inputs []combined
	merged []mergedKey
	pairs  []pairedKey
}

// combined is an input. Its position is missing in the rows to which it does not contribute.
type combined struct {
	plan.Relation
	alias    syntax.Text
	position expr.Column
	passage  *state.Passage
	isActive bool
}

func (m *multiJoin) open(ctx context.Context, typed []typedInput) error {
	for _, input := range typed {
		opened, err := open(ctx, m.call, input.name)
		if err != nil {
			return err
		}
		relation, position := opened.Positioned()
		m.inputs = append(m.inputs, combined{relation, input.alias, position, opened.passage, isActive(input.name)})
	}
	return nil
}

// active gives the place of the data among the inputs, or -1.
func (m *multiJoin) active() int {
	return slices.IndexFunc(m.inputs, func(input combined) bool { return input.isActive })
}

func (m *multiJoin) aliases() (aliases []string) {
	for _, input := range m.inputs {
		aliases = append(aliases, input.alias.Text)
	}
	return aliases
}

func (m *multiJoin) positions() (positions expr.Schema) {
	for _, input := range m.inputs {
		positions = append(positions, input.position)
	}
	return positions
}

// keptRows is what how or keep() asks for.
type keptRows struct {
	// condition chooses among the outer join's rows, unless it is nil.
	condition *expr.Expr
	// all is true for each input whose every row meets it.
	all []bool
}

func (m *multiJoin) keptRows(how string, tables []syntax.Text) (keptRows, error) {
	positions, kept := m.positions(), keptRows{all: make([]bool, len(m.inputs))}
	switch {
	case how == "inner":
		kept.condition = positions.Complete()
	case how == "left":
		tables = []syntax.Text{m.inputs[0].alias}
	case how == "right":
		tables = []syntax.Text{m.inputs[len(m.inputs)-1].alias}
	case tables == nil:
		kept.all = slices.Repeat([]bool{true}, len(m.inputs))
	}
	for _, table := range tables {
		at := slices.Index(m.aliases(), table.Text)
		if at < 0 {
			return kept, lang.Errorf(lang.UnknownTable, "no input is called %s", table.Text).At(table.Span).Hintf("the inputs are %s", wording.Listed(m.aliases()))
		}
		kept.condition, kept.all[at] = expr.Any(kept.condition, positions[at].Ref().Present()), true
	}
	return kept, nil
}

// report counts in the outer join, where a row without a match stands once, and alone.
func (m *multiJoin) report(ctx context.Context, joined plan.Relation, conditional bool) (*matchReport, error) {
	positions := m.positions()
	contributors := expr.Int(0)
	for _, position := range positions {
		contributors = expr.Arithmetic(expr.Add, contributors, position.Ref().Present().Number())
	}
	joined, counted := joined.Compute(plan.Named{Expr: contributors})
	alone := make([]*expr.Expr, len(positions))
	for i, position := range positions {
		alone[i] = expr.CountWhere(expr.All(position.Ref().Present(), equal(counted[0].Ref(), expr.Int(1))))
	}
	unmatched, err := m.call.Query.Counts(ctx, joined, alone...)
	if err != nil {
		return nil, err
	}
	report := newMatchReport()
	for i, input := range m.inputs {
		rows, err := m.call.Query.Count(ctx, input.Relation)
		if err != nil {
			return nil, err
		}
		report.add(input.alias.Text, rows, rows-unmatched[i])
	}
	for later := 1; later < len(m.inputs) && !conditional && err == nil; later++ {
		var notes []string
		notes, err = m.between(0, later).noteNearMisses(ctx, m.call, unmatched[0], unmatched[later])
		report.Notes = append(report.Notes, notes...)
	}
	return report, err
}

// between gives the join of an input and a later one alone.
func (m *multiJoin) between(a, b int) join {
	j := join{left: side{Relation: m.inputs[a].Relation, name: m.inputs[a].alias.Text}, right: side{Relation: m.inputs[b].Relation, name: m.inputs[b].alias.Text}}
	for _, key := range m.merged {
		if key.sources[a].Column != nil && key.sources[b].Column != nil {
			j.keys = append(j.keys, joinKey{left: key.exact[a], right: key.exact[b], merged: key.Column})
		}
	}
	for _, key := range m.pairs {
		if key.earlier.input == a && key.later.input == b {
			sides := expr.Aligned(m.call.State.Settings.Zone, key.earlier.Ref(), key.later.Ref())
			j.keys = append(j.keys, joinKey{left: sides[0], right: sides[1], merged: key.earlier.Column, otherName: key.later.Name})
		}
	}
	return j
}

func (m *multiJoin) activate(ctx context.Context, relation plan.Relation) error {
	if m.active() >= 0 {
		return m.call.Data.ReplaceRows(ctx, relation)
	}
	return m.call.Data.Activate(ctx, state.Dataset{Relation: relation, Source: "combine " + strings.Join(m.aliases(), " ")})
}
