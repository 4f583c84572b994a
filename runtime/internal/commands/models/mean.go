package models

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

const asEstimates = "Rows in which any of the variables is missing are left out. The estimates are those of a model, so test, lincom and _b[] reach them; " +
	"under over(g) they are named as in `x@g=LEVEL`. Tests are t, on N - 1, on the clusters less 1, or under svy on the design's degrees of freedom."

var meanCommand = command.Command{
	Name: "mean", By: true, Survey: true, Tables: true,
	Summary: "Estimate means, with standard errors",
	Manual:  asEstimates,
	Examples: []string{
		"mean income age, level(90)", "mean income, over(region)\nlincom `income@region=north` - `income@region=south`",
		"svyset _n [pweight=age]\nsvy, subpop(age > 30): mean income",
	},
	Declare: averaging{heading: "Mean"}.declare,
}

var totalCommand = command.Command{
	Name: "total", By: true, Survey: true, Tables: true,
	Summary:  "Estimate totals, with standard errors",
	Manual:   "Under svy or a pweight, a total is that of the population. " + asEstimates,
	Examples: []string{"total income [pweight=age], over(urban)", "svyset _n [pweight=age]\nsvy: total income"},
	Declare:  averaging{heading: "Total", totals: true}.declare,
}

var proportionCommand = command.Command{
	Name: "proportion", Aliases: []string{"prop"}, By: true, Survey: true, Tables: true,
	Summary:  "Estimate each category's share, with standard errors",
	Manual:   "Each level has a row, named as in `x=LEVEL`. Intervals are symmetric in the logit, and so stay between 0 and 1. " + asEstimates,
	Examples: []string{"proportion region", "svyset _n [pweight=age]\nsvy: proportion region, over(urban)"},
	Declare:  averaging{heading: "Proportion", categorical: true}.declare,
}

// averaging declares a command of stats.Means.
type averaging struct {
	heading             string
	totals, categorical bool
}

func (a averaging) declare(g *syntax.Grammar) command.Run {
	variables := syntax.Required(g, syntax.Variables, "the variables")
	typed := declareEstimator(g)
	over := syntax.Option(g, "over", syntax.Variables, "an estimate for each value of this variable, or each combination of these")
	g.Check(func() error {
		if a.totals && typed.weight.Given && typed.weight.Kind == syntax.AnalyticWeight {
			return lang.Errorf(lang.SyntaxError, "a total takes no aweight, whose scale means nothing").At(typed.weight.Span).
				Hintf("write pweight for sampling weights, or fweight for counts")
		}
		return nil
	})
	return func(ctx context.Context, c *command.Call) error {
		e, err := typed.begin(ctx, c)
		if err != nil {
			return err
		}
		measured, groups := a.add(e, variables), e.factors(over)
		for _, position := range measured {
			if v := e.variables[position]; slices.ContainsFunc(groups, func(group int) bool { return e.variables[group].Field == v.Field }) {
				e.fail(lang.Errorf(lang.ExecutionError, "%s is in over(), so it cannot also be estimated", lang.QuoteName(v.Name)).At(over.Span))
			}
		}
		return e.fitEach(ctx, func(e *estimation) error {
			m, err := a.estimate(ctx, e, measured, groups)
			if err == nil {
				e.publish(m)
			}
			return err
		})
	}
}

func (a averaging) add(e *estimation, typed *syntax.Arg[syntax.VarList]) []int {
	if a.categorical {
		return e.factors(typed)
	}
	return e.addEach(typed.Value, func(column expr.Column) int {
		return e.quantity(column, typed.Span, "proportion estimates the shares of categories")
	})
}

// factors adds variables of which every level counts.
func (s *selection) factors(typed *syntax.Arg[syntax.VarList]) []int {
	return s.addEach(typed.Value, func(column expr.Column) int { return s.factor(column, "n", typed.Span) })
}

// addEach takes each variable of a list once. The list may hold such as L.x.
func (s *selection) addEach(list syntax.VarList, add func(expr.Column) int) (positions []int) {
	for _, item := range list {
		var columns expr.Schema
		if _, base := expr.CutTimeOperator(item.Name.Text, s.rows.Columns.Has); base != item.Name.Text {
			columns = expr.Schema{s.column(item.Name)}
		} else {
			columns = s.columns(syntax.VarList{item})
		}
		for _, column := range columns {
			if position := add(column); !slices.Contains(positions, position) {
				positions = append(positions, position)
			}
		}
	}
	return positions
}

// measures describes variables whose levels have been found, and counts the combinations of those, up to more than a model may have.
func (s sample) measures(positions []int) (all []stats.Measure, cells int) {
	cells = 1
	for _, position := range positions {
		v := s.variables[position]
		measure := stats.Measure{Grouping: stats.Grouping{Name: v.Name, Variable: position}}
		if v.factor != nil {
			measure.Levels = len(v.names)
		}
		all, cells = append(all, measure), min(cells*measure.Levels, MaxTerms+1)
	}
	return all, cells
}

func (a averaging) estimate(ctx context.Context, e *estimation, measured, groups []int) (*model, error) {
	e.findLevels(ctx)
	means, cells := stats.Means{Spec: e.spec, Totals: a.totals}, 0
	means.Measures, _ = e.measures(measured)
	means.Over, cells = e.measures(groups)
	for _, measure := range means.Measures {
		if len(means.Terms)+max(measure.Levels, 1)*cells > MaxTerms {
			e.fail(lang.Errorf(lang.LimitExceeded, "%s gives at most %s, and these are more", e.call.Name, wording.Plural(MaxTerms, "estimate")).
				Hintf("take fewer variables or levels"))
			break
		}
		means.Terms = append(means.Terms, e.termsOf(measure, means.Over)...)
	}
	if e.err != nil {
		return nil, e.err
	}
	e.spec.Outcome = stats.Term{Parts: []stats.Part{{Variable: measured[0]}}}
	m, err := e.estimate(ctx, "", means)
	if err != nil {
		return nil, err
	}
	// An empty cell is omitted, and not shown.
	m.title, m.heading, m.hidden = a.heading+"s", a.heading, namesOf(m.Terms)
	if m.design == nil && !math.IsInf(m.DF, 1) {
		m.figures.count("Degrees of freedom", "df_r", int(m.DF))
	}
	if summary, _ := m.Details.(stats.MeansSummary); summary.Alone != nil {
		m.notes = append(m.notes, fmt.Sprintf("From a single row or unit, and so without a standard error: %s.", wording.Listed(summary.Alone)))
	}
	return m, nil
}

// termsOf names a measure's estimates, as in x@g=1 or x=yes@g=1#h=2.
func (s sample) termsOf(measure stats.Measure, over []stats.Measure) (terms []stats.Term) {
	variables := append([]stats.Measure{measure}, over...)
	codes := make([][]int, len(variables))
	for i, variable := range variables {
		codes[i] = everyRow(nil, max(variable.Levels, 1))
	}
	cells, _ := combinations(codes)
	for _, cell := range cells {
		var term stats.Term
		for i, variable := range variables {
			term.Parts = append(term.Parts, stats.Part{Variable: variable.Variable, Indicator: variable.Levels > 0, Level: cell[i]})
		}
		if term.Name = s.term(term.Parts[0]).Name; over != nil {
			term.Name += "@" + s.term(term.Parts[1:]...).Name
		}
		if measure.Levels > 0 {
			term.Scale = stats.Share
		}
		terms = append(terms, term)
	}
	return terms
}
