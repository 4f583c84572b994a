package variables

import (
	"regexp"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/lexical"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// declareSpellings declares the options that make new names from old ones. Its result gives the
// columns whose names the chosen option changes, and their new names.
func declareSpellings(g *syntax.Grammar, typed *syntax.Arg[[]syntax.Text]) func(expr.Schema) (expr.Schema, []syntax.Text) {
	spellings := map[*bool]func(string) string{
		g.Flag("lower", "put the names in lower case"):                                               strings.ToLower,
		g.Flag("upper", "put the names in upper case"):                                               strings.ToUpper,
		g.Flag("snake", "make names that need no backticks, such as body_mass_g from Body Mass (g)"): snake,
	}
	var chosen []func(string) string
	g.Check(func() error {
		for given, spell := range spellings {
			if *given {
				chosen = append(chosen, spell)
			}
		}
		if len(chosen) > 1 || typed.Given == (len(chosen) == 1) {
			return lang.Errorf(lang.SyntaxError, "give either the new names, or one of lower, upper and snake")
		}
		return nil
	})
	return func(columns expr.Schema) (changed expr.Schema, names []syntax.Text) {
		for _, column := range columns {
			if name := chosen[0](column.Name); name != column.Name {
				changed, names = append(changed, column), append(names, syntax.Text{Text: name})
			}
		}
		return changed, names
	}
}

var wordStart = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

func snake(name string) string {
	if lang.IsBareName(name) && lang.QuoteName(name) == name && strings.ToLower(name) == name {
		return name
	}
	words := strings.FieldsFunc(wordStart.ReplaceAllString(name, "$1 $2"), func(r rune) bool { return r == '_' || !lexical.ContinuesName(r) })
	if name = strings.ToLower(strings.Join(words, "_")); name == "" || lang.QuoteName(name) != name {
		return "_" + name
	}
	return name
}
