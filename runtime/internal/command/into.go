package command

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// intoOption has a name for each of a command's first tables.
type intoOption struct {
	names  []syntax.Text
	append bool
}

const intoHelp = "keep what is shown as a named table; a second name takes the second table, and into(NAME, append) adds the rows"

var intoForm = syntax.Form[intoOption]{Usage: "NAME", Offer: syntax.OfferTables, Parse: func(p *syntax.Parser) (into intoOption) {
	into.names = []syntax.Text{p.NewName()}
	for p.Peek().IsName() {
		next := p.NewName()
		if next.Text == "append" || next.Text == "replace" {
			p.Fail(lang.Errorf(lang.SyntaxError, "%s needs a comma before it", next.Text).At(next.Span).
				Hintf("write into(%s, %s)", lang.QuoteName(into.names[0].Text), next.Text))
		} else if slices.ContainsFunc(into.names, func(name syntax.Text) bool { return name.Text == next.Text }) {
			p.Failf(next.Span, "two tables need two names")
		}
		into.names = append(into.names, next)
	}
	if p.Accept(",") {
		into.append = syntax.Choice("append", "replace").Parse(p) == "append"
	}
	return into
}}

// storing is what into() needs to know beside a table's cells.
type storing struct {
	// instead, unless nil, takes the place of the tables that are shown.
	instead []*result.Table
	// rows holds all the rows of which a table is a preview.
	rows map[*result.Table]plan.Relation
	// variables holds the user's variables after which a table's columns are named, by position.
	variables map[*result.Table]map[int]expr.Column
}

func newStoring() *storing {
	return &storing{rows: map[*result.Table]plan.Relation{}, variables: map[*result.Table]map[int]expr.Column{}}
}

// Stores reports whether the statement has into().
func (o *Output) Stores() bool { return o.storing != nil }

// StoreInstead gives into() other tables than those that are shown, whose layout is only for readers.
func (o *Output) StoreInstead(tables ...*result.Table) {
	if o.Stores() {
		o.storing.instead = tables
	}
}

// MarkVariables says that a table's columns, from a position on, are named after those variables. into() then keeps
// their names, and the types and labels of those that are keys. The variables of the by prefix need no mark.
func (o *Output) MarkVariables(table *result.Table, from int, variables expr.Schema) {
	if !o.Stores() {
		return
	}
	if o.storing.variables[table] == nil {
		o.storing.variables[table] = map[int]expr.Column{}
	}
	for i, variable := range variables {
		o.storing.variables[table][from+i] = variable
	}
}

// storeTables carries out the option into().
func (c *Call) storeTables(ctx context.Context, into intoOption) error {
	tables := c.Out.storing.instead
	if tables == nil {
		tables = c.Out.tables()
	}
	for i, name := range into.names {
		switch {
		case len(tables) == 0:
			return lang.Errorf(lang.ExecutionError, "there is no table to store").At(name.Span)
		case len(tables) == i && i > 1:
			return lang.Errorf(lang.ExecutionError, "%s has only %d tables to store here", c.Name, i).At(name.Span)
		case len(tables) == i:
			return lang.Errorf(lang.ExecutionError, "%s has only one table to store here", c.Name).At(name.Span)
		}
		rows, err := c.rowsOf(ctx, tables[i], name)
		if err != nil {
			return err
		}
		if into.append {
			err = c.appendTable(ctx, name, rows)
		} else {
			_, err = c.Data.NameTable(ctx, name, state.Dataset{Relation: rows, Source: c.Name})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Call) rowsOf(ctx context.Context, table *result.Table, name syntax.Text) (plan.Relation, error) {
	if rows, isPreview := c.Out.storing.rows[table]; isPreview {
		rows.Columns, rows.Carried = tabular.NamedAsData(rows.Columns, c.State.Data.Columns), nil
		return rows, nil
	}
	if table.Truncated {
		return plan.Relation{}, lang.Errorf(lang.LimitExceeded, "into() stores at most %s and %s of a summary, and this one has more",
			wording.Plural(MaxSavedRows, "row"), wording.Plural(MaxSavedColumns, "column")).At(name.Span).Hintf("collapse summarises any number of groups")
	}
	if c.Check.by != nil {
		groups, err := c.Check.By()
		if err != nil {
			return plan.Relation{}, err
		}
		if slices.EqualFunc(table.Columns[:min(len(groups), len(table.Columns))], groups,
			func(shown result.Column, group expr.Column) bool { return shown.Key && shown.Name == group.Name }) {
			c.Out.MarkVariables(table, 0, groups)
		}
	}
	columns, batch, err := tabular.AsData(table, c.Out.storing.variables[table])
	if err != nil {
		return plan.Relation{}, err.At(name.Span)
	}
	return c.Engines.Load(ctx, columns, func(yield func(*plan.Batch) error) error { return yield(batch) })
}

// appendTable stores the stack at once, so that the table's plan stays one step however often it grows.
func (c *Call) appendTable(ctx context.Context, name syntax.Text, rows plan.Relation) error {
	earlier, exists := state.Tables.Get(c.State, name.Text)
	if !exists {
		_, err := c.Data.NameTable(ctx, name, state.Dataset{Relation: rows, Source: c.Name})
		return err
	}
	if apart := slices.Concat(earlier.Columns.Without(rows.Columns), rows.Columns.Without(earlier.Columns)); len(apart) > 0 {
		return lang.Errorf(lang.UnknownVariable, "the table %s and the new rows differ in their variables: %s", name.Text, wording.Listed(apart.Names())).
			At(name.Span).Hintf("store the rows under another name, or start again after drop table %s", lang.QuoteName(name.Text))
	}
	parts, columns := []plan.Part{{Relation: earlier.Relation}, {Relation: rows}}, make(expr.Schema, len(earlier.Columns))
	for i, column := range earlier.Columns {
		// A column of a result has no type of its own while all its cells are missing.
		sources, err := c.Check.MarkEmpty(ctx, []Source{
			{Column: &column, Place: name.Text, Rows: &earlier.Relation},
			{Column: &rows.Columns[rows.Columns.Index(column.Name)], Place: "the new rows", Rows: &rows},
		}, func(expr.Type) bool { return true })
		if err != nil {
			return err
		}
		var values []*expr.Expr
		if columns[i], values, err = c.Check.Merge(ctx, syntax.Text{Text: column.Name, Span: name.Span}, sources...); err != nil {
			return err
		}
		parts[0].Values, parts[1].Values = append(parts[0].Values, values[0]), append(parts[1].Values, values[1])
	}
	stacked, err := c.Engines.Store(ctx, plan.Stack(columns, parts...))
	if err != nil {
		return err
	}
	c.State.KeepTable(name.Text, state.Dataset{Relation: stacked, Source: earlier.Source})
	c.Out.Notef("Added %s to the table %s: %s.", wording.Plural(stacked.Rows-earlier.Rows, "row"), name.Text, wording.Shape(stacked))
	return nil
}
