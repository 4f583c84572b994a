package models

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var svysetCommand = command.Command{
	Name: "svyset", Purpose: command.Writes, Into: true,
	Summary: "Declare a survey's design, or describe it",
	Manual: `The design has one stage, and is used by commands after svy:. Units are numbered within strata. With _n, or with no unit, each row is one. The weight is written [pweight=VAR].

Rows that are dropped leave the design, so study a part of the population with svy, subpop(). The design is cleared when one of its variables changes, and by commands that make other rows, such as join.`,
	Examples: []string{"svyset _n [pweight=age]\nsvyset", "generate school = mod(id, 4)\nsvyset school [pweight=age]\nsvyset, clear"},
	Declare: func(g *syntax.Grammar) command.Run {
		unit := syntax.Optional(g, syntax.Variable.As("PSU"), "the primary sampling unit, or _n for each row")
		weight := g.Weights()
		strata := syntax.Option(g, "strata|str", syntax.Variable, "the strata, within which units were drawn")
		correction := syntax.Option(g, "fpc", syntax.Variable, "the stratum's population of units or, if at most 1, the share of them that was drawn")
		syntax.Option(g, "vce", syntax.Choice("linearized"), "the only kind of variance, and the default")
		forget := g.Flag("clear", "forget what is declared")
		g.Refuse("||", "a design has one stage here", "declare the first stage alone, without fpc(); its standard errors allow for the later ones")
		g.Refuse("singleunit|single", "a stratum of one unit is always an error here", "leave singleunit() out, and join any such stratum to a similar one")
		g.Refuse("brrweight|brr|jkrweight|jkr|bsrweight|bsr|sdrweight|sdr", "replicate weights cannot be declared", "declare the survey's units and strata, if it gives them")
		g.Refuse("poststrata|posts|postweight|postw|rake|regress", "svyset does not adjust weights", "generate the adjusted weight, and declare that")
		g.Refuse("if|in", "svyset declares all the rows", "for a part of them write svy, subpop(CONDITION): COMMAND")
		var typed designNames
		g.Check(func() error {
			typed = designNames{unit.Value, weight.Value, strata.Value, correction.Value}
			switch {
			case *forget && typed != designNames{}:
				return lang.Errorf(lang.SyntaxError, "clear takes no variables").At(cmp.Or(unit.Span, weight.Span, strata.Span, correction.Span))
			case weight.Given && weight.Kind != syntax.SamplingWeight:
				return lang.Errorf(lang.SyntaxError, "a survey's weights are sampling weights").At(weight.Span).Hintf("write [pweight=%s]", lang.QuoteName(weight.Value.Text))
			}
			return nil
		})
		return declaring(describeSurvey, func(ctx context.Context, c *command.Call, data *state.Dataset) (err error) {
			if typed != (designNames{}) {
				if typed.unit.Text == "_n" && !typed.unit.Quoted {
					typed.unit = syntax.Text{}
				}
				data.Survey, err = typed.survey(ctx, c, data)
			} else if *forget {
				data.Survey = nil
			}
			return err
		})
	},
}

// designNames is what svyset was told. What was left out is empty.
type designNames struct{ unit, weight, strata, correction syntax.Text }

// survey checks each variable by itself. How they fit together is checked where the design is used.
func (d designNames) survey(ctx context.Context, c *command.Call, data *state.Dataset) (*state.Survey, error) {
	var first error
	field := func(name syntax.Text, require func(expr.Column, lang.Span) error) expr.Field {
		if name.Text == "" || first != nil {
			return ""
		}
		column, err := data.Columns.Find(name)
		if first = err; err == nil {
			first = require(column, name.Span)
		}
		return column.Field
	}
	numeric := func(role string) func(expr.Column, lang.Span) error {
		return func(column expr.Column, span lang.Span) error {
			if domain := column.Type.Domain(); domain != expr.Numeric {
				return lang.Errorf(lang.TypeMismatch, "%s must be a number, but %s is %s", role, lang.QuoteName(column.Name), domain).At(span)
			}
			return requireFinite(ctx, c, data, column.Field, role, false)
		}
	}
	survey := &state.Survey{
		Unit: field(d.unit, requireCategories), Weight: field(d.weight, numeric("a weight")),
		Strata: field(d.strata, requireCategories), Correction: field(d.correction, numeric("fpc()")),
	}
	return survey, first
}

func describeSurvey(ctx context.Context, c *command.Call) error {
	data := c.State.Data
	if data.Survey == nil {
		c.Out.Notef("No survey design is declared; svyset PSU [pweight=W], strata(VAR) declares one.")
		return nil
	}
	var roles []string
	named := func(field expr.Field, role, otherwise string) expr.Schema {
		column, found := data.Declared(field)
		if !found {
			roles = append(roles, otherwise)
			return nil
		}
		roles = append(roles, role+": "+column.Name+".")
		return expr.Schema{column}
	}
	unit, weights := named(data.Survey.Unit, "Units", "Each row is a unit."), named(data.Survey.Weight, "Weight", "No weights.")
	strata, correction := named(data.Survey.Strata, "Strata", "No strata."), named(data.Survey.Correction, "Finite population correction", "")
	weight, units, complete := expr.Real(1), expr.RowCount(), expr.All(expr.Bool(true), slices.Concat(unit, weights, strata, correction).Complete())
	if weights != nil {
		weight = asNumber(weights[0])
	}
	if unit != nil {
		units = expr.Statistic(expr.CountDistinct, unit[0].Ref())
	}
	each := data.Where(complete).Aggregate(strata, plan.Unnamed(expr.RowCount(), units, expr.Statistic(expr.Sum, weight))...)
	per := each.Columns.Refs()[len(strata):]
	totals, err := c.Query.Totals(ctx, each, expr.Statistic(expr.Sum, per[0]), expr.CountWhere(expr.Relate(expr.Greater, per[0], expr.Int(0))), expr.Statistic(expr.Sum, per[1]),
		expr.Statistic(expr.Sum, per[2]), expr.CountWhere(expr.Relate(expr.Equal, per[1], expr.Int(1))))
	if err != nil {
		return err
	}
	incomplete, err := c.Query.Count(ctx, data.Where(complete.Not()))
	if err != nil {
		return err
	}
	var f figures
	f.put("Observations", "N", totals[0], result.Count)
	f.put("Strata", "N_strata", totals[1], result.Count)
	f.put("Units", "N_psu", totals[2], result.Count)
	f.put("Population size", "N_pop", totals[3], result.Count)
	f.show(c, "Survey design", strings.TrimSpace(strings.Join(roles, " ")))
	if incomplete > 0 {
		c.Out.Warnf("One of these variables is missing in %s, which svy refuses. They are not counted here.", wording.Plural(incomplete, "row"))
	}
	if lone, _ := totals[4].(int64); lone > 0 {
		c.Out.Warnf("There is only one unit in %s of the strata, which svy refuses, since it gives no variance. Join each such stratum to a similar one.", wording.Grouped(lone))
	}
	return nil
}
