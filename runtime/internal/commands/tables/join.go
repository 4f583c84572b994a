package tables

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var joinCommand = command.Command{
	Name: "join", Into: true,
	Summary: "Add another table's variables to the rows with the same keys",
	Manual: "Each row of the data is followed by its matches in the table's order, and a missing key matches nothing. Keys are compared exactly, whatever their types. " +
		"inner keeps the rows that match, left also the data's other rows, right the table's (at the end), and outer both. " +
		"semi keeps the data's rows that match and anti those that do not, and neither adds a variable.\n\n" +
		"It reports the matched and unmatched rows, says when unmatched keys differ only in case, spaces or Unicode form, and warns when a key repeats on both sides.",
	Examples: []string{
		"preserve\ncollapse (mean) typical=income, by(region)\nstore regions\nrestore\njoin regions on region, how=left validate(m:1)",
		"keep if urban\njoin \"shops.parquet\" on id, suffix(_again)",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		name := syntax.Required(g, inputForm, inputHelp)
		g.Literal("on")
		keys := syntax.Required(g, syntax.Variables.As("KEYS"), "the variables to match, which both have")
		how := syntax.Option(g, "how", syntax.Choice("inner", "left", "right", "outer", "semi", "anti"), "which rows to keep; inner by default")
		suffix := syntax.Option(g, "suffix", syntax.Phrase, "what to add to the table's names that the data have too; _right by default")
		validate := syntax.Option(g, "validate", syntax.Choice("1:1", "m:1", "1:m", "m:m"), "fail unless the keys are unique on each side marked 1")
		telling := command.DeclareTelling(g)
		return func(ctx context.Context, c *command.Call) error {
			j, err := prepareJoin(ctx, c, name.Value, keys.Value, plan.JoinKind(how.Or("inner")))
			if err != nil {
				return err
			}
			joined, err := j.relation(suffix.Or(syntax.Text{Text: "_right"}))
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
			notes, err := j.noteNearMisses(ctx, c, matches.leftRows-matches.leftMatched, matches.strayRight(j.addsRows()))
			if err != nil {
				return err
			}
			commit := c.Data.ReplaceRows
			if j.filters() || matches.repeatedRight == 0 && !j.addsRows() {
				// No row is repeated or added, so a panel still holds.
				commit = c.Data.Set
			}
			if err := commit(ctx, joined); err != nil {
				return err
			}
			c.State.Trace(telling.Of(j.passage(matches)))
			matches.report(c, j, validate.Given, notes)
			return nil
		}
	},
}

type join struct {
	left, right side
	kind        plan.JoinKind
	keys        []joinKey
}

// joinKey is a variable of both sides. It is compared in each side's own type.
type joinKey struct {
	left, right *expr.Expr
	// merged takes the place of the left one where the join adds rows, and either is its value.
	merged expr.Column
	either *expr.Expr
	// otherName is that of one side's variable, if they have two.
	otherName string
}

func (j join) filters() bool  { return j.kind == plan.SemiJoin || j.kind == plan.AntiJoin }
func (j join) addsRows() bool { return j.kind == plan.RightJoin || j.kind == plan.OuterJoin }

func (j join) keyColumns() (columns expr.Schema) {
	for _, key := range j.keys {
		columns = append(columns, key.merged)
	}
	return columns
}

func prepareJoin(ctx context.Context, c *command.Call, name syntax.Text, list syntax.VarList, kind plan.JoinKind) (j join, err error) {
	data, err := c.Data.Active()
	if err != nil {
		return j, err
	}
	j.kind, j.left = kind, activeSide(data)
	if j.right, err = open(ctx, c, name); err != nil {
		return j, err
	}
	keys, err := j.left.Columns.Resolve(list)
	if err != nil {
		return j, err
	}
	for _, key := range keys {
		left, right := j.left.source(key.Name), j.right.source(key.Name)
		if right.Column == nil {
			return j, lang.Errorf(lang.UnknownVariable, "%s has no variable named %s", name.Text, lang.QuoteName(key.Name)).At(list.Where()).
				Hintf("keys of different names are matched by combine, with on a.x = b.y").Suggest(key.Name, j.right.Columns.Names())
		}
		if err := refuseEmptyKey(ctx, c, list.Where(), left, right); err != nil {
			return j, err
		}
		sources := compared(left, right)
		if j.addsRows() {
			sources[1] = right
		}
		if kind == plan.OuterJoin {
			sources[0] = left
		}
		merged, values, err := c.Check.Merge(ctx, syntax.Text{Text: key.Name, Span: list.Where()}, sources...)
		if err == nil {
			err = warnOfNaN(ctx, c, left, right)
		}
		if err != nil {
			return j, err
		}
		// Merge has warned of the sides that it stacks.
		if sources[0].Rows != nil {
			left.Rows = nil
		}
		if sources[1].Rows != nil {
			right.Rows = nil
		}
		sides, err := c.Check.Aligned(ctx, left, right)
		if err != nil {
			return j, err
		}
		j.keys = append(j.keys, joinKey{left: sides[0], right: sides[1], merged: merged, either: expr.Apply(expr.Coalesce, values[0].Type, values...)})
	}
	return j, nil
}

func (j join) condition() *expr.Expr {
	var conditions []*expr.Expr
	for _, key := range j.keys {
		conditions = append(conditions, equal(key.left, key.right))
	}
	return expr.All(conditions...)
}

func (j join) relation(suffix syntax.Text) (plan.Relation, error) {
	left, leftPosition := j.left.Positioned()
	if j.filters() {
		return left.Join(j.kind, j.right.Relation, j.condition()).SortDistinct(plan.Ascending(leftPosition)...), nil
	}
	right, rightPosition := j.right.Positioned()
	joined := left.Join(j.kind, showing(right, rightPosition), j.condition())
	columns := slices.Clone(j.left.Columns)
	if j.addsRows() {
		for _, key := range j.keys {
			var either expr.Schema
			joined, either = joined.Compute(plan.Named{Expr: key.either})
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
