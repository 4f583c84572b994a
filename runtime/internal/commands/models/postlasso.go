package models

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var postlassoCommand = command.Command{
	Name: "postlasso", By: true, Tables: true,
	Summary:  "Fit least squares to the terms that a lasso keeps",
	Manual:   "The penalty is that of lasso, and the fit that of regress. The standard errors ignore that the data chose the terms, even under a bootstrap, and so are too small; those of dml allow for it.",
	Examples: []string{"postlasso linear income age hours i.region, alpha(3000) robust"},
	Declare: func(g *syntax.Grammar) command.Run {
		declareLinear(g)
		typed := declareModel(g, "the outcome").needsTerms(g).withNoConstant(g)
		size, raw := declareSize(g, "the size of the penalty; 1 by default"), declareRaw(g)
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			return e.fitEach(ctx, func(e *estimation) error {
				lasso := stats.Penalised{Spec: e.specify(ctx), Penalty: stats.Penalty{Size: size.Or(1), Ratio: 1}, Raw: *raw}
				dropped, err := e.keepChosen(ctx, lasso)
				if err != nil {
					return err
				}
				m, err := e.estimate(ctx, "Post-lasso regression", stats.Linear{Spec: e.spec})
				if err != nil {
					return err
				}
				if m.notes = append(m.notes, "The lasso: "+penaltyNote(1, *raw), "The standard errors ignore the selection of the terms."); dropped != nil {
					m.notes = append(m.notes, "Dropped: "+wording.Listed(dropped)+".")
				}
				m.figures.real("Penalty", "alpha", lasso.Penalty.Size)
				e.publish(m)
				return nil
			})
		}
	},
}

// keepChosen takes from the model the terms that a lasso drops, and names them.
func (e *estimation) keepChosen(ctx context.Context, lasso stats.Penalised) (dropped []string, _ error) {
	if e.err != nil {
		return nil, e.err
	}
	fit, err := lasso.Fit(ctx, e.stream())
	if err != nil {
		return nil, e.explain(err)
	}
	e.spec.Terms = nil
	for j, term := range fit.Terms {
		if fit.Coefficients[j] != 0 && !term.IsIntercept() {
			e.spec.Terms = append(e.spec.Terms, term)
		} else if !term.IsIntercept() {
			dropped = append(dropped, term.Name)
		}
	}
	if e.spec.Terms == nil && e.spec.NoConstant {
		return nil, lang.Errorf(lang.ExecutionError, "the lasso drops every term, and there is no intercept").Hintf("give a smaller alpha()")
	}
	return dropped, nil
}
