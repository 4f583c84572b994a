package models

import (
	"context"
	"fmt"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const (
	penaltyManual = "Minimizes e'e / 2N + A * (R * sum of |b| + (1 - R) / 2 * sum of b^2), where A is alpha(), which Stata and glmnet call lambda, and R is the L1 ratio. " +
		"The terms are scaled to variance 1 for the fit, and shown in their own units; Y is not scaled, and the intercept is free. There are no standard errors."
	foldsManual = "Tries 100 penalties, and refits all the rows with the one whose error is least in the rows that were held out. Row i, from 0, is in fold i mod K; " +
		"if the rows are in an order that matters, give seed(). The last table has every penalty's error."
	maxFolds, usualFolds = 100, 10
)

var lassoCommand = command.Command{
	Name: "lasso", By: true, Tables: true,
	Summary: "Fit a linear model with a penalty that drops terms", Manual: "R is 1. " + penaltyManual,
	Examples: []string{"lasso linear income age hours i.region, alpha(1000)"},
	Declare:  penalisedModel{title: "Lasso", ratios: []float64{1}}.declare,
}

var ridgeCommand = command.Command{
	Name: "ridge", By: true, Tables: true,
	Summary: "Fit a linear model with a penalty that shrinks all terms", Manual: "R is 0. " + penaltyManual + " scikit-learn's alpha is N times A, on terms that are not scaled.",
	Examples: []string{"ridge linear income age hours, alpha(0.1)"},
	Declare:  penalisedModel{title: "Ridge regression", ratios: []float64{0}}.declare,
}

var elasticnetCommand = command.Command{
	Name: "elasticnet", By: true, Tables: true,
	Summary: "Fit a linear model with a mixture of the penalties of lasso and ridge", Manual: penaltyManual,
	Examples: []string{"elasticnet linear income age hours, alpha(0.2) l1_ratio(0.9)"},
	Declare:  penalisedModel{title: "Elastic net", ratios: []float64{0.5}, mixed: true}.declare,
}

var cvlassoCommand = command.Command{
	Name: "cvlasso", By: true, Tables: true,
	Summary: "Fit a lasso whose penalty is chosen by cross-validation", Manual: "The model is that of lasso. " + foldsManual,
	Examples: []string{"cvlasso linear income age hours, cv(5) into(fit stats grid)\nuse grid\nline mean_squared_error penalty, xscale(log)"},
	Declare:  penalisedModel{title: "Lasso", ratios: []float64{1}, validated: true}.declare,
}

var cvridgeCommand = command.Command{
	Name: "cvridge", By: true, Tables: true,
	Summary: "Fit a ridge regression whose penalty is chosen by cross-validation", Manual: "The model is that of ridge. " + foldsManual,
	Examples: []string{"cvridge linear income age hours, cv(5) seed(1)"},
	Declare:  penalisedModel{title: "Ridge regression", ratios: []float64{0}, validated: true}.declare,
}

var cvelasticnetCommand = command.Command{
	Name: "cvelasticnet", By: true, Tables: true,
	Summary: "Fit an elastic net whose penalty is chosen by cross-validation", Manual: "The model is that of elasticnet, for each L1 ratio. " + foldsManual,
	Examples: []string{"cvelasticnet linear income age hours, cv(5) l1_ratio(0.5 1)"},
	Declare:  penalisedModel{title: "Elastic net", ratios: []float64{0.5, 0.75, 1}, mixed: true, validated: true}.declare,
}

// penalisedModel declares the command of a stats.Penalised.
type penalisedModel struct {
	title  string
	ratios []float64
	// mixed says that the ratios are only the default, and validated that cross-validation chooses the penalty.
	mixed, validated bool
}

var ratioForm = numberIn("R", "a ratio from 0 to 1", func(r float64) bool { return r >= 0 && r <= 1 })

func declareLinear(g *syntax.Grammar) {
	syntax.Required(g, syntax.Choice("linear"), "the kind of model")
}

func declareSize(g *syntax.Grammar, help string) *syntax.Arg[float64] {
	g.Refuse("lambda", "the size of the penalty goes by another name here", "write alpha()")
	return syntax.Option(g, "alpha", positiveForm.As("A"), help)
}

func declareRaw(g *syntax.Grammar) *bool {
	return g.Flag("nostandardize|nostd", "penalise the coefficients in their own units, as scikit-learn does")
}

func (p penalisedModel) declare(g *syntax.Grammar) command.Run {
	declareLinear(g)
	typed := declareBareModel(g, "the outcome").needsTerms(g).withNoConstant(g)
	typed.weight = g.Weights()
	size, ratio, ratios := &syntax.Arg[float64]{}, &syntax.Arg[float64]{}, &syntax.Arg[[]float64]{}
	count, seed, cluster := &syntax.Arg[int64]{}, &syntax.Arg[int64]{}, &syntax.Arg[syntax.Text]{}
	if p.validated {
		count, seed = syntax.Option(g, "cv|folds", syntax.Whole(2, maxFolds), "the folds; 10 by default"), syntax.Option(g, "seed", seedForm, "shuffle the rows first")
		cluster = syntax.Option(g, "cluster|cl", syntax.Variable, "keep the rows of each of this variable's groups in one fold")
	} else {
		size = declareSize(g, "the size of the penalty; 1 by default")
		g.Refuse("cluster|cl", "a penalised fit has no standard errors", "dml estimates one effect with its standard error")
	}
	if p.mixed && p.validated {
		ratios = syntax.Option(g, "l1_ratio", numbersForm(ratioForm), "the ratios to try; 0.5 0.75 1 by default")
	} else if p.mixed {
		ratio = syntax.Option(g, "l1_ratio", ratioForm, "the lasso's share of the penalty; 0.5 by default")
	}
	raw := declareRaw(g)
	g.Refuse("robust|r|vce|level", "a penalised fit has no standard errors", "dml estimates one effect with its standard error")
	return func(ctx context.Context, c *command.Call) error {
		e, err := typed.begin(ctx, c)
		if err != nil {
			return err
		}
		estimator := stats.Penalised{Penalty: stats.Penalty{Size: size.Or(1), Ratio: ratio.Or(p.ratios[0])}, Ratios: ratios.Or(p.ratios), Raw: *raw}
		if p.validated {
			estimator.Folds = foldsOf(c, int(count.Or(usualFolds)), seed)
		}
		if cluster.Given {
			estimator.Folds.By = []stats.Grouping{e.grouping(e.column(cluster.Value), cluster.Span)}
		}
		return e.fitEach(ctx, func(e *estimation) error {
			estimator.Spec = e.specify(ctx)
			m, err := e.estimate(ctx, p.title, estimator)
			if err == nil {
				m.describePenalty(estimator)
				e.publish(m)
			}
			return err
		})
	}
}

// foldsOf shuffles, if there is a seed, by the stream that no bootstrap's replicate has.
func foldsOf(c *command.Call, count int, seed *syntax.Arg[int64]) stats.Folds {
	if !seed.Given {
		return stats.Folds{Count: count}
	}
	return stats.Folds{Count: count, Shuffle: streamsOf(randomKey(c, seed))(0)}
}

// penaltyNote states the convention, in which programs differ.
func penaltyNote(ratio float64, raw bool) string {
	penalty, terms := "Penalty × (L1 ratio × Σ|b| + (1 − L1 ratio)/2 × Σb²)", "scaled to variance 1; the table has their own units"
	switch ratio {
	case 1:
		penalty = "Penalty × Σ|b|"
	case 0:
		penalty = "Penalty/2 × Σb²"
	}
	if raw {
		terms = "in their own units"
	}
	return "Minimizes RSS/2N + " + penalty + ", with the terms " + terms + "."
}

func foldsNote(folds stats.Folds) string {
	dealt, order := "rows", "in their order"
	if folds.By != nil {
		dealt = "groups of " + folds.By[0].Name
	}
	if folds.Shuffle != nil {
		order = "after a shuffle"
	}
	return fmt.Sprintf("The %s were dealt into %d folds, %s.", dealt, folds.Count, order)
}

func (m *model) describePenalty(estimator stats.Penalised) {
	summary := m.Details.(stats.PenaltySummary)
	m.notes = append(m.notes, penaltyNote(summary.Ratio, estimator.Raw))
	m.counts.count("Terms kept", "k_nonzero_sel", summary.Kept)
	m.figures.real("Penalty", "alpha", summary.Size)
	m.figures.real("L1 ratio", "l1_ratio", summary.Ratio)
	m.figures.real("R-squared", "r2", summary.R2)
	if summary.Grid == nil {
		if summary.Kept == 0 {
			m.warnings = append(m.warnings, "The penalty is so large that it drops every term; give a smaller alpha(), or let cvlasso choose one.")
		}
		return
	}
	m.notes = append(m.notes, foldsNote(estimator.Folds))
	m.figures.real("CV mean squared error", "cv_mse", summary.Error)
	grid := &result.Table{Title: "Cross-validation", Columns: statisticColumns("L1 ratio", "Penalty", "Mean squared error")}
	for _, trial := range summary.Grid {
		grid.Rows = append(grid.Rows, []result.Value{trial.Ratio, trial.Size, trial.Error})
	}
	m.further = append(m.further, grid)
}
