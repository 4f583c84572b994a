package command

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// NamesInWords gives a phrase that ends with the labels of some variables.
func NamesInWords(phrase string, variables expr.Schema) state.Words {
	variables = slices.Clone(variables)
	return func(present expr.Schema) string {
		var titles []string
		for _, variable := range asLabelledNow(variables, present) {
			titles = append(titles, cmp.Or(variable.Label, variable.Name))
		}
		if last := len(titles) - 1; last == 1 || last == 2 {
			return phrase + strings.Join(titles[:last], ", ") + " and " + titles[last]
		}
		return phrase + wording.Listed(titles)
	}
}

// asLabelledNow takes the labels that variables have been given since. One whose values were replaced may mean something else by now.
func asLabelledNow(variables, present expr.Schema) expr.Schema {
	variables = slices.Clone(variables)
	for i, then := range variables {
		if at := slices.IndexFunc(present, func(now expr.Column) bool { return now.Field == then.Field }); at >= 0 {
			variables[i].Label, variables[i].Values = cmp.Or(present[at].Label, present[at].Name), present[at].Values
		}
	}
	return variables
}

// RowsInWords describes the rows of the active data that if and in choose, or else all the others.
func (c *Checker) RowsInWords(rows *syntax.Rows, chosen bool) state.Words {
	typed, groups := *rows, expr.Schema(nil)
	// The first telling finds the few variables that are worth keeping.
	first := &conditionWords{variables: c.state.Data.Columns}
	first.rows(typed, chosen)
	named := first.named
	if c.by != nil {
		groups, _ = c.By() // The command has reported any mistake in them.
	}
	return func(present expr.Schema) string {
		words := (&conditionWords{variables: asLabelledNow(named, present)}).rows(typed, chosen)
		if groups != nil {
			words = NamesInWords(words+", within each ", groups)(present)
		}
		// A name such as pH keeps its case.
		if word, _, _ := strings.Cut(words, " "); word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" {
			return strings.ToUpper(words[:1]) + words[1:]
		}
		return words
	}
}

func (w *conditionWords) rows(rows syntax.Rows, chosen bool) string {
	var parts []string
	if rows.If != nil {
		parts = append(parts, w.condition(rows.If, outcome{is: chosen, orMissing: !chosen}, rows.In != nil))
	}
	if rows.In != nil && chosen {
		return strings.Join(append(parts, "in "+rangeInWords(*rows.In)), " and ")
	} else if rows.In != nil {
		parts = append(parts, "not in "+rangeInWords(*rows.In))
	}
	return strings.Join(parts, ", or ")
}

func rangeInWords(in syntax.RowRange) string {
	place := func(row int64) string {
		if row < 0 {
			return fmt.Sprint(wording.Grouped(-row), " from the end")
		}
		return wording.Grouped(row)
	}
	switch {
	case in.First == -1 && in.Last == -1:
		return "the last row"
	case in.First == in.Last:
		return "row " + place(in.First)
	case in.Last == -1 && in.First < 0:
		return "the last " + wording.Plural(-in.First, "row")
	case in.Last == -1:
		return "the rows from " + place(in.First) + " on"
	}
	return "rows " + place(in.First) + " to " + place(in.Last)
}
