package models

import (
	"context"
	"fmt"
	"math"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var poissonModel = likelihoodModel{title: "Poisson regression", outcome: countOutcome, family: stats.Poisson{}, ratios: rateRatios, ofRates: true}

var poissonCommand = command.Command{
	Name: "poisson", By: true, Survey: true, Tables: true,
	Summary: "Fit a Poisson model of a count",
	Manual: "Fits by maximum likelihood. With robust, the outcome may be any number that is not negative." + asForRegress + `

absorb() gives the slopes, the standard errors and the likelihood of the model with indicators, for any number of levels. Groups whose outcome is always 0 say nothing about the slopes, and are left out of N and e(sample); so are other rows of 0 that the effects of two variables fit exactly. The rows are held in memory.`,
	Examples: []string{"poisson age hours urban, irr robust", "poisson age hours, absorb(region) robust"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed, asRatios := poissonModel.declareSyntax(g)
		absorb := typed.declareAbsorb(g)
		return func(ctx context.Context, c *command.Call) error {
			if !absorb.Given {
				return poissonModel.run(ctx, c, typed, *asRatios)
			}
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			ways := e.absorb(absorb)
			return e.fitEach(ctx, func(e *estimation) error {
				m, err := e.estimate(ctx, poissonModel.title, stats.AbsorbedPoisson{Spec: e.specify(ctx), Absorb: ways})
				if err != nil {
					return err
				}
				if *asRatios {
					m.ratio = rateRatios.heading
				}
				m.leaveOutZeros()
				e.publish(m)
				return nil
			})
		}
	},
}

// leaveOutZeros takes the rows that the effects alone fit out of the model's own sample, and says so.
func (m *model) leaveOutZeros() {
	zeros, outcome := m.Absorbed.Zeros, m.outcome().Name
	if zeros == nil {
		return
	}
	m.narrowRows()
	var groups []string
	for way, count := range zeros.Groups {
		if count > 0 {
			groups = append(groups, wording.Plural(count, "group")+" of "+m.Absorbed.Ways[way].Name)
		}
	}
	if groups != nil {
		m.notes = append(m.notes, fmt.Sprintf("Left out %s where %s is always 0: %s.", wording.Plural(zeros.InGroups, "row"), outcome, wording.Listed(groups)))
	}
	if zeros.Between > 0 {
		m.notes = append(m.notes, fmt.Sprintf("Left out %s where the fixed effects together predict %s = 0 perfectly.", wording.Plural(zeros.Between, "row"), outcome))
	}
}

// besideZeros is true in the rows that are of no kind that was left out for its zeros.
func (f levelFinder) besideZeros(absorbed *stats.Absorbed) *expr.Expr {
	var conditions []*expr.Expr
	for i, way := range absorbed.Ways {
		if absorbed.Zeros.Groups[i] == 0 {
			continue
		}
		used := make([]int64, len(way.Effects))
		for code, effect := range way.Effects {
			if !math.IsNaN(effect) {
				used[code] = 1
			}
		}
		conditions = append(conditions, expr.Relate(expr.Equal, f.find(way.Variable, expr.BigInt, plan.Vector{Ints: used}), expr.Constant(expr.BigInt, int64(1))))
	}
	for _, p := range absorbed.Zeros.Partitions {
		block := func(side int) *expr.Expr {
			return f.find(p.Ways[side].Variable, expr.BigInt, plan.Vector{Ints: p.Blocks[side]})
		}
		conditions = append(conditions, expr.Relate(expr.Equal, block(0), block(1)))
	}
	return expr.All(conditions...)
}
