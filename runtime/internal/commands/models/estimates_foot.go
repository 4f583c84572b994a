package models

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// footSyntax says which rows stand beneath the coefficients.
type footSyntax struct {
	chosen, added *syntax.Arg[[]termLabel]
	own           *[][]syntax.Text
}

func declareFoot(g *syntax.Grammar) footSyntax {
	s := footSyntax{
		chosen: syntax.Option(g, "stats", statisticsForm, "the statistics in the foot, or none; each may have its own label"),
		added:  syntax.Option(g, "scalars", statisticsForm, "statistics to add to the usual ones"),
		own:    syntax.RepeatedOption(g, "row|addrow", textsForm, "a row of your own in the foot: its label, and then a cell for each model"),
	}
	g.Refuse("r2|ar2|pr2|aic|bic|noobs", "the foot's statistics are chosen in stats()", "write stats(N r2 ar2 pr2 aic bic), with those that you want")
	return s
}

// statisticsForm also reads esttab's `N r2, labels("Rows" "Fit")`.
var statisticsForm = syntax.Form[[]termLabel]{Usage: `NAME ["TEXT"] …`, Parse: func(p *syntax.Parser) (all []termLabel) {
	if p.Accept("none") {
		return nil
	}
	for all == nil || !p.AtBoundary() {
		one := termLabel{name: p.Name("a statistic")}
		if p.Accept("=") || seesQuotes(p) {
			one.label = p.Word("its label").Text
		}
		all = append(all, one)
	}
	if p.Accept(",") {
		p.Expect("labels")
		p.Expect("(")
		for i := 0; i < len(all) && seesQuotes(p); i++ {
			all[i].label = p.Word("a label").Text
		}
		p.Expect(")")
	}
	return all
}}

var statisticAliases = map[string]string{"n": "N", "ar2": "r2_a", "pr2": "r2_p", "r2_within": "r2_w", "clusters": "N_clust", "estimator": "cmd"}

// footFigures gives by their names a model's statistics, and some that are not in e().
func (n naming) footFigures(m *model) map[string]namedFigure {
	f := m.statistics()
	f.real("Mean of outcome", "ymean", m.outcomeMean())
	f.put("Estimator", "cmd", n.method(m), result.Data)
	if !math.IsNaN(m.LogLikelihood) {
		f.real("Log likelihood", "ll", m.LogLikelihood)
		// The scale of sampling weights would decide these.
		if w := m.spec.Weight; w == nil || w.Kind != stats.Sampling {
			aic, bic := m.InformationCriteria()
			f.real("AIC", "aic", aic)
			f.real("BIC", "bic", bic)
		}
	}
	byName := map[string]namedFigure{}
	for _, one := range f {
		if one.Value != nil {
			byName[one.name] = one
		}
	}
	return byName
}

var methodNames = map[string]string{
	"regress": "OLS", "did": "OLS", "ivregress": "2SLS", "xtreg, fe": "Fixed effects", "xtreg, re": "Random effects", "logit": "Logit", "probit": "Probit",
	"ologit": "Ordered logit", "oprobit": "Ordered probit", "mlogit": "Multinomial logit", "poisson": "Poisson", "nbreg": "Negative binomial",
	"glm": "GLM", "stcox": "Cox", "mixed": "Mixed", "ivregress gmm": "GMM", "cfregress": "Control function", "qreg": "Quantile", "tobit": "Tobit",
	"heckman": "Heckman", "zip": "Zero-inflated Poisson", "zinb": "Zero-inflated negative binomial", "streg": "Parametric survival", "nl": "Nonlinear",
	"xtlogit": "Conditional logit", "xtabond": "Arellano-Bond", "drdid": "Difference in differences", "lasso": "Lasso", "cvlasso": "Lasso", "ridge": "Ridge",
	"cvridge": "Ridge", "elasticnet": "Elastic net", "cvelasticnet": "Elastic net", "postlasso": "Post-lasso", "dml": "Double machine learning",
	"bayes": "Bayesian", "bayes linear": "Bayesian ridge", "spregress": "Spatial",
}

// method names the estimator in a few letters.
func (n naming) method(m *model) string {
	method := m.command
	if _, isGMM := m.estimator.(stats.TwoStepGMM); isGMM {
		method += " gmm"
	} else if m.Panel != nil && m.Panel.Random {
		method += ", re"
	} else if m.Panel != nil {
		method += ", fe"
	}
	if !n.labelled {
		return method
	}
	return cmp.Or(methodNames[method], method)
}

func (all comparison) footRow(label string, cell func(*model) result.Value) []result.Value {
	row := []result.Value{label}
	for _, entry := range all.models {
		row = append(row, cell(entry.fitted))
	}
	return row
}

// rows gives those of the sets, then the user's own, and then the statistics.
func (s footSyntax) rows(all comparison, ofSets [][]result.Value) (rows [][]result.Value, err error) {
	known := map[*model]map[string]namedFigure{}
	for _, entry := range all.models {
		known[entry.fitted] = all.naming.footFigures(entry.fitted)
	}
	addUsual := func(names ...string) {
		for _, name := range names {
			isAdded := slices.ContainsFunc(s.added.Value, func(one termLabel) bool { return one.name.Text == name })
			if row := all.statisticRow(known, name, ""); row != nil && !s.chosen.Given && !isAdded {
				rows = append(rows, row)
			}
		}
	}
	if slices.ContainsFunc(all.models, func(entry named) bool { return entry.fitted.command != "regress" }) {
		addUsual("cmd")
	}
	rows = append(rows, ofSets...)
	for _, texts := range *s.own {
		if err := oneForEachModel(texts[1:], "cell", all, texts[0].Span); err != nil {
			return nil, err
		}
		rows = append(rows, ownRow(texts))
	}
	addUsual("N", "r2", "r2_w", "r2_p")
	for _, one := range slices.Concat(s.chosen.Value, s.added.Value) {
		row := all.statisticRow(known, cmp.Or(statisticAliases[one.name.Text], one.name.Text), one.label)
		if row == nil {
			names := map[string]namedFigure{}
			for _, own := range known {
				maps.Copy(names, own)
			}
			return nil, lang.Errorf(lang.ExecutionError, "no model here has the statistic %s", one.name.Text).At(one.name.Span).
				Hintf("they have %s", strings.Join(slices.Sorted(maps.Keys(names)), ", "))
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// statisticRow gives nil if no model has the statistic.
func (all comparison) statisticRow(known map[*model]map[string]namedFigure, name, label string) []result.Value {
	var labels []string
	row := all.footRow("", func(m *model) result.Value {
		one, has := known[m][name]
		if has {
			labels = appendNew(labels, cmp.Or(one.label, name))
		}
		value, isReal := one.Value.(float64)
		switch count, isCount := one.Value.(int64); {
		case isCount:
			return result.Tally(count)
		case isReal && one.Format == result.PValue:
			return one.Formatted
		case isReal && strings.HasPrefix(name, "r2"):
			return result.FitStatistic(value)
		}
		return one.Value
	})
	if labels == nil {
		return nil
	}
	row[0] = cmp.Or(label, strings.Join(labels, " or "))
	// Likelihoods are read by their differences, which are small whatever their size.
	if name == "ll" || name == "aic" || name == "bic" {
		return roundedTo(row, 1)
	}
	return roundedAlike(row)
}

// roundedAlike gives the plain numbers of a row the decimal place that suits them.
func roundedAlike(row []result.Value) []result.Value {
	var scales []result.Estimate
	for _, cell := range row {
		if value, isReal := cell.(float64); isReal {
			scales = append(scales, result.Estimate{Value: value})
		}
	}
	if decimals, fits := datum.RowDecimals(scales); fits {
		return roundedTo(row, decimals)
	}
	for i, cell := range row {
		if value, isReal := cell.(float64); isReal {
			row[i] = result.Estimate{Value: value}
		}
	}
	return row
}

func roundedTo(row []result.Value, decimals int) []result.Value {
	for i, cell := range row {
		if _, isReal := cell.(float64); isReal {
			row[i] = datum.Rounded{Cell: cell, Decimals: decimals}
		}
	}
	return row
}

// ownRow keeps the cells as they were typed, unless a number outside quotes has more decimals than anyone types, as a macro's has.
func ownRow(texts []syntax.Text) (row []result.Value) {
	const mostTyped = 4
	numbers, computed := make([]result.Value, len(texts)), false
	for i, text := range texts {
		row, numbers[i] = append(row, text.Text), text.Text
		if value, err := strconv.ParseFloat(text.Text, 64); i > 0 && err == nil && !text.Quoted && number(value) != nil {
			_, fraction, _ := strings.Cut(text.Text, ".")
			numbers[i], computed = value, computed || len(fraction) > mostTyped
		}
	}
	if computed {
		return roundedAlike(numbers)
	}
	return row
}
