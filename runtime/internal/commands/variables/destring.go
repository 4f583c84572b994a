package variables

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var destringCommand = command.Command{
	Name: "destring", Across: true,
	Summary: "Turn text into numbers",
	Manual: "Whole numbers stay exact, beside fractions too. Empty text, a dot, NA, N/A, #N/A and NULL, in any case, become missing. " +
		"Any other text that is not a number is an error, unless force makes it missing.",
	Examples: []string{`generate price = concat("$", string(income))` + "\n" + `destring price, replace ignore("$,")`, "destring name, generate(number) force"},
	Declare: func(g *syntax.Grammar) command.Run {
		list, outputs := syntax.Required(g, syntax.Variables, "the variables that hold digits as text"), declareOutputs(g)
		ignore := syntax.Option(g, "ignore", syntax.Phrase.As("CHARACTERS"), "remove each of these characters first")
		force := g.Flag("force", "make text that is not a number missing")
		return func(ctx context.Context, c *command.Call) error {
			sources, names, err := outputs.resolve(c, list)
			if err == nil {
				err = sources.Require("destring", list.Span, expr.Text, expr.Numeric)
			}
			if err != nil {
				return err
			}
			values := make([]plan.Named, len(sources))
			for i, source := range sources {
				values[i] = plan.Named{Name: names[i], Expr: source.Ref()}
				if source.Type != expr.Varchar {
					c.Out.Asidef("%s is a number already.", lang.QuoteName(source.Name))
				} else if values[i].Expr, err = destring(ctx, c, source, ignore.Value.Text, *force); err != nil {
					return err
				}
			}
			c.Out.Notef("Converted %s%s.", wording.Listed(sources.Names()), outputs.into(names))
			return c.Data.Set(ctx, c.State.Data.With(values...))
		}
	},
}

func destring(ctx context.Context, c *command.Call, source expr.Column, ignored string, force bool) (*expr.Expr, error) {
	text := source.Ref()
	for _, character := range slices.Compact(slices.Sorted(slices.Values([]rune(ignored)))) {
		text = expr.Apply(expr.ReplaceText, expr.Varchar, text, expr.String(string(character)), expr.String(""))
	}
	text = expr.Apply(expr.Trim, expr.Varchar, text)
	real, whole, long := expr.Apply(expr.ParseNumber, expr.Double, text), expr.Apply(expr.ParseExact, expr.BigInt, text), expr.Apply(expr.ParseExact, expr.Exact, text)
	unread := expr.All(real.Missing(), expr.Apply(expr.Matches, expr.Boolean, text, expr.String(`(?i)^(|\.|NA|#?N/A|NULL)$`)).Not())
	totals, err := c.Query.Totals(ctx, c.State.Data.Relation, expr.CountWhere(unread), expr.Statistic(expr.Min, source.Ref().Only(unread)),
		expr.Statistic(expr.Count, real), expr.Statistic(expr.Count, whole), expr.Statistic(expr.Count, long),
		expr.CountWhere(expr.Apply(expr.Matches, expr.Boolean, text, expr.String(manyWholeDigits))))
	if err != nil {
		return nil, err
	}
	if count, _ := totals[0].(int64); count > 0 {
		const finding = `%s is not a number in %s, such as "%s"`
		name, rows, example := lang.QuoteName(source.Name), wording.Plural(count, "row"), result.Text(totals[1])
		if !force {
			return nil, lang.Errorf(lang.TypeMismatch, finding, name, rows, example).
				Hintf(`ignore("$,") removes characters first, and force makes such text missing`)
		}
		c.Out.Warnf(finding+"; those are now missing.", name, rows, example)
	}
	switch totals[2] {
	case totals[3]:
		return whole, nil
	case totals[4]:
		return long, nil
	}
	if totals[5] == int64(0) {
		return real, nil
	}
	return keepingDigits(ctx, c, source, text, real)
}

// manyWholeDigits matches a number without an exponent whose whole part a DOUBLE may round.
const manyWholeDigits = `^[+-]?0*[1-9][0-9]{15,}(\.[0-9]*)?$`

// keepingDigits reads long numbers beside fractions as decimals, unless a DOUBLE keeps them too.
func keepingDigits(ctx context.Context, c *command.Call, source expr.Column, text, real *expr.Expr) (*expr.Expr, error) {
	part := func(pattern string) *expr.Expr {
		return expr.Apply(expr.Extract, expr.Varchar, text, expr.String(pattern), expr.Int(1))
	}
	exponent := expr.Apply(expr.Coalesce, expr.Integer, expr.Apply(expr.ParseExact, expr.Integer, part(`[eE](.*)`)), expr.Int(0))
	decimals := expr.Arithmetic(expr.Subtract, expr.Apply(expr.Length, expr.Integer, part(`^[^.eE]*\.?([0-9]*)`)), exponent)
	numbers := c.State.Data.Where(real.Present())
	most, err := c.Query.Counts(ctx, numbers, expr.Statistic(expr.Max, decimals))
	if err != nil {
		return nil, err
	}
	scale, long := int(max(most[0], 1)), expr.Apply(expr.Matches, expr.Boolean, text, expr.String(manyWholeDigits))
	// Any long number that is not whole changes, so one decimal tells as well as all.
	short := expr.Apply(expr.ParseExact, expr.DecimalType(expr.MaxDigits, 1), text)
	changes := expr.All(long, expr.Any(short.Missing(), short.ChangesAs(expr.Double), expr.Apply(expr.Matches, expr.Boolean, text, expr.String(`\.[0-9]+[1-9]`))))
	exact := expr.Apply(expr.ParseExact, expr.DecimalType(expr.MaxDigits, min(scale, expr.MaxDigits)), text)
	totals, err := c.Query.Totals(ctx, numbers, expr.Statistic(expr.Min, text.Only(changes)), expr.CountWhere(exact.Missing()))
	switch {
	case err != nil:
		return nil, err
	case totals[0] == nil:
		return real, nil
	case totals[1] == int64(0):
		return exact, nil
	}
	return nil, lang.Errorf(lang.TypeMismatch, "no numeric type holds all of %s, and one would round values such as %s", lang.QuoteName(source.Name), totals[0]).
		Hintf("leave it as text, or accept the rounding with transform (%[1]s = real(%[1]s))", lang.QuoteName(source.Name))
}
