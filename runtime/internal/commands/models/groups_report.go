package models

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// groupReport puts together what a command shows of each group: tables of estimates, and last one row of statistics.
type groupReport struct {
	keys                       expr.Schema
	estimates                  []stackedTable
	statistics                 stackedTable
	asides, warnings, failures remarks
	// rows counts those of the estimates, and done the groups that did not fail.
	rows, done int
	// firstFailure is nil until a group has failed.
	firstFailure *lang.Error
}

func (r *groupReport) nameOf(keys []result.Value) string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = r.keys[i].Name + "=" + datum.Label(key)
	}
	return strings.Join(names, " ")
}

func (r *groupReport) add(keys []result.Value, blocks []result.Block) {
	name := r.nameOf(keys)
	var tables []*result.Table
	for _, block := range blocks {
		switch block := block.(type) {
		case *result.Table:
			tables = append(tables, block)
		case result.Note:
			if block.Tone == result.Warning {
				r.warnings.add(name, block.Text)
			} else {
				r.asides.add(name, block.Text)
			}
		}
	}
	for i, table := range tables {
		if i > 0 && i == len(tables)-1 {
			r.statistics.add(keys, name, table)
			break
		}
		if i == len(r.estimates) {
			r.estimates = append(r.estimates, stackedTable{})
		}
		r.estimates[i].add(keys, name, table)
		r.rows += len(table.Rows)
	}
	r.done++
}

// addFailure leaves the group a row of missing statistics, so that all such groups can be found.
func (r *groupReport) addFailure(keys []result.Value, mistake *lang.Error) {
	name := r.nameOf(keys)
	r.failures.add(name, mistake.Message+".")
	r.statistics.rows = append(r.statistics.rows, slices.Clone(keys))
	if r.firstFailure == nil {
		r.firstFailure = lang.Errorf(mistake.Kind, "every group failed; in %s, %w", name, mistake).At(mistake.Span).Hintf("%s", mistake.Hint)
	}
}

func (r *groupReport) show(out *command.Output) error {
	if r.done == 0 {
		return r.firstFailure
	}
	for _, stack := range append(r.estimates, r.statistics) {
		out.Show(stack.table(r.keys, r.done))
	}
	for _, text := range r.asides.worded(r.done) {
		out.Asidef("%s", text)
	}
	for _, text := range r.warnings.worded(r.done) {
		out.Warnf("%s", text)
	}
	if failed := len(r.statistics.rows) - r.done; failed > 0 {
		out.Warnf("%s of %s failed. %s", wording.Grouped(failed), wording.Plural(failed+r.done, "group"), strings.Join(r.failures.worded(0), " "))
	}
	return nil
}

// stackedTable is one table of each group, with its rows after the group's keys. Columns are matched by name.
type stackedTable struct {
	title   string
	columns []result.Column
	rows    [][]result.Value
	notes   remarks
}

func (t *stackedTable) add(keys []result.Value, group string, table *result.Table) {
	t.title = cmp.Or(t.title, table.Title)
	places := make([]int, len(table.Columns))
	for i, column := range table.Columns {
		if places[i] = slices.IndexFunc(t.columns, func(known result.Column) bool { return known.Name == column.Name }); places[i] < 0 {
			places[i], t.columns = len(t.columns), append(t.columns, column)
		}
	}
	for _, cells := range table.Rows {
		row := slices.Concat(keys, make([]result.Value, len(t.columns)))
		for i, cell := range cells {
			row[len(keys)+places[i]] = cell
		}
		t.rows = append(t.rows, row)
	}
	for _, note := range table.Notes {
		t.notes.add(group, note)
	}
}

func (t *stackedTable) table(keys expr.Schema, groups int) *result.Table {
	table := &result.Table{Title: t.title, Columns: tabular.KeyColumns(keys), Rows: t.rows, Notes: t.notes.worded(groups)}
	for _, column := range t.columns {
		if name := keys.UnusedName(column.Name); name != column.Name {
			column.Name, column.Header = name, column.Name
		}
		table.Columns = append(table.Columns, column)
	}
	for i, row := range table.Rows {
		table.Rows[i] = append(row, make([]result.Value, len(table.Columns)-len(row))...)
	}
	return table
}

// remarks are texts in the order in which they were met, each with the groups of which it was said.
type remarks struct {
	texts  []string
	groups map[string][]string
}

func (r *remarks) add(group, text string) {
	if r.groups == nil {
		r.groups = map[string][]string{}
	}
	if r.groups[text] == nil {
		r.texts = append(r.texts, text)
	}
	r.groups[text] = append(r.groups[text], group)
}

// worded names the groups before each text that was not said of so many.
func (r *remarks) worded(all int) []string {
	const most = 10
	var common, particular []string
	for _, text := range r.texts {
		if groups := r.groups[text]; len(groups) == all {
			common = append(common, text)
		} else {
			particular = append(particular, fmt.Sprintf("In %s: %s", wording.Listed(groups), text))
		}
	}
	if len(particular) > most {
		particular = append(particular[:most], fmt.Sprintf("And %s of other groups.", wording.Plural(len(particular)-most, "more remark")))
	}
	return append(common, particular...)
}

// row is table for a group, whose figures stand side by side.
func (f figures) row(notes ...string) *result.Table {
	table := &result.Table{Rows: [][]result.Value{nil}, Notes: notes}
	for _, one := range f {
		if one.label != "" {
			table.Columns, table.Rows[0] = append(table.Columns, result.Column{Name: one.label, Format: one.Format}), append(table.Rows[0], one.Value)
		}
	}
	return table
}
