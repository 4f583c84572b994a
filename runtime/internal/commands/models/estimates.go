package models

import (
	"cmp"
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// stored holds the models that were given names.
const stored state.Slot[named] = "estimates"

// named is a model without its rows, so that it keeps no data alive.
type named struct {
	fitted *model
	name   string
	// order is the place of the name among those that were stored.
	order int
}

var storeCommand = command.Command{
	Name: "estimates store", Aliases: []string{"est store", "est sto"},
	Summary:  "Keep the last model under a name",
	Manual:   "A stored model holds no rows, and outlives the data that it was fitted to. A name that is in use is given to the new model.",
	Examples: []string{"regress income age\nestimates store simple"},
	Declare: func(g *syntax.Grammar) command.Run {
		name := syntax.Required(g, syntax.NewName, "the model's name in estimates table and coefplot")
		return func(_ context.Context, c *command.Call) error {
			m, err := lastModel(c)
			if err != nil {
				return err
			}
			kept := *m
			kept.rows, kept.marked, kept.unmarked = plan.Relation{}, nil, nil
			entry, verb := named{&kept, name.Value.Text, len(stored.Names(c.State))}, "Stored"
			if earlier, exists := stored.Peek(c.State, entry.name); exists {
				entry.order, verb = earlier.order, "Replaced"
			}
			stored.Set(c.State, entry.name, entry)
			c.Out.Notef("%s the estimates %s.", verb, lang.QuoteName(entry.name))
			return nil
		}
	},
}

// comparisonSyntax is "[NAMES] [, keep(TERMS) drop(TERMS) coeflabels(…) nolabel]".
type comparisonSyntax struct {
	names, keep, drop *syntax.Arg[[]syntax.Text]
	labels            *syntax.Arg[[]termLabel]
	noLabel           *bool
}

func declareComparison(g *syntax.Grammar, namesHelp string) comparisonSyntax {
	names := syntax.Form[[]syntax.Text]{Usage: "NAMES", Parse: syntax.List(func(p *syntax.Parser) syntax.Text { return p.Name("a stored model's name") })}
	return comparisonSyntax{
		names:   syntax.Optional(g, names, namesHelp),
		keep:    syntax.Option(g, "keep", choicesForm, "show only these terms, in this order; i.x stands for all its levels, and * for any text"),
		drop:    syntax.Option(g, "drop", choicesForm, "do not show these terms"),
		labels:  syntax.Option(g, "coeflabels|coeflabel|coefl|varlabels", termLabelsForm, "labels of your own for terms, factors or variables"),
		noLabel: g.Flag("nolabel|nol", "show variables' names, not their labels"),
	}
}

// comparison sets the terms of several models side by side.
type comparison struct {
	models []named
	// references holds each model's, by product.
	references []map[string][]reference
	lines      []line
	naming     naming
}

// compare takes the models that were named, or else those of the fallback, or else the last.
func (s comparisonSyntax) compare(c *command.Call, fallback []string) (all comparison, err error) {
	if all, err = s.whole(c, fallback, false); err != nil {
		return all, err
	}
	all.lines, err = s.choose(all)
	return all, err
}

// whole is compare before keep() and drop(), and with the ancillary parameters if they are asked for.
func (s comparisonSyntax) whole(c *command.Call, fallback []string, ancillary bool) (all comparison, err error) {
	if all.models, err = s.models(c, fallback); err != nil {
		return all, err
	}
	for _, entry := range all.models {
		all.references = append(all.references, entry.fitted.references())
	}
	if all.naming, err = all.named(!*s.noLabel, s.labels.Value); err != nil {
		return all, err
	}
	all.lines = all.allLines(ancillary)
	return all, nil
}

// choose gives the lines that keep() and drop() leave.
func (s comparisonSyntax) choose(all comparison) ([]line, error) {
	kept, err := all.ranks(s.keep.Value)
	if err != nil {
		return nil, err
	}
	dropped, err := all.ranks(s.drop.Value)
	lines := slices.DeleteFunc(slices.Clone(all.lines), func(l line) bool { return s.keep.Given && kept[l.key] == 0 || dropped[l.key] > 0 })
	slices.SortStableFunc(lines, func(a, b line) int { return kept[a.key] - kept[b.key] })
	return lines, err
}

func (s comparisonSyntax) models(c *command.Call, fallback []string) (models []named, err error) {
	for _, name := range s.names.Value {
		entry, found := stored.Get(c.State, name.Text)
		if !found {
			return nil, lang.Errorf(lang.ExecutionError, "no estimates are stored as %s", lang.QuoteName(name.Text)).At(name.Span).
				Hintf("estimates store NAME keeps the last model").Suggest(name.Text, stored.Names(c.State))
		}
		if !slices.Contains(models, entry) {
			models = append(models, entry)
		}
	}
	if models != nil {
		return models, nil
	}
	for _, name := range fallback {
		entry, _ := stored.Get(c.State, name)
		models = append(models, entry)
	}
	if models != nil {
		slices.SortStableFunc(models, func(a, b named) int { return a.order - b.order })
		return models, nil
	}
	m, err := lastModel(c)
	if err != nil {
		return nil, err
	}
	return []named{{fitted: m, name: m.command}}, nil
}

// asData gives a row for each term of each model. Models may differ in whether they show ratios, so these are always coefficients.
func (all comparison) asData() *result.Table { return all.asDataAt(stats.UsualLevel) }

func (all comparison) asDataAt(level float64) *result.Table {
	table := estimateTable("", "Coefficient", 0, level)
	table.Columns = slices.Insert(table.Columns, 0, result.Column{Name: "Model", Key: true})
	for i, entry := range all.models {
		for _, l := range all.lines {
			if j, has := l.terms[i]; has {
				estimate := noEstimate()
				if !entry.fitted.Omitted[j] {
					estimate = entry.fitted.AtLevel(level).Coefficient(j)
				}
				table.Rows = append(table.Rows, slices.Insert(estimateRow(entry.fitted.Terms[j].Name, estimate), 0, result.Value(entry.name)))
			}
		}
	}
	return table
}

// outcomeCaption names a model's outcome for readers.
func (s comparisonSyntax) outcomeCaption(m *model) string {
	if *s.noLabel {
		return m.outcome().Name
	}
	return cmp.Or(m.outcome().Label, m.outcome().Name)
}
