package labels

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// maxCodes is Stata's limit on a set of value labels too.
const maxCodes = 65_536

var encodeCommand = command.Command{
	Name: "encode", Across: true,
	Summary: "Turn text into labelled codes",
	Manual: "The distinct texts get the codes 1, 2 and so on in sorted order, and become their labels. The set of labels is named after the new variable. " +
		"If that set exists, its codes are used and other texts are added after them, so label define can choose the order.",
	Examples: []string{
		"encode region, generate(area)\ntabulate area, nolabel",
		"label define compass 1 north 2 east 3 south\nencode region, replace label(compass)\ntabulate region",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		conversion := declareConversion(g, "the text variable")
		label := syntax.Option(g, "label", setName, "the set of labels to use or to make")
		return func(ctx context.Context, c *command.Call) error {
			source, name, err := conversion.resolve(c)
			if err != nil {
				return err
			}
			if source.Type != expr.Varchar {
				return lang.Errorf(lang.TypeMismatch, "encode needs text, but %s is %s", lang.QuoteName(source.Name), source.Type.Domain()).
					At(conversion.source.Span).Hintf("label values labels numbers, and string() turns any value into text")
			}
			texts, err := distinctTexts(ctx, c, source)
			if err != nil {
				return err
			}
			set, codes, err := assignCodes(ctx, c, cmp.Or(label.Value.Text, name), texts)
			if err != nil {
				return err
			}
			relation, code := dictionary{codes, texts}.lookUp(c.State.Data.Relation, source)
			c.Out.Notef("Encoded %s: %s.", conversion, wording.Plural(len(texts), "code"))
			return keep(ctx, c, relation, plan.Named{Name: name, Expr: code}, source.Label, set)
		}
	},
}

func distinctTexts(ctx context.Context, c *command.Call, source expr.Column) ([]string, error) {
	rows, err := c.Query.Fetch(ctx, c.State.Data.Where(source.Ref().Present()).Group(expr.Schema{source}).Slice(0, maxCodes+1))
	if len(rows) > maxCodes {
		return nil, lang.Errorf(lang.LimitExceeded, "%s has more than %s distinct values", lang.QuoteName(source.Name), wording.Grouped(maxCodes)).
			Hintf("text can serve as it is for groups, panels and joins; destring turns digits into numbers")
	}
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i], _ = row[0].(string)
	}
	return texts, err
}

// assignCodes gives each text its code in the named set, which it makes or extends.
func assignCodes(ctx context.Context, c *command.Call, name string, texts []string) (*expr.ValueLabels, []int64, error) {
	set, old := &expr.ValueLabels{Name: name, Texts: map[int64]string{}}, findSet(c, name)
	if old != nil {
		maps.Copy(set.Texts, old.Texts)
	}
	codeOf, last := map[string]int64{}, int64(0)
	for _, code := range slices.Backward(slices.Sorted(maps.Keys(set.Texts))) {
		codeOf[set.Texts[code]], last = code, max(last, code)
	}
	codes := make([]int64, len(texts))
	var added []string
	for i, text := range texts {
		if _, known := codeOf[text]; !known {
			if last == math.MaxInt64 {
				return nil, nil, lang.Errorf(lang.LimitExceeded, "the value labels %s have no code left for %q", name, text)
			}
			last++
			codeOf[text], set.Texts[last], added = last, text, append(added, text)
		}
		codes[i] = codeOf[text]
	}
	switch {
	case len(set.Texts) == 0:
		return nil, nil, nil
	case old == nil:
		return set, codes, nil
	case added == nil:
		c.Out.Asidef("The codes are those of the value labels %s.", lang.QuoteName(name))
		return old, codes, nil
	}
	c.Out.Warnf("Added to the value labels %s: %s.", lang.QuoteName(name), wording.Listed(added))
	return set, codes, replaceSet(ctx, c, name, set)
}
