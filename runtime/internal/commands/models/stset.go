package models

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const exampleSurvival = "stset age, failure(urban)\n"

var stsetCommand = command.Command{
	Name: "stset", Purpose: command.Writes, Into: true,
	Summary: "Declare survival times, or describe them",
	Manual: `Each row is a subject, who is at risk from 0 to TIME, and then fails or is censored. A failure is any value of failure(VAR) but 0 or false; failure(VAR == 2 3) names the values instead. Without the option all fail.

Rows whose time is 0 or less are left out, and so are those whose time or failure is missing. Stata takes a missing failure as censored; for that, replace it with 0 first.

The declaration is cleared when its time or failure changes, and by commands that make other rows, such as join.`,
	Examples: []string{exampleSurvival + "stset", "generate cause = mod(id, 3)\nstset age, failure(cause == 1 2)", exampleSurvival + "stset, clear"},
	Declare: func(g *syntax.Grammar) command.Run {
		time := syntax.Optional(g, syntax.Variable.As("TIME"), "how long the subject was at risk")
		failure := syntax.Option(g, "failure|fail|f", failureForm, "true or not 0 at a failure, or else one of the values")
		forget := g.Flag("clear", "forget what is declared")
		g.Refuse("id", "each row is one subject here", "leave id() out if so; several spells of a subject cannot be declared")
		g.Refuse("origin|o|scale|sc|exit|ex", "stset takes the times as they are", "generate the time at risk first, as in generate years = (last - first) / 365.25")
		g.Refuse("enter|en|time0", "all subjects are at risk from time 0 here", "late entry cannot be declared; if time starts at entry, generate the time since then")
		g.Refuse("[", "stset takes no weights", "give the weight to the model, as in stcox TERMS [pweight=W], or declare it with svyset")
		g.Refuse("if|in", "stset declares all the rows", "give the condition to sts or stcox")
		g.Check(func() error {
			switch {
			case *forget && (time.Given || failure.Given):
				return lang.Errorf(lang.SyntaxError, "clear takes no variables").At(cmp.Or(time.Span, failure.Span))
			case failure.Given && !time.Given:
				return lang.Errorf(lang.SyntaxError, "failure() needs the time before it").At(failure.Span).Hintf("write stset TIME, failure(VAR)")
			}
			return nil
		})
		return declaring(describeSurvival, func(ctx context.Context, c *command.Call, data *state.Dataset) (err error) {
			if time.Given {
				data.Survival, err = survivalOf(ctx, c, data, time.Value, failure.Value)
			} else if *forget {
				data.Survival = nil
			}
			return err
		})
	},
}

// failureRule is what failure() was told.
type failureRule struct {
	name   syntax.Text
	values []any
}

var failureForm = syntax.Form[failureRule]{Usage: "VAR [== VALUES]", Offer: syntax.OfferVariables, Parse: func(p *syntax.Parser) failureRule {
	rule, start := failureRule{name: syntax.Variable.Parse(p)}, p.Offset()
	if !p.Accept("==") && !p.Accept("=") {
		if p.Remaining() != "" {
			p.Fail(lang.Errorf(lang.SyntaxError, "failure() takes a variable, and perhaps == and its values").At(p.Peek().Span).
				Hintf("for any other condition, generate a true-or-false variable first"))
		}
		return rule
	}
	for more := true; more && p.Err() == nil; more = p.Accept(",") || p.Remaining() != "" {
		switch {
		case p.Peek().Kind == lang.String:
			rule.values = append(rule.values, p.Next().Text)
		case p.Accept("true"):
			rule.values = append(rule.values, 1.0)
		case p.Accept("false"):
			rule.values = append(rule.values, 0.0)
		default:
			for exact := range p.Steps().All {
				value, _ := exact.Float64()
				if rule.values = append(rule.values, value); len(rule.values) > state.MostFailureValues {
					break
				}
			}
		}
		if len(rule.values) > state.MostFailureValues {
			p.Fail(lang.Errorf(lang.LimitExceeded, "failure() takes at most %d values", state.MostFailureValues).At(p.From(start)).Hintf("generate a true-or-false variable first"))
		}
	}
	return rule
}}

// survivalOf checks a time and a failure, whose name is empty if there is none.
func survivalOf(ctx context.Context, c *command.Call, data *state.Dataset, timeName syntax.Text, rule failureRule) (*state.Survival, error) {
	time, err := data.Columns.Find(timeName)
	if err != nil {
		return nil, err
	}
	if domain := time.Type.Domain(); domain != expr.Numeric {
		return nil, lang.Errorf(lang.TypeMismatch, "a survival time must be a number, but %s is %s", lang.QuoteName(time.Name), domain).At(timeName.Span).
			Hintf("generate the time at risk first; one date less another gives days")
	}
	if err := requireFinite(ctx, c, data, time.Field, "a survival time", true); err != nil || rule.name.Text == "" {
		return &state.Survival{Time: time.Field}, err
	}
	failure, err := data.Columns.Find(rule.name)
	if err != nil {
		return nil, err
	}
	isText := failure.Type.Domain() == expr.Text
	fits := isQuantity(failure) || isText && rule.values != nil
	for _, value := range rule.values {
		_, quoted := value.(string)
		fits = fits && quoted == isText
	}
	if name := lang.QuoteName(failure.Name); !fits {
		hint := "generate a true-or-false variable from it"
		if isText {
			hint = fmt.Sprintf("name the text that marks a failure, as in failure(%s == \"died\")", name)
		} else if isQuantity(failure) {
			hint = "write the values as numbers, without quotes"
		}
		return nil, lang.Errorf(lang.TypeMismatch, "%s is %s, so this does not say which rows fail", name, failure.Type.Domain()).At(rule.name.Span).Hintf("%s", hint)
	}
	return &state.Survival{Time: time.Field, Failure: failure.Field, FailsAt: rule.values}, requireFinite(ctx, c, data, failure.Field, "a failure", true)
}

func describeSurvival(ctx context.Context, c *command.Call) error {
	data := c.State.Data
	if data.Survival == nil {
		c.Out.Notef("No survival times are declared; stset TIME, failure(VAR) declares them.")
		return nil
	}
	time, _ := data.Declared(data.Survival.Time)
	span, failed, code := asNumber(time), expr.Bool(true), expr.Int(1)
	failure, hasFailure := data.Declared(data.Survival.Failure)
	if hasFailure {
		failed, code = data.Survival.Failed(failure), failure.Ref().Number()
	}
	known := expr.All(span.Present(), failed.Present())
	counts := expr.All(known, expr.Relate(expr.Greater, span, expr.Real(0)))
	fails := expr.All(counts, failed)
	totals, err := c.Query.Totals(ctx, data.Relation,
		expr.CountWhere(counts), expr.CountWhere(fails), expr.Statistic(expr.Sum, span.Only(counts)), expr.Statistic(expr.Max, span.Only(counts)),
		expr.CountWhere(span.Missing()), expr.CountWhere(expr.All(span.Present(), failed.Missing())), expr.CountWhere(expr.All(known, counts.Not())),
		expr.Statistic(expr.CountDistinct, code.Only(fails)))
	if err != nil {
		return err
	}
	var f figures
	f.put("Subjects", "N_sub", totals[0], result.Count)
	f.put("Failures", "N_fail", totals[1], result.Count)
	f.put("Time at risk", "risk", totals[2], result.Statistic)
	f.put("Last time", "tmax", totals[3], result.Statistic)
	notes := []string{failureNote(data.Survival, failure)}
	for i, reason := range []string{time.Name + " is missing", failure.Name + " is missing, which is not taken as censored", time.Name + " is 0 or less"} {
		if rows, _ := totals[4+i].(int64); rows > 0 {
			notes = append(notes, fmt.Sprintf("Left out %s where %s.", wording.Plural(rows, "row"), reason))
		}
	}
	f.show(c, "Survival times in "+time.Name, notes...)
	if kinds, _ := totals[7].(int64); kinds == 0 {
		c.Out.Warnf("No subject fails.")
	} else if kinds > 1 && totals[0] == totals[1] && data.Survival.FailsAt == nil {
		// Many data sets have 1 for censored and 2 for dead.
		c.Out.Warnf("%s is never 0, so all subjects fail. If only some of its values are failures, name them, as in failure(%s == 2).", failure.Name, lang.QuoteName(failure.Name))
	}
	return nil
}

func failureNote(declared *state.Survival, failure expr.Column) string {
	var values []string
	for _, value := range declared.FailsAt {
		if text, isText := value.(string); isText {
			values = append(values, strconv.Quote(text))
		} else {
			values = append(values, result.Text(value))
		}
	}
	switch {
	case declared.Failure == "":
		return "All subjects fail, since no failure() is declared."
	case values != nil:
		return fmt.Sprintf("A subject fails where %s is %s.", failure.Name, strings.Join(values, " or "))
	case failure.Type == expr.Boolean:
		return fmt.Sprintf("A subject fails where %s is true.", failure.Name)
	}
	return fmt.Sprintf("A subject fails where %s is not 0.", failure.Name)
}
