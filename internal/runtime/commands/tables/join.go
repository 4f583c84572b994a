package tables

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
)

var joinCommand = runtime.Command{
	Name:    "join",
	Summary: "Add another table's variables to the rows with the same keys",
	Manual: "Each row of the data is followed by its matches in the table's order, and a missing key matches nothing. " +
		"inner keeps the rows that match, left also the data's other rows, right the table's (at the end), and outer both. " +
		"semi keeps the data's rows that match and anti those that do not, and neither adds a variable.\n\n" +
		"It reports the matched and unmatched rows, and warns when a key repeats on both sides.",
	Examples: []string{
		"preserve\ncollapse (mean) typical=income, by(region)\nstore regions\nrestore\njoin regions on region, how=left validate(m:1)",
		"keep if urban\njoin \"shops.parquet\" on id, suffix(_again)",
	},
	Declare: func(g *lang.Grammar) runtime.Run {
		name := lang.Required(g, inputForm, inputHelp)
		g.Literal("on")
		keys := lang.Required(g, lang.Variables.As("KEYS"), "the variables to match, which both have")
		how := lang.Option(g, "how", lang.Choice("inner", "left", "right", "outer", "semi", "anti"), "which rows to keep; inner by default")
		suffix := lang.Option(g, "suffix", lang.Phrase, "what to add to the table's names that the data have too; _right by default")
		validate := lang.Option(g, "validate", lang.Choice("1:1", "m:1", "1:m", "m:m"), "fail unless the keys are unique on each side marked 1")
		return func(ctx context.Context, c *runtime.Call) error {
			j, err := prepareJoin(ctx, c, name.Value, keys.Value)
			if err != nil {
				return err
			}
			j.kind = plan.JoinKind(how.Or("inner"))
			joined, err := j.relation(suffix.Or(lang.Text{Text: "_right"}))
			if err != nil {
				return err
			}
			matches, err := j.countMatches(ctx, c)
			if err == nil {
				err = matches.validate(validate, j)
			}
			if err != nil {
				return err
			}
			commit := c.ReplaceRows
			if j.filters() || matches.repeatedRight == 0 && !j.addsRows() {
				// No row is repeated or added, so a panel still holds.
				commit = c.SetData
			}
			if err := commit(ctx, joined); err != nil {
				return err
			}
			matches.report(c, j, validate.Given)
			return nil
		}
	},
}

type join struct {
	left, right plan.Relation
	rightName   string
	kind        plan.JoinKind
	keys        []joinKey
}

// joinKey is a variable of both sides, with each side's values in the type of the merged column.
type joinKey struct {
	merged      expr.Column
	left, right *expr.Expr
}

func (j join) filters() bool  { return j.kind == plan.SemiJoin || j.kind == plan.AntiJoin }
func (j join) addsRows() bool { return j.kind == plan.RightJoin || j.kind == plan.OuterJoin }

func (j join) keyColumns() (columns expr.Schema) {
	for _, key := range j.keys {
		columns = append(columns, key.merged)
	}
	return columns
}

func prepareJoin(ctx context.Context, c *runtime.Call, name lang.Text, list lang.VarList) (j join, err error) {
	data, err := c.Data()
	if err != nil {
		return j, err
	}
	j.left, j.rightName = data.Relation, name.Text
	if j.right, err = open(ctx, c, name); err != nil {
		return j, err
	}
	keys, err := j.left.Columns.Resolve(list)
	if err != nil {
		return j, err
	}
	for _, key := range keys {
		at := j.right.Columns.Index(key.Name)
		if at < 0 {
			return j, lang.Errorf(lang.UnknownVariable, "%s has no variable named %s", name.Text, lang.QuoteName(key.Name)).At(list.Where()).
				Hintf("keys of different names are matched by combine, with on a.x = b.y").Suggest(key.Name, j.right.Columns.Names())
		}
		merged, values, mismatch := c.Merge(key.Name, &key, &j.right.Columns[at])
		if mismatch != nil {
			return j, mismatch.At(list.Where())
		}
		j.keys = append(j.keys, joinKey{merged, values[0], values[1]})
	}
	return j, nil
}

func (j join) relation(suffix lang.Text) (plan.Relation, error) {
	var conditions []*expr.Expr
	for _, key := range j.keys {
		conditions = append(conditions, equal(key.left, key.right))
	}
	left, leftPosition := j.left.Positioned()
	if j.filters() {
		return left.Join(j.kind, j.right, expr.All(conditions...)).SortDistinct(plan.Ascending(leftPosition)...), nil
	}
	right, rightPosition := j.right.Positioned()
	joined := left.Join(j.kind, showing(right, rightPosition), expr.All(conditions...))
	columns := slices.Clone(j.left.Columns)
	if j.addsRows() {
		for _, key := range j.keys {
			var either expr.Schema
			joined, either = joined.Compute(plan.Named{Expr: expr.Apply(expr.Coalesce, key.left.Type, key.left, key.right)})
			key.merged.Field = either[0].Field
			columns[columns.Index(key.merged.Name)] = key.merged
		}
	}
	added := j.right.Columns.Without(j.keyColumns())
	for _, column := range added {
		if j.left.Columns.Index(column.Name) >= 0 {
			if column.Name += suffix.Text; columns.Index(column.Name) >= 0 || added.Index(column.Name) >= 0 {
				return joined, lang.Errorf(lang.TargetExists, "two variables would be named %s", lang.QuoteName(column.Name)).At(suffix.Span).
					Hintf("choose another ending with suffix()")
			}
		}
		columns = append(columns, column)
	}
	return joined.SortDistinct(plan.Ascending(leftPosition, rightPosition)...).Select(columns), nil
}
