package models

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

const examplePlaces = exampleRows + "generate east = runiform()\ngenerate north = runiform()\ngenerate price = skill + 3 * east * north + rnormal()\n"

var spregressCommand = command.Command{
	Name: "spregress", Tables: true,
	Summary: "Fit a linear model in which neighbouring places affect one another",
	Manual: "Y = rho * WY + xb + u, and u = lambda * Wu + e, where W averages over a place's neighbours. lag has only rho, error only lambda, and sarar both. " + neighboursManual + "\n\n" +
		"Fits by maximum likelihood, or with robust by generalized spatial two-stage least squares. With rho, a change in x spills over, and its total effect is _b[x] / (1 - _b[rho]). " +
		"predict then gives the mean with those spillovers, and xb leaves them out. The rows are held in memory.",
	Examples: []string{examplePlaces + "spregress price skill, coord(north east)\npredict fitted, spatial_lag\nnlcom _b[skill] / (1 - _b[rho])", examplePlaces + "spregress price skill, coord(north east) knn(8) model(error) robust"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := declareBareModel(g, "the outcome").withNoConstant(g)
		places, kind := declarePlaces(g), syntax.Option(g, "model", syntax.Choice("lag", "error", "sarar"), "which of rho and lambda the model has; lag by default")
		robust := g.Flag("robust|r", "the method of moments, which allows for unequal variances and needs no determinant")
		typed.level = declareLevel(g)
		g.Refuse("cluster|cl|vce", "places depend on their neighbours, so they can be neither clustered nor resampled", "robust allows for unequal variances")
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			rule, err := places.read(ctx, c)
			if err != nil {
				return err
			}
			positions := rule.add(e.selection)
			e.spec.Robust = *robust
			spatial := stats.Spatial{Spec: e.specify(ctx), Lag: kind.Value != "error", Error: kind.Or("lag") != "lag"}
			var notes []string
			if spatial.W, notes, err = rule.neighbours(ctx, e.selection, positions, len(spatial.Terms)); err != nil {
				return err
			}
			e.remedies = map[stats.Cause]string{
				stats.TooMuchWork:   "take fewer neighbours, or add the option robust",
				stats.NoConvergence: "a trend across the map looks like this, so try the coordinates as terms; or try another model()",
			}
			m, err := e.estimate(ctx, spatialTitles[kind.Or("lag")], spatial)
			if err != nil {
				return err
			}
			if m.notes = append(m.notes, notes...); spatial.Lag {
				m.twist = spilling{rule}
			}
			m.describeSpace(spatial)
			e.publish(m)
			return nil
		}
	},
}

var spatialTitles = map[string]string{"lag": "Spatial lag model", "error": "Spatial error model", "sarar": "Spatial lag and error model"}

func (m *model) describeSpace(spatial stats.Spatial) {
	if test, byLikelihood := m.Details.(stats.Test); byLikelihood {
		m.figures.real("LR test against regress", "chi2_c", test.Statistic)
		m.figures.p("Prob, against regress", "p_c", test.P)
	} else {
		m.notes = append(m.notes, "Fitted by generalized spatial two-stage least squares.")
	}
	if spatial.Lag && math.Abs(m.rho()) >= 1 {
		m.warnings = append(m.warnings, "rho is not between -1 and 1, so the places' effects on one another may not die out. The model fits poorly.")
	}
	// A stored model keeps no rows, and so not their neighbours either.
	spatial.W = nil
	m.estimator = spatial
}

// rho is the first ancillary parameter of a spatial model that has one.
func (m *model) rho() float64 { return m.Coefficients[m.ancillary()[0]] }

// spilling is the twist of a model in which each place's outcome bears on its neighbours'.
type spilling struct{ *placing }

func (spilling) altersIndex() bool { return false }

// mean is (I − ρW)⁻¹xb over the rows of the fit or, in other data, over all that have a place and the terms.
func (s spilling) mean(ctx context.Context, p *prediction, xb *expr.Expr) *expr.Expr {
	number := p.numbered()
	all := &selection{sample: sample{rows: p.relation}, call: p.call, unchosen: p.relation}
	if slices.Contains(p.relation.Carried.Fields(), p.mark.Field) {
		all.rows = all.rows.Where(p.mark.Ref().IsTrue())
	}
	all.made("the row's number", number.CastTo(expr.Double))
	all.made("the linear prediction", xb)
	// Where the names stood in the model's command means nothing in this one.
	rule := *s.placing
	rule.variables = nil
	for _, name := range s.variables {
		rule.variables = append(rule.variables, syntax.Text{Text: name.Text, Quoted: true})
	}
	w, _, err := rule.neighbours(ctx, all, rule.add(all), 0)
	var rows []int64
	var means []float64
	if err == nil {
		err = all.stream()(ctx, func(chunk [][]float64) error {
			for _, row := range chunk[0] {
				rows = append(rows, int64(row))
			}
			means = append(means, chunk[1]...)
			return nil
		})
	}
	if err == nil {
		means, err = w.Spread(ctx, p.rho(), means)
	}
	if problem, found := errors.AsType[*stats.Problem](err); found {
		err = errorOf(problem).Hintf("the option xb gives the linear prediction")
	}
	if p.err = err; err != nil {
		return xb
	}
	return p.attach(number, rows, means)
}

func (spilling) outcome(_ *prediction, y *expr.Expr) *expr.Expr { return y }

func (spilling) refuseMargins(q *marginsQuery) error {
	if q.linear {
		return nil
	}
	return lang.Errorf(lang.ExecutionError, "a change in one place spills over to the others, which margins does not follow").
		Hintf("nlcom _b[x] / (1 - _b[rho]) gives the total effect of x; predict(xb) leaves the spillovers out")
}
