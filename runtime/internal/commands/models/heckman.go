package models

import (
	"context"
	"fmt"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var heckmanCommand = command.Command{
	Name: "heckman", By: true, Survey: true, Tables: true,
	Summary: "Fit a linear model of an outcome that is seen only in selected rows",
	Manual: "A probit decides which rows are selected, and its error may be correlated with the outcome's, by rho. Rows that are not selected count, " +
		"even if they lack the outcome and its terms. Without a variable for selection, the selected rows are those that have the outcome.\n\n" +
		"Fits by maximum likelihood, or by Heckman's two steps. The estimates rest on the normal distribution alone unless select() has a term that the outcome does not.",
	Examples: []string{
		exampleSelection + "heckman wage skill, selectdep(works) select(skill kids)\npredict chance, psel",
		exampleSelection + "heckman wage skill, select(works = skill kids) twostep",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := declareModel(g, "the outcome").withNoConstant(g)
		selection := syntax.RequiredOption(g, "select|sel", selectionForm, "the terms of selection, after the variable that is 1 or true in the selected rows")
		selected := syntax.Option(g, "selectdep", syntax.Variable, "that variable, if it is not in select()")
		twoStep := g.Flag("twostep|two", "a probit, and then least squares with its inverse Mills ratio")
		g.Check(func() error {
			if selected.Given && selection.Value.selected.Given {
				return lang.Errorf(lang.SyntaxError, "name the variable of selection in select() or in selectdep(), not both").At(selected.Span)
			} else if !selected.Given {
				*selected = selection.Value.selected
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			heckman := stats.Heckman{Selected: e.selected(selected), TwoStep: *twoStep}
			terms := e.explanatory(&selection.Value.terms)
			if slices.Contains(slices.Concat(terms...), heckman.Selected.Parts[0].Variable) {
				e.fail(lang.Errorf(lang.ExecutionError, "%s tells which rows are selected, so it cannot also be a term of selection", lang.QuoteName(heckman.Selected.Name)).At(selection.Span))
			}
			e.excuseUnselected(heckman.Selected, terms)
			e.remedies = map[stats.Cause]string{
				stats.OutOfRange:    "give select() a term that bears on selection and not on the outcome, or add the option twostep",
				stats.NotIdentified: "give select() a term that bears on selection and not on the outcome",
			}
			return e.fitEach(ctx, func(e *estimation) error {
				heckman.Spec = e.specify(ctx)
				heckman.Selection = e.terms(terms)
				m, err := e.estimate(ctx, "Heckman selection model", heckman)
				if err == nil {
					m.describeSelection(heckman)
					e.publish(m)
				}
				return err
			})
		}
	},
}

// exampleRows stands in for the manual's twelve shops, which are too few for some models.
const (
	exampleRows      = "clear\nset obs 300\nseed 1\ngenerate skill = rnormal()\n"
	exampleSelection = exampleRows + "generate kids = rnormal()\ngenerate luck = rnormal()\ngenerate works = skill - kids + luck > 0\ngenerate wage = 9 + skill + luck / 2 + rnormal() if works\n"
)

// selectionOption is "[VAR =] TERMS".
type selectionOption struct {
	selected syntax.Arg[syntax.Text]
	terms    syntax.Arg[[]interaction]
}

var selectionForm = syntax.Form[selectionOption]{Usage: "[VAR =] TERMS", Offer: syntax.OfferVariables, Parse: func(p *syntax.Parser) (typed selectionOption) {
	if p.SeesAssignment() {
		typed.selected = syntax.Arg[syntax.Text]{Value: syntax.Variable.Parse(p), Given: true}
		p.Expect("=")
	}
	start := p.Offset()
	typed.terms = syntax.Arg[[]interaction]{Value: termsForm.Parse(p), Given: true}
	typed.terms.Span = p.From(start)
	return typed
}}

// selected adds the variable that is 1 in the selected rows.
func (e *estimation) selected(name *syntax.Arg[syntax.Text]) stats.Term {
	if name.Given {
		return e.term(stats.Part{Variable: e.dummy(name.Value)})
	}
	outcome := e.variables[e.spec.Outcome.Parts[0].Variable]
	return e.made("having "+outcome.Name, outcome.value.Present().Number().Stored())
}

// excuseUnselected lets the rows that are not selected lack the variables that only the outcome's equation has.
func (e *estimation) excuseUnselected(selected stats.Term, selection []product) {
	shared := append(slices.Concat(selection...), selected.Parts[0].Variable)
	if e.spec.Weight != nil {
		shared = append(shared, e.spec.Weight.Parts[0].Variable)
	}
	needed := expr.Relate(expr.Equal, e.variables[selected.Parts[0].Variable].value, expr.Real(1))
	for _, position := range append(slices.Concat(e.predictors...), e.spec.Outcome.Parts[0].Variable) {
		if !slices.Contains(shared, position) && !e.clustersBy(position) {
			e.variables[position].needed = needed
		}
	}
}

func (m *model) describeSelection(heckman stats.Heckman) {
	summary := m.Details.(stats.SelectionSummary)
	m.sums = outcomeSums{}
	m.counts.count("Selected", "N_selected", summary.Selected)
	m.counts.count("Not selected", "N_nonselected", m.Rows-summary.Selected)
	switch {
	case heckman.TwoStep:
		m.notes = append(m.notes, "Estimated in two steps. The test of lambda is that of selection.")
	case m.isConventional():
		m.figures.real("LR test of rho=0", "chi2_c", summary.Independent.Statistic)
	default:
		m.figures.real("Wald test of rho=0", "chi2_c", summary.Independent.Statistic)
	}
	if !heckman.TwoStep {
		m.figures.p("Prob, rho=0", "p_c", summary.Independent.P)
	}
	if summary.Rival != nil {
		m.warnings = append(m.warnings, fmt.Sprintf("The likelihood also has a lower maximum, at rho = %.2f, where other programs may stop.", *summary.Rival))
	}
	if summary.Truncated {
		m.warnings = append(m.warnings, "The two steps give a rho beyond 1 or -1, which was cut back to that. The model fits poorly.")
	}
}
