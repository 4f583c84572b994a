package models

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// namedFigure is one statistic: its label in tables, and its name in e() or r().
type namedFigure struct {
	label, name string
	result.Formatted
}

type figures []namedFigure

func (f *figures) put(label, name string, value result.Value, format result.Format) {
	*f = append(*f, namedFigure{label, name, result.Formatted{Value: value, Format: format}})
}

func (f *figures) count(label, name string, value int) {
	f.put(label, name, int64(value), result.Count)
}
func (f *figures) real(label, name string, value float64) {
	f.put(label, name, number(value), result.Statistic)
}
func (f *figures) p(label, name string, value float64) {
	f.put(label, name, number(value), result.PValue)
}

// test adds an F or a chi-squared test. The kind, such as "Wald ", goes before chi2.
func (f *figures) test(kind, dfLabel, dfName string, t stats.Test) {
	if t.IsF() {
		f.real("F", "F", t.Statistic)
		f.count(dfLabel, dfName, t.DF1)
		f.count("Residual df", "df_r", int(t.DF2))
		f.p("Prob > F", "p", t.P)
		return
	}
	f.real(kind+"chi2", "chi2", t.Statistic)
	f.count(dfLabel, dfName, t.DF1)
	f.p("Prob > chi2", "p", t.P)
}

func (f figures) table(title string, notes ...string) *result.Table {
	table := &result.Table{Title: title, Columns: append([]result.Column{{Name: "Statistic", Key: true}}, statisticColumns("Value")...), Notes: notes}
	for _, one := range f {
		if one.label != "" {
			table.Rows = append(table.Rows, []result.Value{one.label, one.Formatted})
		}
	}
	return table
}

func (f figures) saveIn(saved map[string]result.Value) map[string]result.Value {
	for _, one := range f {
		saved[one.name] = one.Value
	}
	return saved
}

// show shows the figures, and saves them in r().
func (f figures) show(c *command.Call, title string, notes ...string) {
	c.Out.Show(f.table(title, notes...))
	state.Saved.Set(c.State, "r", f.saveIn(map[string]result.Value{}))
}
