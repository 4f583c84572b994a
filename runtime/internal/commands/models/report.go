package models

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// fewClusters is the number below which clustered standard errors are known to run too small
// (Cameron and Miller 2015, VI).
const fewClusters = 20

// number gives a statistic as a cell, which is missing if the statistic does not exist.
func number(value float64) result.Value {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return nil
	}
	return value
}

// letter names the statistic of a test with those degrees of freedom.
func letter(df float64) string {
	if math.IsInf(df, 1) {
		return "z"
	}
	return "t"
}

func statisticColumns(names ...string) []result.Column {
	columns := make([]result.Column, len(names))
	for i, name := range names {
		columns[i] = result.Column{Name: name, Format: result.Statistic}
	}
	return columns
}

func intervalColumns() []result.Column {
	columns := statisticColumns("Lower", "Upper")
	for i := range columns {
		columns[i].Groups = []string{"95% interval"}
	}
	return columns
}

// termTable starts a table that has a row for each term.
func termTable(title string, columns ...result.Column) *result.Table {
	return &result.Table{Title: title, Columns: append([]result.Column{{Name: "Term", Key: true}}, columns...)}
}

// estimateTable starts a table whose rows estimateRow makes.
func estimateTable(title, heading string, df float64) *result.Table {
	columns := append(statisticColumns(heading, "Std Err", letter(df)), result.Column{Name: "P>|" + letter(df) + "|", Format: result.PValue})
	return termTable(title, append(columns, intervalColumns()...)...)
}

func numberRow(name string, values ...float64) []result.Value {
	row := []result.Value{name}
	for _, value := range values {
		row = append(row, number(value))
	}
	return row
}

func estimateRow(name string, e stats.Estimate) []result.Value {
	return numberRow(name, e.Value, e.StdErr, e.Statistic, e.P, e.Lower, e.Upper)
}

// noEstimate is what an omitted term has.
func noEstimate() stats.Estimate {
	nan := math.NaN()
	return stats.Estimate{Value: nan, StdErr: nan, Statistic: nan, P: nan, Lower: nan, Upper: nan}
}

func (e *estimation) coefficientTable(m *model) *result.Table {
	table := estimateTable(m.title, cmp.Or(m.ratio, "Coefficient"), m.DF)
	var omitted []string
	for _, j := range m.shown() {
		estimate := m.reported(j)
		if m.Omitted[j] {
			estimate, omitted = noEstimate(), append(omitted, m.Terms[j].Name)
		}
		table.Rows = append(table.Rows, estimateRow(m.Terms[j].Name, estimate))
	}
	if m.Likelihood != nil && m.Likelihood.Alpha != nil {
		table.Rows = append(table.Rows, estimateRow("alpha", *m.Likelihood.Alpha))
	}
	note := func(format string, names []string) {
		if names != nil {
			table.Notes = append(table.Notes, fmt.Sprintf(format, wording.Listed(names)))
		}
	}
	note("Collinear, and so omitted: %s.", omitted)
	note("Base: %s.", e.bases)
	if m.omitsLevel() {
		table.Notes = append(table.Notes, "An omitted level that has rows serves as a base too.")
	}
	note("Fixed effects: %s.", m.absorbedLevels())
	if iv, instrumented := m.estimator.(stats.TwoStage); instrumented {
		note("Endogenous: %s.", namesOf(iv.Endogenous))
		note("Instruments: %s.", namesOf(iv.Instruments))
	}
	if weight := m.weight(); weight != nil {
		note("Weighted by %s.", []string{weight.Name})
	}
	switch {
	case e.byPanel:
		note("Standard errors are clustered by %s, the panel's id.", []string{m.spec.Cluster.Name})
	case m.spec.Cluster != nil:
		note("Standard errors are clustered by %s.", []string{m.spec.Cluster.Name})
	case m.spec.Robust:
		table.Notes = append(table.Notes, "Standard errors are robust.")
	}
	table.Notes = append(table.Notes, e.leftOutNotes()...)
	return table
}

func (m *model) omitsLevel() bool {
	for j, term := range m.Terms {
		if m.Omitted[j] && slices.ContainsFunc(term.Parts, func(part stats.Part) bool { return part.Indicator }) {
			return true
		}
	}
	return false
}

func namesOf(terms []stats.Term) (names []string) {
	for _, term := range terms {
		names = append(names, term.Name)
	}
	return names
}

func (m *model) weight() *stats.Term {
	linear, _ := m.estimator.(stats.Linear)
	return linear.Weight
}

func (m *model) absorbedLevels() []string {
	names := m.absorbed()
	for i := range names {
		names[i] += " (" + wording.Plural(m.Absorbed.Ways[i].Levels, "level") + ")"
	}
	return names
}

// caution points out what a reader of the table could miss.
func (e *estimation) caution(m *model) {
	c := e.call
	if e.assumed != nil {
		c.Out.Asidef("In interactions, taken as quantities: %s. For categories write i.%s.", wording.Listed(e.assumed), e.assumed[0])
	}
	if m.Clusters > 0 && m.Clusters < fewClusters {
		c.Out.Asidef("With only %d clusters, the standard errors may be too small.", m.Clusters)
	}
	for i := 0; m.Absorbed != nil && i < len(m.Absorbed.Ways); i++ {
		if way := m.Absorbed.Ways[i]; way.Singletons > 0 {
			c.Out.Asidef("%s has %s of one row. Such a row stays in N, but says nothing about the coefficients.", way.Name, wording.Plural(way.Singletons, "group"))
		}
	}
	if m.Absorbed != nil && m.Absorbed.UpperBound {
		c.Out.Asidef("Some of the fixed effects may be redundant, which would make the standard errors slightly too large.")
	}
	if m.Squares != nil && m.Squares.Exact {
		c.Out.Warnf("The terms fit %s exactly, so there is nothing to test.", m.outcome().Name)
	}
	if l := m.Likelihood; l != nil && l.Fractional && !m.spec.Robust && m.spec.Cluster == nil {
		c.Out.Warnf("%s is not always a whole number, so these standard errors do not hold; add the option robust.", m.outcome().Name)
	}
	if l := m.Likelihood; l != nil && l.Alpha != nil && l.Alpha.Value == 0 {
		c.Out.Warnf("%s is not overdispersed, so alpha is 0 and this is the Poisson fit.", m.outcome().Name)
	}
}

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

// statistics describes a fit. A figure without a label is saved but not shown.
func (m *model) statistics() (f figures) {
	f.count("Observations", "N", m.Rows)
	if m.Panel != nil {
		f.count("Groups", "N_g", m.Panel.Units)
	}
	if m.Clusters > 0 {
		f.count("Clusters", "N_clust", m.Clusters)
	}
	switch {
	case m.Likelihood != nil:
		kind := "Wald "
		if m.Likelihood.Ratio {
			kind = "LR "
		}
		f.test(kind, "Model df", "df_m", m.Overall)
		f.likelihood(m.LogLikelihood, m.Likelihood)
	case m.Panel != nil:
		f.test("Wald ", "Model df", "df_m", m.Overall)
		f.panel(m.Panel)
	default:
		f.test("Wald ", "Model df", "df_m", m.Overall)
		f.real("R-squared", "r2", m.Squares.R2)
		f.real("Adjusted R-squared", "r2_a", m.Squares.AdjustedR2)
		if m.Absorbed != nil {
			f.real("Within R-squared", "r2_w", m.Absorbed.WithinR2)
		}
		f.real("Root MSE", "rmse", m.Squares.RootMSE)
	}
	if m.Likelihood == nil && !math.IsNaN(m.LogLikelihood) {
		f.real("", "ll", m.LogLikelihood)
	}
	return f
}

func (f *figures) likelihood(logLikelihood float64, l *stats.LikelihoodSummary) {
	f.real("Log likelihood", "ll", logLikelihood)
	if !math.IsNaN(l.Null) {
		f.real("", "ll_0", l.Null)
		f.real("Pseudo R-squared", "r2_p", l.PseudoR2)
	}
	if l.Alpha != nil {
		f.real("", "alpha", l.Alpha.Value)
	}
	if test := l.NoDispersion; test != nil {
		f.real("LR test of alpha=0", "chi2_c", test.Statistic)
		f.p("Prob, alpha=0", "p_c", test.P)
	}
}

func (f *figures) panel(p *stats.PanelSummary) {
	f.real("Within R-squared", "r2_w", p.WithinR2)
	f.real("Between R-squared", "r2_b", p.BetweenR2)
	f.real("Overall R-squared", "r2_o", p.OverallR2)
	f.real("sigma_u", "sigma_u", p.SigmaU)
	f.real("sigma_e", "sigma_e", p.SigmaE)
	f.real("rho", "rho", p.Rho)
	if test := p.NoEffects; test != nil {
		f.real("F test that all u=0", "F_f", test.Statistic)
		f.p("Prob, all u=0", "p_f", test.P)
	}
}

// caption names a term for readers, with its variables' labels.
func (m *model) caption(term stats.Term) string {
	if len(term.Parts) == 0 {
		return term.Name
	}
	captions := make([]string, len(term.Parts))
	for i, part := range term.Parts {
		captions[i] = m.term(part).Name
		if v := m.variables[part.Variable]; v.Label != "" && part.Indicator {
			captions[i] = v.Label + ": " + v.names[part.Level]
		} else if v.Label != "" {
			captions[i] = v.Label
		}
	}
	return strings.Join(captions, " × ")
}
