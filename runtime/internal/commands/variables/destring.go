package variables

import (
	"cmp"
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var destringCommand = command.Command{
	Name: "destring", Across: true,
	Summary: "Turn text into numbers",
	Manual: "A negative number may stand in brackets or have its minus last, as in (182.77) and 182.77-. " +
		"With decimal(comma), 1.234,5 and 1 234,5 are numbers, and with decimal(point), 1,234.5 is. " +
		"It warns when ignore() removes what is probably the decimal mark.\n\n" +
		"Whole numbers stay exact, beside fractions too. Empty text, a dot, NA, N/A, #N/A and NULL, in any case, become missing. " +
		"Any other text that is not a number is an error, unless force makes it missing.",
	Examples: []string{`generate price = concat("$", string(income))` + "\n" + `destring price, replace ignore("$,")`, "destring name, generate(number) force",
		`generate price = "1.234,50 €"` + "\n" + `destring price, replace ignore("€") decimal(comma)`},
	Declare: func(g *syntax.Grammar) command.Run {
		list, outputs := syntax.Required(g, syntax.Variables, "the variables that hold digits as text"), declareOutputs(g)
		ignore := syntax.Option(g, "ignore", syntax.Phrase.As("CHARACTERS"), "remove each of these characters first")
		decimal := syntax.Option(g, "decimal", syntax.Choice("point", "comma"), "the decimal mark; the other one may then stand between thousands")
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
				} else if values[i].Expr, err = destring(ctx, c, source, notation{ignore.Value.Text, decimal.Or("")}, *force); err != nil {
					return err
				}
			}
			c.Out.Notef("Converted %s%s.", wording.Listed(sources.Names()), outputs.into(names))
			return c.Data.Set(ctx, c.State.Data.With(values...))
		}
	},
}

// reading is a way to read a variable, and what comes of it.
type reading struct {
	text, real, whole, long              *expr.Expr
	unread, reals, wholes, longs, widest int64
	// firstUnread and lastUnread are the least and the greatest text that is no number.
	firstUnread, lastUnread string
}

// read takes the numbers from text, which is made from stripped, in which the marks for missing values are sought.
func read(ctx context.Context, c *command.Call, source expr.Column, stripped, text *expr.Expr) (reading, error) {
	r := reading{text: text, real: expr.Apply(expr.ParseNumber, expr.Double, text),
		whole: expr.Apply(expr.ParseExact, expr.BigInt, text), long: expr.Apply(expr.ParseExact, expr.Exact, text)}
	unread := expr.All(r.real.Missing(), matches(stripped, `(?i)^(|\.|NA|#?N/A|NULL)$`).Not())
	totals, err := c.Query.Totals(ctx, c.State.Data.Relation,
		expr.Statistic(expr.Min, source.Ref().Only(unread)), expr.Statistic(expr.Max, source.Ref().Only(unread)), expr.CountWhere(unread),
		expr.Statistic(expr.Count, r.real), expr.Statistic(expr.Count, r.whole), expr.Statistic(expr.Count, r.long), expr.CountWhere(matches(text, manyWholeDigits)))
	if err != nil {
		return r, err
	}
	r.firstUnread, _ = totals[0].(string)
	r.lastUnread, _ = totals[1].(string)
	for i, count := range []*int64{&r.unread, &r.reals, &r.wholes, &r.longs, &r.widest} {
		*count, _ = totals[2+i].(int64)
	}
	return r, nil
}

// readAs tries the text as it stands first, which spares plain numbers the patterns for the others.
func readAs(ctx context.Context, c *command.Call, source expr.Column, n notation) (reading, error) {
	stripped := n.strip(source.Ref())
	if n.decimal != "comma" {
		if r, err := read(ctx, c, source, stripped, stripped); err != nil || r.unread == 0 {
			return r, err
		}
	}
	return read(ctx, c, source, stripped, n.plain(stripped))
}

func destring(ctx context.Context, c *command.Call, source expr.Column, n notation, force bool) (*expr.Expr, error) {
	r, err := readAs(ctx, c, source, n)
	if err != nil {
		return nil, err
	}
	if r.unread > 0 {
		const finding = `%s is not a number in %s, such as "%s"`
		name, rows := lang.QuoteName(source.Name), wording.Plural(r.unread, "row")
		if !force {
			hint, err := n.remedy(ctx, c, source, r.firstUnread+r.lastUnread)
			return nil, cmp.Or[error](err, lang.Errorf(lang.TypeMismatch, finding, name, rows, r.firstUnread).Hintf("%s", hint))
		}
		c.Out.Warnf(finding+"; those are now missing.", name, rows, r.firstUnread)
	}
	if err := n.warnOfLostMeaning(ctx, c, source, r.real.Present()); err != nil {
		return nil, err
	}
	switch {
	case r.reals == r.wholes:
		return r.whole, nil
	case r.reals == r.longs:
		return r.long, nil
	case r.widest == 0:
		return r.real, nil
	}
	return keepingDigits(ctx, c, source, r.text, r.real)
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
	scale, long := int(max(most[0], 1)), matches(text, manyWholeDigits)
	// Any long number that is not whole changes, so one decimal tells as well as all.
	short := expr.Apply(expr.ParseExact, expr.DecimalType(expr.MaxDigits, 1), text)
	changes := expr.All(long, expr.Any(short.Missing(), short.ChangesAs(expr.Double), matches(text, `\.[0-9]+[1-9]`)))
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
