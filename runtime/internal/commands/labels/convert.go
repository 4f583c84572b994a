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

// dictionary pairs codes with texts.
type dictionary struct {
	codes []int64
	texts []string
}

// lookUp gives the data and, in each row, the code of a text column or the text of a numeric one, if it has any.
func (d dictionary) lookUp(data plan.Relation, source expr.Column) (plan.Relation, *expr.Expr) {
	codeType, codes, texts := expr.Integer, plan.Vector{Ints: d.codes}, plan.Vector{Texts: d.texts}
	if slices.ContainsFunc(d.codes, func(code int64) bool { return code != int64(int32(code)) }) {
		codeType = expr.BigInt
	}
	if source.Type == expr.Varchar {
		return data.LookUp(source.Ref(), plan.NewDictionary(len(d.codes), expr.Varchar, texts, codeType, codes))
	}
	return data.LookUp(source.Ref(), plan.NewDictionary(len(d.codes), codeType, codes, expr.Varchar, texts))
}

// keep makes a converted value a variable, with its source's variable label and those value labels.
func keep(ctx context.Context, c *command.Call, relation plan.Relation, value plan.Named, label string, set *expr.ValueLabels) error {
	relation = relation.With(value)
	made := &relation.Columns[relation.Columns.Index(value.Name)]
	made.Label, made.Values = label, set
	return c.Data.Set(ctx, relation)
}
