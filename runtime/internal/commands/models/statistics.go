package models

import (
	"math"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
)

// statistics describes a fit. A figure without a label is saved but not shown.
func (m *model) statistics() (f figures) {
	if m.design != nil {
		return m.surveyStatistics()
	}
	f.count("Observations", "N", m.Rows)
	if m.Panel != nil {
		f.count("Groups", "N_g", m.Panel.Units)
	}
	f = append(f, m.counts...)
	if m.Clusters > 0 {
		f.count("Clusters", "N_clust", m.Clusters)
	}
	f.replicates(m.Replicates)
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
	case m.Squares != nil:
		// A model whose parameters are no slopes has no overall test.
		if m.Predictor == nil {
			f.test("Wald ", "Model df", "df_m", m.Overall)
		}
		f.real("R-squared", "r2", m.Squares.R2)
		f.real("Adjusted R-squared", "r2_a", m.Squares.AdjustedR2)
		if m.Absorbed != nil {
			f.real("Within R-squared", "r2_w", m.Absorbed.WithinR2)
		}
		f.real("Root MSE", "rmse", m.Squares.RootMSE)
	case m.Overall.DF1 > 0:
		f.test("Wald ", "Model df", "df_m", m.Overall)
	}
	if m.Likelihood == nil && !math.IsNaN(m.LogLikelihood) {
		f.real("", "ll", m.LogLikelihood)
	}
	return append(f, m.figures...)
}

func (f *figures) likelihood(logLikelihood float64, l *stats.LikelihoodSummary) {
	f.real("Log likelihood", "ll", logLikelihood)
	if !math.IsNaN(l.Null) {
		f.real("", "ll_0", l.Null)
	}
	if !math.IsNaN(l.PseudoR2) {
		f.real("Pseudo R-squared", "r2_p", l.PseudoR2)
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
