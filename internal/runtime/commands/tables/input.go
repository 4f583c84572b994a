package tables

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/commands/files"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

const inputHelp = "a named table, or a file"

// inputForm passes over Stata's "using" before the table.
var inputForm = lang.Form[lang.Text]{Usage: "TABLE|FILE", Offer: lang.OfferTablesAndPaths, Parse: func(p *lang.Parser) lang.Text {
	if ahead := p.Ahead(); ahead.Word("").Text == "using" && !ahead.AtBoundary() && !ahead.Sees("on") {
		p.Next()
	}
	return lang.TableOrPath.Parse(p)
}}

func isActive(name lang.Text) bool { return !name.Quoted && name.Text == activeName }

// open gives the active data, a named table or a file, with fields of its own, so that it can be put beside any other.
func open(ctx context.Context, c *runtime.Call, name lang.Text) (plan.Relation, error) {
	var data *runtime.Dataset
	var err error
	if isActive(name) {
		data, err = c.Data()
	} else {
		data, err = files.Open(ctx, c, name)
	}
	if err != nil {
		return plan.Relation{}, err
	}
	return data.Fresh(), nil
}

// showing shows more of the columns that a relation's plan gives, so that a join passes them on.
func showing(relation plan.Relation, columns ...expr.Column) plan.Relation {
	return relation.Select(slices.Concat(relation.Columns, columns))
}

func equal(a, b *expr.Expr) *expr.Expr { return expr.Relate(expr.Equal, a, b) }

// matchReport says how many rows of each input found a partner.
type matchReport struct{ result.Table }

func newMatchReport() *matchReport {
	return &matchReport{result.Table{Columns: []result.Column{
		{Name: "Table", Key: true}, {Name: "Rows", Format: result.Count}, {Name: "Matched", Format: result.Count}, {Name: "Unmatched", Format: result.Count},
	}}}
}

func (r *matchReport) add(name string, rows, matched int64) {
	r.Rows = append(r.Rows, []result.Value{name, rows, matched, rows - matched})
}
