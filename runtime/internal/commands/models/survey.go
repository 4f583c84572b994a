package models

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// refuseVarianceUnderSurvey covers every option by which an estimator is given weights or a kind of variance.
func refuseVarianceUnderSurvey(g *syntax.Grammar) {
	g.RefuseUnderSurvey("robust|r|cluster|cl|vce|reps|seed|small|wls|gls", "under svy, the design decides the weights, the standard errors and the tests",
		"leave this option out; svyset declares the units, which are the clusters")
}

// followSurvey takes the weights and the kind of variance from the declared design.
func (e *estimation) followSurvey(ctx context.Context) {
	design, err := DeclaredDesign(ctx, e.call)
	if e.fail(err); err == nil {
		e.follow(design)
	}
}

func (e *estimation) follow(d *Design) {
	counted := d.counted
	if d.stratum != nil {
		counted.Stratum = e.apart(d.stratum[0], d.levels)
	}
	if d.unit != nil {
		counted.Unit = e.apart(d.unit[0], plan.NewLevels(d.unit[0].Held()))
	}
	if d.Weight != nil {
		e.spec.Weight = e.weight(syntax.Text{Text: d.Weight[0].Name, Quoted: true}, stats.Sampling)
	}
	e.design, e.spec.Design, e.spec.Robust = d, &counted, true
}

// apart adds a variable whose codes are its own, even if the same column is also a factor.
func (s *selection) apart(column expr.Column, levels *plan.Levels) *stats.Grouping {
	s.variables = append(s.variables, &variable{Column: column.Ref().Column(column.Name), value: column.Ref(), levels: levels, lack: "missing"})
	return &stats.Grouping{Name: column.Name, Variable: len(s.variables) - 1}
}

// survey adds the design's counts, and the part of its population that a fit is about.
func (f *figures) survey(d *Design, fit *stats.Fit) {
	f.count("Strata", "N_strata", len(d.counted.Strata))
	f.count("Units", "N_psu", d.counted.Units())
	f.put("Population size", "N_pop", number(d.population), result.Count)
	label := ""
	if fit.Rows < d.rows && fit.Survey.Covered < d.population*(1-1e-12) {
		label = "Subpopulation size"
	}
	f.put(label, "N_subpop", number(fit.Survey.Covered), result.Count)
	f.count("Design df", "df_r", d.counted.DF())
}

// surveyStatistics has nothing that rests on the likelihood, which is not that of the sample.
func (m *model) surveyStatistics() (f figures) {
	f.count("Observations", "N", m.Rows)
	f = append(f, m.counts...)
	f.survey(m.design, m.Fit)
	if test := m.Overall; test.DF1 > 0 {
		f.real("F", "F", test.Statistic)
		f.count("Model df", "df_m", test.DF1)
		f.count("Denominator df", "df_d", max(int(test.DF2), 0))
		f.p("Prob > F", "p", test.P)
	}
	if m.Squares != nil {
		f.real("R-squared", "r2", m.Squares.R2)
	}
	return append(f, slices.DeleteFunc(slices.Clone(m.figures), func(one namedFigure) bool { return one.label != "" })...)
}
