package labels

import (
	"context"
	"maps"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var defineCommand = command.Command{
	Name: "label define", Aliases: []string{"label def", "lab def", "la def"},
	Summary: "Name a set of labels for whole-number codes",
	Manual: "label values attaches the set to variables. Changing a set that variables use takes add, modify or replace, and changes their labels at once. " +
		"With modify, an empty text removes a code's label.",
	Examples: []string{
		"generate size = 1 + real(income > 40000)\nlabel define size 1 \"Small\" 2 \"Large\"\nlabel values size size\ntabulate size",
		"label define answer 0 No 1 Yes\nlabel define answer 9 \"Not asked\", add",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		name := syntax.Required(g, syntax.NewName.As("SET"), "the set's name")
		pairs := syntax.Required(g, syntax.Form[[]pair]{Usage: "CODE TEXT …", Parse: parsePairs}, "each code and its label")
		add, modify := g.Flag("add", "add codes to the set"), g.Flag("modify", "add codes, or change their labels")
		replace := g.Flag("replace", "define the set anew")
		g.Check(func() error {
			if *replace && (*add || *modify) {
				return lang.Errorf(lang.SyntaxError, "replace cannot be combined with add or modify")
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			set := &expr.ValueLabels{Name: name.Value.Text, Texts: map[int64]string{}}
			if *add || *modify {
				if old := findSet(c, set.Name); old != nil && old.Texts != nil {
					set.Texts = maps.Clone(old.Texts)
				}
			}
			for _, pair := range pairs.Value {
				if old, taken := set.Texts[pair.code]; taken && old != pair.label.Text && !*modify {
					return lang.Errorf(lang.TargetExists, "%d already has the label %q", pair.code, old).At(pair.label.Span).Hintf("modify changes it")
				}
				if set.Texts[pair.code] = pair.label.Text; pair.label.Text == "" {
					delete(set.Texts, pair.code)
				}
			}
			if used := c.Data.SetInUse(set.Name); used != nil && !*add && !*modify && !*replace && !maps.Equal(used.Texts, set.Texts) {
				return lang.Errorf(lang.TargetExists, "the data already use value labels named %s", set.Name).At(name.Span).
					Hintf("change them with the option add, modify or replace")
			}
			state.LabelSets.Set(c.State, set.Name, set)
			c.Out.Notef("Defined %s: %s.", lang.QuoteName(set.Name), wording.Plural(len(set.Texts), "label"))
			return replaceSet(ctx, c, set.Name, set)
		}
	},
}

type pair struct {
	code  int64
	label syntax.Text
}

func parsePairs(p *syntax.Parser) []pair {
	seen := map[int64]bool{}
	return syntax.List(func(p *syntax.Parser) pair {
		start := p.Offset()
		code := p.Int()
		if seen[code] {
			p.Failf(p.From(start), "the code %d is given twice", code)
		}
		seen[code] = true
		return pair{code, p.Word("the code's label")}
	})(p)
}
