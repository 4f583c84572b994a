package past

import (
	"cmp"
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// line is one text of a flow, with its count.
type line struct {
	// table is empty for the sample itself.
	table string
	// kind is one of those below, or a state.MoveKind.
	kind, text string
	// rows are those that the line is about, and remaining those in its table afterwards. Either may be unknown.
	rows, remaining int64
}

const (
	stageLine  = "stage"
	tableLine  = "table"
	unusedLine = "unused"
	armLine    = "arm"

	unknown = plan.UnknownRows
)

// sum adds counts that may be unknown.
func sum(a, b int64) int64 {
	if a == unknown || b == unknown {
		return unknown
	}
	return a + b
}

func tableOf(lines []line) *result.Table {
	cell := func(count int64) result.Value {
		if count == unknown {
			return nil
		}
		return count
	}
	table := &result.Table{Columns: []result.Column{
		{Name: "Line", Key: true}, {Name: "Table"}, {Name: "Kind"}, {Name: "Description"}, {Name: "Rows", Format: result.Count}, {Name: "Remaining", Format: result.Count},
	}}
	for i, l := range lines {
		table.Rows = append(table.Rows, []result.Value{int64(i + 1), cmp.Or(l.table, "active"), l.kind, l.text, cell(l.rows), cell(l.remaining)})
	}
	return table
}

// mostArms is as many boxes as can stand side by side.
const mostArms = 12

// armsOf counts the groups of a variable, with missing last, so that they add up to the last stage.
func armsOf(ctx context.Context, c *command.Call, rows plan.Relation, name syntax.Text) (arms []line, err error) {
	variable, err := rows.Columns.Find(name)
	if err != nil {
		return nil, err
	}
	groups, err := c.Query.Fetch(ctx, rows.Group(expr.Schema{variable}, plan.Named{Expr: expr.RowCount()}).Slice(0, mostArms+1))
	if len(groups) > mostArms {
		return nil, lang.Errorf(lang.LimitExceeded, "%s has more than %d groups, which is the most arms that a flow has", lang.QuoteName(variable.Name), mostArms).
			At(name.Span).Hintf("merge some with recode")
	}
	title := cmp.Or(variable.Label, variable.Name)
	for _, group := range groups {
		value := tabular.Labelled(variable, group[0])
		text := title + ": " + datum.Label(value)
		switch value := value.(type) {
		case nil:
			text = title + " missing"
		case string:
			text = cmp.Or(value, title+" empty")
		case result.Labelled:
			text = value.Label
		}
		if slices.ContainsFunc(arms, func(other line) bool { return other.text == text }) {
			text += " (" + datum.Label(group[0]) + ")"
		}
		count, _ := group[1].(int64)
		arms = append(arms, line{kind: armLine, text: text, rows: count, remaining: count})
	}
	return arms, err
}
