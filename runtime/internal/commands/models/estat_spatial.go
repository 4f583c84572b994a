package models

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var spatialTestsCommand = command.Command{
	Name: "estat spatial", Tables: true, Reach: command.Reports,
	Summary: "Test the residuals for dependence between neighbours, after regress",
	Manual: "Moran's I is their correlation with those of their neighbours. The Lagrange multiplier tests point to a model of spregress; each robust one allows for the other kind of dependence. " +
		neighboursManual + " Saves r(moran), r(z) and r(p).",
	Examples: []string{examplePlaces + "regress price skill\nestat spatial, coord(north east)"},
	Declare: func(g *syntax.Grammar) command.Run {
		places := declarePlaces(g)
		return func(ctx context.Context, c *command.Call) error {
			m, err := lastModel(c)
			if err != nil {
				return err
			}
			if _, linear := m.estimator.(stats.Linear); !linear {
				return m.unsuited(c, "regress")
			} else if m.Absorbed != nil || m.spec.Weight != nil {
				return lang.Errorf(lang.ExecutionError, "these tests hold for least squares without weights or absorbed effects").Hintf("fit the model again without them; i.x gives fixed effects as terms")
			}
			rule, err := places.read(ctx, c)
			if err != nil {
				return err
			}
			return m.testSpace(ctx, c, rule)
		}
	},
}

func (m *model) testSpace(ctx context.Context, c *command.Call, rule *placing) error {
	s := &selection{sample: m.sample, call: c}
	s.variables = slices.Clone(s.variables)
	if present, err := m.inPresentData(ctx, c); err != nil {
		return err
	} else if present && c.State.Data.Node != m.marked {
		s.rows = c.State.Data.Where(m.mark.Ref().IsTrue())
	}
	s.rows = s.rows.Where(m.complete())
	w, notes, err := rule.neighbours(ctx, s, rule.add(s), len(m.Terms))
	if s.left.rows > 0 {
		return lang.Errorf(lang.ExecutionError, "%s of the fit cannot be placed", wording.Plural(s.left.rows, "row")).At(rule.variables[0].Span).
			Hintf("fit the model again with if %s != null", lang.QuoteName(s.variables[slices.Index(s.left.lacking, true)].Name))
	} else if err != nil {
		return err
	}
	found, err := stats.DiagnoseSpace(ctx, s.stream(), m.spec, w)
	if err != nil {
		return explain(err)
	}
	table := testTable("Tests of spatial dependence", found.Multipliers, "")
	table.Rows = slices.Insert(table.Rows, 0, []result.Value{"Moran I", number(found.Moran), nil, nil}, []result.Value{"Moran z", number(found.Deviate.Statistic), nil, number(found.Deviate.P)})
	table.Notes = notes
	c.Out.Show(table)
	var f figures
	f.real("", "moran", found.Moran)
	f.real("", "z", found.Deviate.Statistic)
	f.p("", "p", found.Deviate.P)
	state.Saved.Set(c.State, "r", f.saveIn(map[string]result.Value{}))
	return nil
}
