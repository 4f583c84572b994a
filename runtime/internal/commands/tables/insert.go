package tables

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// MaxListValues bounds a list that is typed into insert.
const MaxListValues = 10_000

var insertCommand = command.Command{
	Name:    "insert",
	Summary: "Add variables by position",
	Manual: "Adds all of a table's variables, or one from a list of values; either must be as long as the data. " +
		"A single value fills every row, and a list of one is not a single value.",
	Examples: []string{"keep in 1/3\ninsert grade = [\"a\", null, \"c\"], after(name)", "insert wave = 1, before(id)", "preserve\nconstruct (place = rank(age))\nstore places\nrestore\ninsert places"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := syntax.Required(g, syntax.Form[insertion]{Usage: "TABLE|NAME = [VALUE, …]|NAME = VALUE", Offer: syntax.OfferTablesAndPaths, Parse: parseInsertion}, "what to add")
		place := command.DeclarePlace(g)
		return func(ctx context.Context, c *command.Call) error {
			data, err := c.Data.Active()
			if err != nil {
				return err
			}
			at, err := place.Among(data.Columns, nil)
			if err != nil {
				return err
			}
			build := typed.Value.fromValues
			if typed.Value.isTable {
				build = typed.Value.fromTable
			}
			relation, added, err := build(ctx, c)
			if err != nil {
				return err
			}
			c.Out.Notef("Inserted %s.", wording.Listed(added.Names()))
			return c.Data.Set(ctx, relation.Select(slices.Insert(slices.Clone(data.Columns), at, added...)))
		}
	},
}

type insertion struct {
	name            syntax.Text
	isTable, isList bool
	values          []syntax.Node
	span            lang.Span
}

func parseInsertion(p *syntax.Parser) (parsed insertion) {
	if ahead := p.Ahead(); !ahead.Next().IsName() || !ahead.Sees("=") {
		return insertion{name: inputForm.Parse(p), isTable: true}
	}
	parsed.name = p.NewName()
	p.Expect("=")
	start := p.Offset()
	if parsed.isList = p.Accept("["); !parsed.isList {
		parsed.values = []syntax.Node{p.Expression()}
	} else if !p.Accept("]") {
		for len(parsed.values) == 0 || p.Accept(",") {
			parsed.values = append(parsed.values, p.Expression())
		}
		p.Expect("]")
	}
	if parsed.span = p.From(start); len(parsed.values) > MaxListValues {
		p.Fail(lang.Errorf(lang.LimitExceeded, "a list may hold at most %s", wording.Plural(MaxListValues, "value")).Hintf("put them in a file, and insert that"))
	}
	return parsed
}

func requireLength(ctx context.Context, c *command.Call, what string, length int64, span lang.Span) error {
	rows, err := c.Query.Count(ctx, c.State.Data.Relation)
	if err != nil || rows == length {
		return err
	}
	return lang.Errorf(lang.ExecutionError, "%s has a length of %d, but the data have a length of %d", what, length, rows).At(span).
		Hintf("combine … on rowid() pads the shorter with missing values")
}

func (i insertion) fromValues(ctx context.Context, c *command.Call) (relation plan.Relation, added expr.Schema, err error) {
	data := c.State.Data
	if err := data.Columns.RequireNew(i.name); err != nil {
		return relation, nil, err
	}
	values := make([]*expr.Expr, len(i.values))
	for at, node := range i.values {
		if values[at], err = c.Check.ScopeOver(data.Columns).Check(node); err != nil {
			return relation, nil, err
		}
		if values[at].ReadsRows() {
			return relation, nil, lang.Errorf(lang.TypeMismatch, "insert takes values, and this depends on the rows").At(node.Where()).Hintf("generate computes from variables")
		}
	}
	values, matching := expr.Unify(expr.Aligned(c.State.Settings.Zone, values...)...)
	if !matching {
		return relation, nil, lang.Errorf(lang.TypeMismatch, "the values of a list must be all numbers, all text, all booleans or all dates").At(i.span)
	}
	if i.isList {
		if err := requireLength(ctx, c, "the list", int64(len(values)), i.span); err != nil {
			return relation, nil, err
		}
	}
	relation, row := data.Compute(plan.Named{Expr: expr.RowID(expr.Over{})})
	value := pick(row[0].Ref(), values, 1)
	err = c.Check.ReportLosses(ctx, relation, value)
	relation, added = relation.Compute(plan.Named{Name: i.name.Text, Expr: value})
	return relation, added, err
}

// pick finds a row's value by halving, among values of which the first belongs to that row number.
func pick(row *expr.Expr, values []*expr.Expr, first int) *expr.Expr {
	half := len(values) / 2
	if half == 0 {
		return append(values, expr.Constant(expr.Null, nil))[0]
	}
	value, _ := expr.Choose(expr.Relate(expr.Less, row, expr.Int(int64(first+half))), pick(row, values[:half:half], first), pick(row, values[half:], first+half))
	return value
}

func (i insertion) fromTable(ctx context.Context, c *command.Call) (relation plan.Relation, added expr.Schema, err error) {
	table, err := open(ctx, c, i.name)
	if err != nil {
		return relation, nil, err
	}
	names := make([]syntax.Text, len(table.Columns))
	for at, column := range table.Columns {
		names[at] = syntax.Text{Text: column.Name, Span: i.name.Span}
	}
	if err := c.State.Data.Columns.RequireNew(names...); err != nil {
		return relation, nil, err
	}
	length, err := c.Query.Count(ctx, table.Relation)
	if err == nil {
		err = requireLength(ctx, c, i.name.Text, length, i.name.Span)
	}
	left, leftRow := c.State.Data.Compute(plan.Named{Expr: expr.RowID(expr.Over{})})
	right, rightRow := table.Compute(plan.Named{Expr: expr.RowID(expr.Over{})})
	joined := left.Join(plan.InnerJoin, showing(right, rightRow...), equal(leftRow[0].Ref(), rightRow[0].Ref()))
	return joined.SortDistinct(plan.Ascending(leftRow...)...), table.Columns, err
}
