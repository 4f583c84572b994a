package tables

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

const mergeMark = "_merge"

var mergeCommand = command.Command{
	Name: "merge", Tables: true,
	Summary: "Match rows with another table's, and mark where each came from",
	Manual: "The keys must tell the rows apart on each side marked 1: the data, or master, are on the left, and the table, or using, on the right. " +
		"Unlike in join, a missing key matches a missing key; empty text is not missing. The key _n matches by position.\n\n" +
		"The data's rows keep their order, each with its matches in the table's order, and the rows that only the table has follow. Unlike Stata's, it does not sort.\n\n" +
		"A variable that both have keeps the data's values, and has the table's in the rows that only the table has. " +
		"With update the table's values also fill those that are missing or empty text, and with update replace they overwrite the others.\n\n" +
		"_merge is 1 (master), 2 (using) or 3 (match). With update a match is 4 (match_update) if it filled a value, and 5 (match_conflict) if two values differ. " +
		"keep() and assert() take those codes or words. assert() is checked before keep(), and changes nothing if it fails.",
	Examples: []string{
		"preserve\ncollapse (mean) typical=income, by(region)\nstore regions\nrestore\nmerge m:1 region using regions, assert(match) nogenerate",
		"keep id name\nkeep in 1/5\nmerge 1:1 id using \"shops.parquet\", keepusing(income) keep(master match)",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		typed, telling := declareMerge(g), command.DeclareTelling(g)
		return func(ctx context.Context, c *command.Call) error {
			m, err := prepareMerge(ctx, c, typed)
			if err != nil {
				return err
			}
			matches, err := m.countMatches(ctx, c)
			if err == nil {
				err = m.requireUnique(ctx, c, matches)
			}
			if err != nil {
				return err
			}
			counts := m.countResults(matches)
			addsRows := counts[usingOnly] > 0 && typed.keeps(usingOnly)
			merged, code, err := m.relation(ctx, c, addsRows)
			if err == nil && *typed.update {
				err = counts.countUpdates(ctx, c, merged, code)
			}
			if err != nil {
				return err
			}
			notes, err := m.onVariables().noteNearMisses(ctx, c, counts[masterOnly], matches.strayRight(addsRows))
			if err == nil {
				err = counts.check(typed.asserted, notes)
			}
			if err != nil {
				return err
			}
			commit := c.Data.ReplaceRows
			if !addsRows && matches.repeatedRight == 0 {
				// No row is repeated or added, so a panel still holds.
				commit = c.Data.Set
			}
			if err := commit(ctx, merged.Where(counts.kept(typed, code))); err != nil {
				return err
			}
			c.State.Trace(telling.Of(m.passage(matches, counts)))
			m.report(c, counts, notes)
			return nil
		}
	},
}

// typedMerge is a merge as it was typed.
type typedMerge struct {
	kind                                *syntax.Arg[string]
	keys, keepUsing                     *syntax.Arg[syntax.VarList]
	table, generate                     *syntax.Arg[syntax.Text]
	kept, asserted                      *syntax.Arg[[]mergeResult]
	unmarked, update, replace, noReport *bool
}

func declareMerge(g *syntax.Grammar) (t typedMerge) {
	t.kind = syntax.Required(g, mergeKindForm(), "on which sides the keys are unique")
	t.keys = syntax.Required(g, syntax.Form[syntax.VarList]{Usage: "KEYS", Offer: syntax.OfferVariables, Parse: parseMergeKeys}, "the variables to match, which both have")
	g.Literal("using")
	t.table = syntax.Required(g, syntax.TableOrPath.As(inputForm.Usage), inputHelp+"; .dta may be left out")
	t.kept = syntax.Option(g, "keep", mergeResultsForm, "keep only the rows with these results")
	t.keepUsing = syntax.Option(g, "keepusing|keepus", syntax.Variables.Offering(syntax.OfferNothing), "take only these of the table's variables")
	t.asserted = syntax.Option(g, "assert", mergeResultsForm, "fail if a row has another result")
	t.generate = syntax.Option(g, "generate|gen", syntax.NewName, "the variable for the results; "+mergeMark+" by default")
	t.unmarked = g.Flag("nogenerate|nogen", "make no variable for the results")
	t.update = g.Flag("update", "fill the data's missing values from the table")
	t.replace = g.Flag("replace", "with update, also overwrite the data's values with those that the table has")
	t.noReport = g.Flag("noreport|norep", "show no table of the results")
	g.Check(func() error {
		switch {
		case t.generate.Given && *t.unmarked:
			return lang.Errorf(lang.SyntaxError, "give generate() or nogenerate, not both").At(t.generate.Span)
		case *t.replace && !*t.update:
			return lang.Errorf(lang.SyntaxError, "replace needs update").Hintf("write update replace")
		}
		return nil
	})
	return t
}

func mergeKindForm() syntax.Form[string] {
	form := syntax.Choice("1:1", "m:1", "1:m")
	choose := form.Parse
	form.Parse = func(p *syntax.Parser) string {
		if kind := p.Ahead().Word(""); kind.Text == "m:m" {
			p.Fail(lang.Errorf(lang.SyntaxError, "there is no merge m:m, which pairs the rows of a key by their accidental order").At(kind.Span).
				Hintf("add keys until one side is unique; for every pairing, write join TABLE on KEYS, validate(m:m)"))
		}
		return choose(p)
	}
	return form
}

func parseMergeKeys(p *syntax.Parser) (keys syntax.VarList) {
	for p.SeesVarItem() && !p.Sees("using") {
		keys = append(keys, p.VarRange())
	}
	if keys == nil {
		p.Expected("a key")
	}
	return keys
}

func (t typedMerge) keeps(r mergeResult) bool {
	return !t.kept.Given || slices.Contains(t.kept.Value, r)
}

func (t typedMerge) mark() syntax.Text { return t.generate.Or(syntax.Text{Text: mergeMark}) }

// merge is a join whose keys are never missing, so that they match where the variables are.
type merge struct {
	join
	typed typedMerge
	// variables are the keys as users know them. There are none for _n.
	variables []joinKey
	// rightNumber has the table's row numbers, if those are the key.
	rightNumber expr.Schema
}

func (m merge) onVariables() join { return join{left: m.left, right: m.right, keys: m.variables} }

// relation gives the data's rows with their matches, and those that only the table has if they are to be added.
// It also gives each row's mergeResult.
func (m merge) relation(ctx context.Context, c *command.Call, addsRows bool) (merged plan.Relation, code expr.Column, err error) {
	kind := plan.LeftJoin
	if addsRows {
		kind = plan.OuterJoin
	}
	left, leftPosition := m.left.Positioned()
	right, rightPosition := m.right.Positioned()
	merged = left.Join(kind, showing(right, append(slices.Clone(m.rightNumber), rightPosition)...), m.condition()).SortDistinct(plan.Ascending(leftPosition, rightPosition)...)
	inMaster, inUsing := leftPosition.Ref().Present(), rightPosition.Ref().Present()

	columns, keys := slices.Clone(m.left.Columns), m.onVariables().keyColumns()
	var values, fills, conflicts []*expr.Expr
	var places []int
	for at, column := range m.left.Columns {
		updates := *m.typed.update && !keys.Has(column.Name)
		if m.right.Columns.Index(column.Name) < 0 || !addsRows && !updates {
			continue
		}
		both, sides, err := c.Check.Stack(ctx, syntax.Text{Text: column.Name}, m.left.source(column.Name), m.right.source(column.Name))
		if err != nil {
			return merged, code, err
		}
		takes := inMaster.Not()
		if updates {
			// Empty text is what Stata's files have for missing text.
			lacking, offered := sides[0].Blank(), sides[1].Blank().Not()
			fill, conflict := expr.All(lacking, offered), expr.All(lacking.Not(), offered, equal(sides[0], sides[1]).Not())
			if fills, conflicts, takes = append(fills, fill), append(conflicts, conflict), expr.Any(takes, fill); *m.typed.replace {
				takes = expr.Any(takes, conflict)
			}
		}
		columns[at], places = both, append(places, at)
		values = append(values, expr.Apply(expr.If, sides[0].Type, takes, sides[1], sides[0]))
	}

	result := conflicted.where(expr.Any(conflicts...), updated.where(expr.Any(fills...), matched.code()))
	merged, computed := merged.Compute(plan.Unnamed(append(values, masterOnly.where(inUsing.Not(), usingOnly.where(inMaster.Not(), result)))...)...)
	for i, at := range places {
		columns[at].Field = computed[i].Field
	}
	code = computed[len(places)]
	code.Name, code.Label, code.Values = m.typed.mark().Text, "Matching result from merge", mergeLabels()
	if columns = append(columns, m.right.Columns.Without(columns)...); !*m.typed.unmarked {
		columns = append(columns, code)
	}
	return merged.Select(columns), code, nil
}
