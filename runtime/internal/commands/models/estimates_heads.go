package models

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// headSyntax says what stands above the models' columns.
type headSyntax struct {
	titles             *syntax.Arg[[]syntax.Text]
	groups             *syntax.Arg[columnGroups]
	numbers, noOutcome *bool
}

func declareHeads(g *syntax.Grammar) headSyntax {
	return headSyntax{
		titles:    syntax.Option(g, "mtitles|mtitle|titles", textsForm, "a title for each model's column, in place of its name"),
		groups:    syntax.Option(g, "mgroups|groups", groupsForm, "headings that span columns, each followed by its models"),
		numbers:   g.Flag("numbers", "number the columns (1), (2) and so on"),
		noOutcome: g.Flag("nodepvars|nodepvar", "do not name the outcomes above the columns"),
	}
}

var textsForm = syntax.Form[[]syntax.Text]{Usage: `"TEXT" …`, Parse: syntax.List(func(p *syntax.Parser) syntax.Text { return p.Word("some text") })}

// labelledList is a label in quotes, and the names that follow it.
type labelledList struct {
	label syntax.Text
	names []syntax.Text
}

func seesQuotes(p *syntax.Parser) bool { return strings.HasPrefix(p.Remaining(), `"`) }

// parseLabelledLists reads up to the end or a comma.
func parseLabelledLists(p *syntax.Parser, name func(*syntax.Parser) syntax.Text) (lists []labelledList) {
	for lists == nil || !p.AtBoundary() {
		if !seesQuotes(p) {
			p.Expected("a label in quotes")
		}
		list := labelledList{label: p.Word("a label")}
		for p.Accept("="); !p.AtBoundary() && !seesQuotes(p); {
			list.names = append(list.names, name(p))
		}
		lists = append(lists, list)
	}
	return lists
}

// columnGroups has each heading's models by name, or else esttab's pattern, in which a 1 starts the next heading.
type columnGroups struct {
	lists   []labelledList
	pattern []int64
}

var groupsForm = syntax.Form[columnGroups]{Usage: `"TEXT" NAMES …`, Parse: func(p *syntax.Parser) (groups columnGroups) {
	groups.lists = parseLabelledLists(p, func(p *syntax.Parser) syntax.Text { return p.Name("a stored model's name") })
	if p.Accept(",") {
		p.Expect("pattern")
		p.Expect("(")
		groups.pattern = syntax.List(syntax.Whole(0, 1).Parse)(p)
		p.Expect(")")
	}
	for _, list := range groups.lists {
		if (list.names == nil) == (groups.pattern == nil) {
			p.Fail(lang.Errorf(lang.SyntaxError, "a heading needs either its models or a pattern").At(list.label.Span).
				Hintf(`write mgroups("Men" a b "Women" c d), or mgroups("Men" "Women", pattern(1 0 1 0))`))
		}
	}
	return groups
}}

// headings gives that of each model, or "".
func (s headSyntax) headings(models []named) ([]string, error) {
	groups, headings := s.groups.Value, make([]string, len(models))
	if groups.pattern != nil {
		at := -1
		for i, starts := range groups.pattern {
			if at += int(starts); at >= 0 && at < len(groups.lists) && i < len(models) {
				headings[i] = groups.lists[at].label.Text
			}
		}
		if len(groups.pattern) != len(models) || at+1 != len(groups.lists) {
			return nil, lang.Errorf(lang.ExecutionError, "the pattern needs a digit for each of the %s, and a 1 for each heading", wording.Plural(len(models), "model")).At(s.groups.Span)
		}
	}
	for _, list := range groups.lists {
		for _, name := range list.names {
			i := slices.IndexFunc(models, func(entry named) bool { return entry.name == name.Text })
			if i < 0 {
				return nil, lang.Errorf(lang.ExecutionError, "%s is not among the table's models", lang.QuoteName(name.Text)).At(name.Span)
			} else if headings[i] != "" {
				return nil, lang.Errorf(lang.ExecutionError, "%s is under two headings", lang.QuoteName(name.Text)).At(name.Span)
			}
			headings[i] = list.label.Text
		}
	}
	return headings, nil
}

func (s headSyntax) columns(all comparison) ([]result.Column, error) {
	if err := oneForEachModel(s.titles.Value, "title", all, s.titles.Span); err != nil && s.titles.Given {
		return nil, err
	}
	headings, err := s.headings(all.models)
	if err != nil {
		return nil, err
	}
	columns, outcomes := make([]result.Column, len(all.models)), make([]string, len(all.models))
	for i, entry := range all.models {
		outcomes[i] = all.naming.variable(entry.fitted, entry.fitted.spec.Outcome.Parts[0].Variable)
	}
	oneOutcome := len(slices.Compact(slices.Clone(outcomes))) == 1
	for i, entry := range all.models {
		column := result.Column{Name: entry.name, Format: result.Statistic}
		if !*s.noOutcome {
			column.Groups = []string{outcomes[i]}
		}
		if s.groups.Given && oneOutcome {
			column.Groups = append(column.Groups, headings[i])
		} else if s.groups.Given {
			column.Groups = slices.Insert(column.Groups, 0, headings[i])
		}
		if s.titles.Given {
			// An empty header would give way to the name.
			column.Header = cmp.Or(s.titles.Value[i].Text, " ")
		}
		if *s.numbers {
			if s.titles.Given {
				column.Groups = append(column.Groups, column.Header)
			}
			column.Header = fmt.Sprintf("(%d)", i+1)
		}
		columns[i] = column
	}
	return columns, nil
}

func oneForEachModel(items []syntax.Text, noun string, all comparison, span lang.Span) error {
	if len(items) == len(all.models) {
		return nil
	}
	return lang.Errorf(lang.ExecutionError, "this gives %s for %s", wording.Plural(len(items), noun), wording.Plural(len(all.models), "model")).At(span).
		Hintf(`give one for each model, in quotes if it has a space; "" is a blank`)
}

// columnNames gives what the notes call each column: its header, or its place if that would not tell them apart.
func columnNames(columns []result.Column) (names []string) {
	for _, column := range columns {
		names = appendNew(names, cmp.Or(column.Header, column.Name))
	}
	if len(names) == len(columns) && !slices.Contains(names, " ") {
		return names
	}
	names = make([]string, len(columns))
	for i := range names {
		names[i] = fmt.Sprint("column ", i+1)
	}
	return names
}
