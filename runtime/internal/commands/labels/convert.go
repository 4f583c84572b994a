package labels

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// conversion is what encode and decode share: one variable in, and one out.
type conversion struct {
	source, generate *syntax.Arg[syntax.Text]
}

func declareConversion(g *syntax.Grammar, help string) conversion {
	v := conversion{syntax.Required(g, syntax.Variable, help), syntax.Option(g, "generate|gen|g", syntax.NewName, "the new variable")}
	replace := g.Flag("replace", "convert the variable in place")
	g.Check(func() error {
		if v.generate.Given == *replace {
			return lang.Errorf(lang.SyntaxError, "give either generate(NAME) or replace")
		}
		return nil
	})
	return v
}

// resolve gives the variable to convert, and the name of the result.
func (v conversion) resolve(c *command.Call) (source expr.Column, name string, err error) {
	data, err := c.Data.Active()
	if err == nil {
		source, err = data.Columns.Find(v.source.Value)
	}
	if err != nil || !v.generate.Given {
		return source, source.Name, err
	}
	return source, v.generate.Value.Text, data.Columns.RequireNew(v.generate.Value)
}

// String names the variable, and the result if that is another.
func (v conversion) String() string {
	if v.generate.Given {
		return lang.QuoteName(v.source.Value.Text) + " into " + lang.QuoteName(v.generate.Value.Text)
	}
	return lang.QuoteName(v.source.Value.Text)
}

// dictionary pairs codes with texts. It is sorted by whichever is looked up.
type dictionary struct {
	codes []int64
	texts []string
}

// longestSearched is the size up to which a dictionary is written into the plan, which copies nothing
// and leaves lazy data lazy. A longer one would slow every later query, so it is joined once.
const longestSearched = 200

// lookUp gives the active data and, in each row, the code of a text column or the text of a numeric one, if it has any.
func (d dictionary) lookUp(ctx context.Context, c *command.Call, source expr.Column) (plan.Relation, *expr.Expr, error) {
	columns := expr.Schema{expr.NewColumn("code", expr.Integer), expr.NewColumn("text", expr.Varchar)}
	if slices.ContainsFunc(d.codes, func(code int64) bool { return code != int64(int32(code)) }) {
		columns[0].Type = expr.BigInt
	}
	batch := &plan.Batch{Rows: len(d.codes), Vectors: []plan.Vector{{Ints: d.codes}, {Texts: d.texts}}}
	key, value := 0, 1
	if source.Type == expr.Varchar {
		key, value = 1, 0
	}
	if batch.Rows <= longestSearched {
		keys, values := make([]*expr.Expr, batch.Rows), make([]*expr.Expr, batch.Rows)
		for row := range batch.Rows {
			keys[row], values[row] = batch.Vectors[key].Constant(row, columns[key].Type), batch.Vectors[value].Constant(row, columns[value].Type)
		}
		return c.State.Data.Relation, search(source.Ref(), keys, values, columns[value].Type), nil
	}
	stored, err := c.Engines.Load(ctx, columns, func(add func(*plan.Batch) error) error { return add(batch) })
	if err != nil {
		return plan.Relation{}, nil, err
	}
	data, position := c.State.Data.Positioned()
	joined := data.Join(plan.LeftJoin, stored, expr.Relate(expr.Equal, source.Ref(), columns[key].Ref()))
	return joined.SortDistinct(plan.Ascending(position)...).Select(data.Columns), columns[value].Ref(), nil
}

// search is a binary search among sorted keys.
func search(wanted *expr.Expr, keys, values []*expr.Expr, t expr.Type) *expr.Expr {
	switch half := len(keys) / 2; len(keys) {
	case 0:
		return expr.Constant(t, nil)
	case 1:
		return expr.Apply(expr.If, t, expr.Relate(expr.Equal, wanted, keys[0]), values[0], expr.Constant(t, nil))
	default:
		return expr.Apply(expr.If, t, expr.Relate(expr.Less, wanted, keys[half]),
			search(wanted, keys[:half], values[:half], t), search(wanted, keys[half:], values[half:], t))
	}
}

// keep makes a converted value a variable, with its source's variable label and those value labels.
func keep(ctx context.Context, c *command.Call, relation plan.Relation, value plan.Named, label string, set *expr.ValueLabels) error {
	relation = relation.With(value)
	made := &relation.Columns[relation.Columns.Index(value.Name)]
	made.Label, made.Values = label, set
	return c.Data.Set(ctx, relation)
}
