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
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// Limits on the rows times the draws of a posterior prediction, and of one that is saved.
const maxPredictiveDraws, maxSavedDraws = 4_000_000_000, 100_000_000

// predictiveKey is the Details of a model whose posterior was drawn from. It names the random numbers of its chains, of which new outcomes take stream 0.
type predictiveKey string

// predictiveSyntax is "[std interval level(P) saving(FILE)]".
type predictiveSyntax struct {
	std, interval *bool
	level         *syntax.Arg[float64]
	saving        *syntax.Arg[command.Saving]
}

func declarePredictive(g *syntax.Grammar, asked *targetSyntax) predictiveSyntax {
	s := predictiveSyntax{
		std: g.Flag("std", "with posterior_predictive, add NAME_std"), interval: g.Flag("interval", "with it, add NAME_lower and NAME_upper"),
		level:  syntax.Option(g, "level", levelForm, "the level of that interval; 95 by default"),
		saving: syntax.Option(g, "saving", command.SavingForm("draws are", ".parquet"), "with it, leave the data alone and write every draw to a Parquet file"),
	}
	g.Check(func() error {
		switch summarized := *s.std || *s.interval || s.level.Given; {
		case (summarized || s.saving.Given) && asked.statistic != posteriorStatistic:
			return lang.Errorf(lang.SyntaxError, "std, interval, level() and saving() go with posterior_predictive").Hintf("stdp gives the standard error of the linear prediction")
		case summarized && s.saving.Given:
			return lang.Errorf(lang.SyntaxError, "saving() writes the draws and adds no variable, so it goes without std, interval and level()").At(s.saving.Span)
		}
		return nil
	})
	return s
}

// fromPosterior draws an outcome for each of the posterior's draws, in each chosen row that has its terms.
func (p *prediction) fromPosterior(ctx context.Context, name syntax.Text, condition *expr.Expr, asked predictiveSyntax) error {
	c, key := p.call, p.Details.(predictiveKey)
	predictive, number := stats.Predictive{Posterior: p.Posterior, Uniform: streamsOf(string(key))(0)}, p.numbered()
	names, level := []syntax.Text{name}, 0.0
	if *asked.std {
		names = append(names, syntax.Text{Text: name.Text + "_std", Span: name.Span})
	}
	if *asked.interval || asked.level.Given {
		names, level = append(names, syntax.Text{Text: name.Text + "_lower", Span: name.Span}, syntax.Text{Text: name.Text + "_upper", Span: name.Span}), asked.level.Or(stats.UsualLevel)
	}
	if err := p.relation.Columns.RequireNew(names...); err != nil {
		return err
	}
	most := int64(maxPredictiveDraws)
	if asked.saving.Given {
		most = maxSavedDraws
	}
	rows, terms, err := p.holdTerms(ctx, number, condition, predictive.Terms(), min(most/int64(len(p.Posterior.Draws)), int64(stats.MaxHeldValues/(predictive.Terms()+12))))
	if err != nil {
		return err
	}
	if p.warnOfChanges(); asked.saving.Given {
		return saveDraws(ctx, c, asked.saving.Value, predictive, rows, terms)
	}
	found, err := predictive.Summarize(reporting(ctx, c), rows, terms, level)
	if err != nil {
		return err
	}
	var made []plan.Named
	var quoted []string
	for _, one := range names {
		values := make([]float64, len(found))
		for i, e := range found {
			values[i] = predictiveParts[strings.TrimPrefix(one.Text, name.Text)](e)
		}
		made, quoted = append(made, plan.Named{Name: one.Text, Expr: p.attach(number, rows, values)}), append(quoted, lang.QuoteName(one.Text))
	}
	c.Out.Notef("Generated %s: from %s of %s in each row.", wording.Listed(quoted), wording.Plural(len(p.Posterior.Draws), "draw"), p.outcome().Name)
	return c.Data.Set(ctx, p.relation.With(made...))
}

// predictiveParts goes by the suffix of a variable's name.
var predictiveParts = map[string]func(stats.Estimate) float64{
	"": func(e stats.Estimate) float64 { return e.Value }, "_std": func(e stats.Estimate) float64 { return e.StdErr },
	"_lower": func(e stats.Estimate) float64 { return e.Lower }, "_upper": func(e stats.Estimate) float64 { return e.Upper },
}

// holdTerms reads the numbers of the chosen rows that have a prediction, and the first so many of the model's terms in those.
func (p *prediction) holdTerms(ctx context.Context, number, condition *expr.Expr, count int, most int64) (rows []int64, terms [][]float64, _ error) {
	values, predictable := []*expr.Expr{number}, expr.All(condition, p.index(0, true, false, true).Present())
	for j := range count {
		values = append(values, p.weighted([]int{j}, func(int) float64 { return 1 }))
	}
	if p.err != nil {
		return nil, nil, p.err
	}
	chosen := p.relation.Where(predictable)
	if found, err := p.call.Query.Count(ctx, chosen); err != nil {
		return nil, nil, err
	} else if found > most {
		return nil, nil, lang.Errorf(lang.LimitExceeded, "with %s, this takes at most %s, and these are %s", wording.Plural(len(p.Posterior.Draws), "draw"), wording.Plural(most, "row"), wording.Grouped(found)).
			Hintf("choose some with if or in, or fit the model with fewer draws()")
	}
	terms = make([][]float64, count)
	err := p.call.Query.Stream(ctx, chosen.Project(plan.Unnamed(values...)...), func(batch *plan.Batch) error {
		rows = append(rows, batch.Vectors[0].Ints[:batch.Rows]...)
		for j := range terms {
			terms[j] = append(terms[j], batch.Vectors[1+j].Floats[:batch.Rows]...)
		}
		return nil
	})
	return rows, terms, err
}

// saveDraws writes a row for each draw in each of some rows. All are numbered from 1.
func saveDraws(ctx context.Context, c *command.Call, saving command.Saving, predictive stats.Predictive, rows []int64, terms [][]float64) error {
	if c.Files.Rehearsal {
		return nil
	} else if err := saving.Claim(c); err != nil {
		return err
	}
	columns := expr.Schema{expr.NewColumn("observation_index", expr.BigInt), expr.NewColumn("chain", expr.BigInt), expr.NewColumn("draw", expr.BigInt), expr.NewColumn("value", expr.Double)}
	all, own := len(predictive.Draws), make([]float64, len(terms))
	batch := &plan.Batch{Rows: all, Vectors: []plan.Vector{{}, {}, {}, {Floats: make([]float64, all)}}}
	for s := range all {
		batch.Vectors[1].Ints = append(batch.Vectors[1].Ints, int64(s/(all/predictive.Chains)+1))
		batch.Vectors[2].Ints = append(batch.Vectors[2].Ints, int64(s%(all/predictive.Chains)+1))
	}
	draws, err := c.Engines.Load(ctx, columns, func(yield func(*plan.Batch) error) error {
		for i, row := range rows {
			for j, column := range terms {
				own[j] = column[i]
			}
			predictive.Draw(batch.Vectors[3].Floats, row, own)
			batch.Vectors[0].Ints = slices.Repeat([]int64{row}, all)
			if err := cmp.Or(ctx.Err(), yield(batch)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return c.Files.Replace(ctx, saving.Path.Text, func(temporary string) error { return c.Engines.WriteParquet(ctx, draws, temporary) })
}
