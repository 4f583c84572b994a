package models

import (
	"context"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

const (
	asForRegress = " Terms, weights, missing values and e() are as for regress; tests are z and chi-squared."
	separation   = " If some term predicts the outcome perfectly there is no estimate, and the error names that term."
)

// likelihoodModel declares the command of a stats.Family.
type likelihoodModel struct {
	title, outcome string
	family         stats.Family
	// ofLevels takes the family's place for a categorical outcome, whose levels it is given.
	ofLevels func(outcome *variable) (stats.Family, error)
	ratios   ratios
	// ranked says that the levels' order counts. Their cuts then take the intercept's place.
	ranked bool
	// ofRates admits exposure().
	ofRates bool
	// describe, when set, adds the family's own figures and notes.
	describe func(*model)
}

// ratios is the option, if the model has one, that shows exponentiated coefficients under a heading.
type ratios struct{ option, heading string }

func (l likelihoodModel) declare(g *syntax.Grammar) command.Run {
	typed, asRatios := l.declareSyntax(g)
	return func(ctx context.Context, c *command.Call) error { return l.run(ctx, c, typed, *asRatios) }
}

// declareSyntax and run are for a command with options of its own, which decide the family.
func (l likelihoodModel) declareSyntax(g *syntax.Grammar) (typed *modelSyntax, asRatios *bool) {
	typed, asRatios = declareModel(g, l.outcome), new(bool)
	if l.ofLevels != nil {
		typed.readOutcome = func(e *estimation) stats.Term { return e.categories(typed.outcome.Value, l.ranked) }
	}
	if !l.ranked {
		typed.withNoConstant(g)
	}
	// Unranked levels have an equation each, and an offset would belong to none.
	if l.ofLevels == nil || l.ranked {
		typed.withOffset(g, l.ofRates)
	}
	if l.ratios.option != "" {
		asRatios = g.Flag(l.ratios.option, "show each coefficient's exponential, the "+strings.ToLower(l.ratios.heading))
	}
	return typed, asRatios
}

func (l likelihoodModel) run(ctx context.Context, c *command.Call, typed *modelSyntax, asRatios bool) error {
	e, err := typed.begin(ctx, c)
	if err != nil {
		return err
	}
	return e.fitEach(ctx, func(e *estimation) error {
		estimator := stats.Likelihood{Spec: e.specify(ctx), Family: l.family}
		if l.ofLevels != nil {
			estimator.Family = e.familyOfLevels(l)
		}
		m, err := e.estimate(ctx, l.title, estimator)
		if err != nil {
			return err
		}
		if asRatios {
			m.ratio = l.ratios.heading
		}
		if l.describe != nil {
			l.describe(m)
		}
		e.publish(m)
		return nil
	})
}
