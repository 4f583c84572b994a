package tables

import (
	"context"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/secrets"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/files"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const inputHelp = "a named table, or a file"

// inputForm passes over Stata's "using" before the table.
var inputForm = syntax.Form[syntax.Text]{Usage: "TABLE|FILE", Offer: syntax.OfferTablesAndPaths, Parse: func(p *syntax.Parser) syntax.Text {
	if ahead := p.Ahead(); ahead.Word("").Text == "using" && !ahead.AtBoundary() && !ahead.Sees("on") {
		p.Next()
	}
	return syntax.TableOrPath.Parse(p)
}}

func isActive(name syntax.Text) bool { return !name.Quoted && name.Text == activeName }

// open gives the active data, a named table or a file, with fields of its own, so that it can be put beside any other.
func open(ctx context.Context, c *command.Call, name syntax.Text) (side, error) {
	var data *state.Dataset
	var err error
	if isActive(name) {
		data, err = c.Data.Active()
	} else {
		data, err = files.Open(ctx, c, withStataEnding(c, name))
	}
	if err == nil {
		err = data.Columns.RequireAny()
	}
	if err != nil {
		return side{}, err
	}
	return side{data.Fresh(), secrets.Bare(name.Text), command.PassageOf(data)}, nil
}

// withStataEnding adds .dta to a name that stands for nothing without it, if there is such a file.
func withStataEnding(c *command.Call, name syntax.Text) syntax.Text {
	const ending = ".dta"
	if _, isTable := state.Tables.Peek(c.State, name.Text); !isTable && !c.Files.Has(name.Text) && c.Files.Has(name.Text+ending) {
		name.Text += ending
	}
	return name
}

// theData is what messages call the active data beside another table.
const theData = "the data"

// side is one of the tables that are put together, with its name in messages.
type side struct {
	plan.Relation
	name    string
	passage *state.Passage
}

func activeSide(data *state.Dataset) side { return side{data.Relation, theData, data.Passage} }

// source gives the table's column of that name, if it has one.
func (s side) source(name string) command.Source {
	source := command.Source{Place: s.name, Rows: &s.Relation}
	if at := s.Columns.Index(name); at >= 0 {
		source.Column = &s.Columns[at]
	}
	return source
}

func countPresent(sources []command.Source) int {
	return len(slices.DeleteFunc(slices.Clone(sources), func(source command.Source) bool { return source.Column == nil }))
}

// compared gives sources whose values stay in their own types, and so need no check.
func compared(sources ...command.Source) []command.Source {
	sources = slices.Clone(sources)
	for i := range sources {
		sources[i].Rows = nil
	}
	return sources
}

// refuseEmptyKey names the cause when keys differ in domain only because one was read from an empty column.
func refuseEmptyKey(ctx context.Context, c *command.Call, span lang.Span, keys ...command.Source) error {
	keys, err := c.Check.MarkEmpty(ctx, keys, func(t expr.Type) bool { return t == expr.Varchar })
	for _, key := range keys {
		if key.Empty {
			return lang.Errorf(lang.TypeMismatch, "the key %s has no values in %s, where it is text", lang.QuoteName(key.Name), key.Place).At(span).
				Hintf("a missing key matches nothing, so leave it out of the keys")
		}
	}
	return err
}

// warnOfNaN points out keys that are NaN, which other programs take for missing.
func warnOfNaN(ctx context.Context, c *command.Call, keys ...command.Source) error {
	for _, key := range keys {
		if key.Column == nil || !key.Type.Floating() {
			continue
		}
		count, err := c.Query.Count(ctx, key.Rows.Where(equal(key.Ref(), expr.Constant(key.Type, math.NaN()))))
		if err != nil {
			return err
		} else if count > 0 {
			c.Out.Warnf("The key %[1]s is NaN in %[2]s of %[3]s. NaN is a value, not missing, and matches every other NaN; "+
				"replace %[1]s = %[1]s + 0 makes it missing.", lang.QuoteName(key.Name), wording.Plural(count, "row"), key.Place)
		}
	}
	return nil
}

// showing shows more of the columns that a relation's plan gives, so that a join passes them on.
func showing(relation plan.Relation, columns ...expr.Column) plan.Relation {
	return relation.Select(slices.Concat(relation.Columns, columns))
}

func equal(a, b *expr.Expr) *expr.Expr { return expr.Relate(expr.Equal, a, b) }

// matchReport says how many rows of each input found a partner.
type matchReport struct {
	result.Table
	rows, unmatched []int64
}

func newMatchReport() *matchReport {
	return &matchReport{Table: result.Table{Columns: []result.Column{
		{Name: "Table", Key: true}, {Name: "Rows", Format: result.Count}, {Name: "Matched", Format: result.Count}, {Name: "Unmatched", Format: result.Count},
	}}}
}

func (r *matchReport) add(name string, rows, matched int64) {
	r.Rows = append(r.Rows, []result.Value{name, rows, matched, rows - matched})
	r.rows, r.unmatched = append(r.rows, rows), append(r.unmatched, rows-matched)
}
