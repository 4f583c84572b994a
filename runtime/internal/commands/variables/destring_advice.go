package variables

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// remedy gives the hint for text that is no number. It offers only options that it has seen read the whole variable.
func (n notation) remedy(ctx context.Context, c *command.Call, source expr.Column, examples string) (string, error) {
	n = n.keeping(".,")
	for _, character := range examples {
		// Letters are not offered: the k of 5k is part of the number.
		if (unicode.Is(unicode.Sc, character) || character == '%') && !strings.ContainsRune(n.ignored, character) {
			n.ignored += string(character)
		}
	}
	var working []notation
	for _, n.decimal = range []string{"", "point", "comma"} {
		r, err := readAs(ctx, c, source, n)
		if err != nil {
			return "", err
		}
		if r.unread > 0 {
			continue
		}
		if working = append(working, n); n.decimal == "" {
			break
		}
	}
	switch len(working) {
	case 0:
		return `ignore("CHARACTERS") removes those first, decimal(comma) reads 1.234,5 and decimal(point) 1,234.5, and force makes other text missing`, nil
	case 1:
		return fmt.Sprintf("%s reads every value", working[0]), nil
	}
	return fmt.Sprintf("write %s if a comma stands between thousands, or %s if it is the decimal mark", working[0], working[1]), nil
}

// warnOfLostMeaning points out ignored characters that were part of a number, in the rows that were read.
func (n notation) warnOfLostMeaning(ctx context.Context, c *command.Call, source expr.Column, wasRead *expr.Expr) error {
	type doubt struct {
		rows          *expr.Expr
		what, meaning string
		better        notation
	}
	var doubts []doubt
	for _, decimal := range []string{"point", "comma"} {
		if mark, _ := marksOf(decimal); strings.Contains(n.ignored, mark) {
			doubts = append(doubts, doubt{n.hasDecimalMark(source.Ref(), decimal), "the " + decimal, "it is probably the decimal mark", notation{n.keeping(".,").ignored, decimal}})
		}
	}
	if strings.Contains(n.ignored, "(") {
		doubts = append(doubts, doubt{matches(source.Ref(), `^[^0-9]*\([^()]*[0-9][^()]*\)[^0-9]*$`), "the brackets", "they may mark a negative number", n.keeping("()")})
	}
	for _, d := range doubts {
		rows := expr.All(d.rows, wasRead)
		totals, err := c.Query.Totals(ctx, c.State.Data.Relation, expr.CountWhere(rows), expr.Statistic(expr.Min, source.Ref().Only(rows)))
		if err != nil {
			return err
		}
		if count, _ := totals[0].(int64); count > 0 {
			advice := "leave out ignore()"
			if options := d.better.String(); options != "" {
				advice = "write " + options + " instead"
			}
			c.Out.Warnf(`ignore() removed %s from %s in %s, such as "%s", where %s. If so, %s.`,
				d.what, lang.QuoteName(source.Name), wording.Plural(count, "row"), totals[1], d.meaning, advice)
		}
	}
	return nil
}

// hasDecimalMark tells whether a text has the point or the comma once among its digits, and not as it would stand between thousands.
func (n notation) hasDecimalMark(text *expr.Expr, decimal string) *expr.Expr {
	mark, other := marksOf(decimal)
	patterns := []string{
		// After a letter it ends an abbreviation, as in Rs.1200.
		`(?:^|[^A-Za-z])M(?:[0-9]{1,2}|[0-9]{4,})(?:[^0-9]|$)`,
		`(?:^|[^A-Za-z0-9])0?M[0-9]`,
		`[0-9]{4}M[0-9]`,
		`[0-9][` + other + " '’" + fixedSpaces + `][0-9]{3}M[0-9]`,
		`[0-9]M-`,
	}
	if n.decimal == decimal {
		patterns = append(patterns, `[0-9]M[0-9]`)
	}
	found := func(pattern string) *expr.Expr { return matches(text, strings.ReplaceAll(pattern, "M", "["+mark+"]")) }
	return expr.All(found(strings.Join(patterns, "|")), found(`[0-9]M[0-9]+M[0-9]`).Not())
}
