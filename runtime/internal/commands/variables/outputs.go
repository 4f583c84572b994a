package variables

import (
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// outputs is the choice between generate(NAMES) and replace, for a command that makes a variable from each of several.
type outputs struct {
	generate *syntax.Arg[[]syntax.Text]
	replace  *bool
}

func declareOutputs(g *syntax.Grammar) outputs {
	o := outputs{syntax.Option(g, "generate|gen|g", syntax.NewNames, "a new variable for each one given"), g.Flag("replace", "change the variables themselves")}
	g.Check(func() error {
		if o.generate.Given == *o.replace {
			return lang.Errorf(lang.SyntaxError, "give either generate(NAMES) or replace").At(o.generate.Span)
		}
		return nil
	})
	return o
}

// resolve gives the variables of the list, and the name of each one's result.
func (o outputs) resolve(c *command.Call, list *syntax.Arg[syntax.VarList]) (sources expr.Schema, names []string, err error) {
	data, err := c.Data.Active()
	if err != nil {
		return nil, nil, err
	}
	if sources, err = data.Columns.Resolve(list.Value); err != nil || *o.replace {
		return sources, sources.Names(), err
	}
	if len(sources) != len(o.generate.Value) {
		return nil, nil, lang.Errorf(lang.SyntaxError, "generate() needs a name for each of %s, and has %d",
			wording.Plural(len(sources), "variable"), len(o.generate.Value)).At(o.generate.Span)
	}
	for _, name := range o.generate.Value {
		names = append(names, name.Text)
	}
	return sources, names, data.Columns.RequireNew(o.generate.Value...)
}

// into ends a sentence that says what was done.
func (o outputs) into(names []string) string {
	if *o.replace {
		return ""
	}
	return " into " + wording.Listed(names)
}
