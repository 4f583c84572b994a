package models

import (
	"context"
	"fmt"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

const exampleDynamic = exampleYears + "generate shock = skill + rnormal()\ngenerate sales = shock + coalesce(L.shock, 0) / 2 + coalesce(L2.shock, 0) / 4\n"

var xtabondCommand = command.Command{
	Name: "xtabond", Tables: true,
	Summary: "Fit a panel whose outcome follows its own lags, by Arellano and Bond's GMM",
	Manual: "Fits the differences from one period to the next, with the outcome's earlier levels as instruments; the terms are their own. There is never an intercept: for a trend, add the time as a term. " +
		"N counts the differences. Lags and instruments see the rows that if leaves out, too. predict gives differences. The rows are held in memory.\n\n" +
		"After twostep, robust is Windmeijer's correction, without which the standard errors are far too small. estat abond and estat overid test the assumptions.",
	Examples: []string{exampleDynamic + "xtabond sales skill, twostep robust\nestat abond\nestat overid"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := declareBareModel(g, "the outcome").forPanels()
		typed.variance, typed.level = declareVariance(g), declareLevel(g)
		lags := syntax.Option(g, "lags|la", syntax.Whole(1, 20), "how many lags of the outcome are terms; 1 by default")
		first := syntax.Option(g, "instlag", syntax.Whole(2, 1000), "the shortest lag that is an instrument; 2 by default")
		most := syntax.Option(g, "maxldep|maxld", syntax.Whole(1, 1000), "the most lags that are instruments in each period; all by default")
		twoStep := g.Flag("twostep|two", "weigh the instruments by the first step's residuals")
		g.Flag("noconstant|nocons|noconst", "changes nothing, since there is never an intercept")
		g.Refuse("pre|endogenous|endog|inst|diffvars", "the terms of xtabond are all strictly exogenous here", "for one that is not, use ivregress on differences, with its lags as instruments")
		g.Check(func() error {
			if clusters := typed.variance.clusters(); len(clusters) > 1 {
				return lang.Errorf(lang.SyntaxError, "xtabond clusters by one variable").At(clusters[1][0].Span)
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			dynamic := stats.Dynamic{
				Lags: int(lags.Or(1)), FirstLag: int(first.Or(2)), MostLevels: int(most.Value), TwoStep: *twoStep, By: e.spec.Clusters, Unit: e.unit(), Period: e.period(),
			}
			e.remedies = map[stats.Cause]string{stats.TooMuchWork: "take fewer lags as instruments, as with maxldep(3)"}
			used, rows := e.lookBack(&dynamic, typed.outcome.Value)
			if dynamic.Spec = e.specify(ctx); e.err != nil {
				return e.err
			}
			dynamic.Terms[0].Name = "L1." + e.spec.Outcome.Name
			m, err := e.estimate(ctx, "Arellano-Bond regression", dynamic)
			if err != nil {
				return err
			}
			e.fitted, e.left, m.rows, m.sums, m.twist = used, leftOut{}, rows, outcomeSums{}, differenced{}
			m.describeDynamic(dynamic)
			e.publish(m)
			return nil
		}
	},
}

// lookBack adds the outcome's lags to the predictors, and widens the sample to all rows that have the outcome, since any may be an instrument.
// It gives the condition, over the data, that a row's difference is fitted, and those rows.
func (e *estimation) lookBack(dynamic *stats.Dynamic, outcome syntax.Text) (*expr.Expr, plan.Relation) {
	var lags []product
	for lag := 1; lag <= dynamic.Lags && e.err == nil; lag++ {
		lags = append(lags, product{e.measured(syntax.Text{Text: fmt.Sprintf("L%d.%s", lag, outcome.Text), Span: outcome.Span}).Parts[0].Variable})
	}
	if slices.ContainsFunc(e.predictors, e.isOutcomesOwn) {
		e.fail(lang.Errorf(lang.ExecutionError, "a lag of %s cannot be among the terms, which are taken as exogenous", lang.QuoteName(outcome.Text)).At(outcome.Span).Hintf("lags() says how many are in the model"))
	}
	scope, err := e.call.Check.Scope()
	if e.fail(err); e.err != nil {
		return nil, e.rows
	}
	e.predictors = append(lags, e.predictors...)
	shifted := func(operator string, condition *expr.Expr) *expr.Expr {
		op, _ := expr.CutTimeOperator(operator, func(string) bool { return false })
		value, _ := op.Of(condition, scope.Panel)
		return value.IsTrue()
	}
	used := expr.All(e.condition, e.complete(), shifted("L.", e.complete())).IsTrue()
	var flags expr.Schema
	e.rows, flags = e.unchosen.Compute(plan.Unnamed(used, expr.Any(used, shifted("F.", used)))...)
	used = e.overData(used)
	for _, position := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(e.predictors...)))) {
		if v := e.variables[position]; position != dynamic.Unit.Variable && !e.clustersBy(position) {
			v.value, v.needed = v.value.Only(flags[1].Ref()), expr.Bool(false)
		}
	}
	dynamic.Used = e.made("being fitted", flags[0].Ref().Number().Stored())
	return used, e.rows.Where(flags[0].Ref())
}

// isOutcomesOwn reports whether a product has the outcome under a time operator.
func (e *estimation) isOutcomesOwn(p product) bool {
	outcome := e.variables[e.spec.Outcome.Parts[0].Variable].Column
	if o := e.operationOf(outcome.Field); o != nil {
		outcome = o.base
	}
	return slices.ContainsFunc(p, func(position int) bool {
		o := e.operationOf(e.variables[position].Field)
		return o != nil && o.base.Field == outcome.Field
	})
}

func (m *model) describeDynamic(dynamic stats.Dynamic) {
	summary := m.Details.(stats.DynamicSummary)
	m.counts.count("Groups", "N_g", summary.Units)
	m.counts.count("Instruments", "zrank", summary.Instruments)
	steps, last := "one step", "back"
	if dynamic.TwoStep {
		steps = "two steps"
	}
	if dynamic.MostLevels > 0 {
		last = fmt.Sprint("to ", dynamic.FirstLag+dynamic.MostLevels-1)
	}
	m.notes = append(m.notes, fmt.Sprintf("Fitted to the differences, in %s, with %s from lag %d %s as instruments.", steps, m.outcome().Name, dynamic.FirstLag, last))
	if dynamic.TwoStep && m.isConventional() {
		m.warnings = append(m.warnings, "These two-step standard errors are known to be too small; add the option robust.")
	}
	if summary.Singular {
		m.warnings = append(m.warnings, "The groups are too few to weigh so many instruments, so the second step and its test are unreliable; take fewer, as with maxldep(2).")
	}
}

// differenced is the twist of a model that predicts the change from the period before.
type differenced struct{}

func (differenced) altersIndex() bool { return true }

func (d differenced) mean(_ context.Context, p *prediction, xb *expr.Expr) *expr.Expr {
	return d.outcome(p, xb)
}

func (differenced) outcome(p *prediction, y *expr.Expr) *expr.Expr {
	difference, _ := expr.CutTimeOperator("D.", func(string) bool { return false })
	if change, refusal := difference.Of(y, p.panel()); refusal == nil {
		return p.computed(change)
	}
	return y
}

func (differenced) refuseMargins(q *marginsQuery) error {
	if q.linear = true; q.changes[0] != "" {
		return nil
	}
	return lang.Errorf(lang.ExecutionError, "xtabond fits differences, so it has effects but no means").Hintf("write margins, dydx(*)")
}
