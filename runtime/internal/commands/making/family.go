// Package making holds the commands that make rows: from nothing, from typed values, or from the rows that are there.
package making

import (
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// MaxAddedRows bounds the rows that one command adds.
const MaxAddedRows = 100_000_000

// Family lists the commands.
var Family = command.Family{
	Title:    "Making rows",
	Purpose:  command.Writes,
	Commands: []command.Command{clearCommand, setObsCommand, inputCommand, expandCommand, fillinCommand, tsfillCommand},
}

var limitManual = "It adds at most " + wording.Plural(MaxAddedRows, "row") + "."

func errTooManyRows(c *command.Call, span lang.Span) *lang.Error {
	return lang.Errorf(lang.LimitExceeded, "%s adds at most %s, and this would add more", c.Name, wording.Plural(MaxAddedRows, "row")).At(span)
}

// followedBy puts more rows after the data's. They have some of the data's columns, with the same types and ranges, and are missing in the others.
func followedBy(data, more plan.Relation) plan.Relation {
	columns, values := make(expr.Schema, len(data.Columns)), make([]*expr.Expr, len(data.Columns))
	for i, column := range data.Columns {
		if values[i] = expr.Constant(column.Held(), nil); more.Columns.Index(column.Name) >= 0 {
			values[i] = more.Columns[more.Columns.Index(column.Name)].Ref()
		}
		columns[i] = column
		columns[i].Field = expr.NewField()
	}
	return plan.Stack(columns, plan.Part{Relation: data, Values: data.Columns.Refs()}, plan.Part{Relation: more, Values: values})
}

// numbered adds the rows' numbers, without showing them.
func numbered(rows plan.Relation) (plan.Relation, expr.Column) {
	rows, number := rows.Compute(plan.Named{Expr: expr.RowID(expr.Over{})})
	return rows, number[0]
}

// marked tells old rows, which have 0, from new ones, which have 1.
func marked(name string, value int64) plan.Named {
	return plan.Named{Name: name, Expr: expr.Bool(value == 1).Number()}
}
