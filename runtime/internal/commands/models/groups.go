package models

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Limits on a model or a test under by: its groups, and the rows of its tables.
const (
	MaxGroups    = 10_000
	maxGroupRows = 1_000_000
)

// eachGroup has work done on the selection or, under by, on each group's part of it. All variables must have been added.
func (s *selection) eachGroup(ctx context.Context, work func(*selection) error) (grouped bool, err error) {
	keys, err := s.call.Check.By()
	switch {
	case s.err != nil || err != nil:
		return false, cmp.Or(s.err, err)
	case len(keys) == 0:
		return false, work(s)
	}
	groups, err := s.groups(ctx, keys)
	if err != nil {
		return true, err
	}
	counts := make([]int64, len(groups))
	for i, group := range groups {
		counts[i], _ = group[len(keys)].(int64)
	}
	parts, err := s.rowsOfGroups(ctx, keys, counts)
	if err != nil {
		return true, err
	}
	report := groupReport{keys: keys}
	for i, group := range groups {
		blocks, err := s.call.Out.Apart(func() error { return work(s.over(parts[i])) })
		switch mistake, isOurs := errors.AsType[*lang.Error](err); {
		case ctx.Err() != nil:
			return true, ctx.Err()
		case err == nil:
			report.add(group[:len(keys)], blocks)
		case isOurs && mistake.Kind == lang.ExecutionError:
			report.addFailure(group[:len(keys)], mistake)
		default:
			return true, err
		}
		if report.rows > maxGroupRows {
			return true, lang.Errorf(lang.LimitExceeded, "the groups' tables may have at most %s in all", wording.Plural(maxGroupRows, "row")).
				Hintf("choose some groups with if, or take a factor out with absorb()")
		}
	}
	return true, report.show(s.call.Out)
}

// groups gives the labelled keys of each group that has chosen rows, and then the count of those.
func (s *selection) groups(ctx context.Context, keys expr.Schema) ([][]result.Value, error) {
	groups, err := s.call.Query.Fetch(ctx, s.rows.Group(keys, plan.Named{Expr: expr.RowCount()}).Slice(0, MaxGroups+1))
	switch {
	case err != nil:
		return nil, err
	case len(groups) == 0:
		return nil, lang.Errorf(lang.ExecutionError, "there are no rows, and so no groups")
	case len(groups) > MaxGroups:
		return nil, lang.Errorf(lang.LimitExceeded, "%s takes at most %s under by, and these are more", s.call.Name, wording.Plural(MaxGroups, "group")).
			Hintf("choose some with if, and collect the parts with into(NAME, append)")
	}
	tabular.ApplyLabels(keys, groups)
	return groups, nil
}

// read gives the columns from which the variables' values come.
func (s sample) read() (columns expr.Schema) {
	for _, v := range s.variables {
		v.value.Walk(func(part *expr.Expr) {
			if part.Op == expr.Ref && !slices.Contains(columns.Fields(), part.Field) {
				column := part.Column(string(part.Field))
				column.Field = part.Field
				columns = append(columns, column)
			}
		})
	}
	return columns
}

// over gives the selection on one group's rows, in which no level has been met yet.
func (s *selection) over(rows plan.Relation) *selection {
	part := *s
	part.rows, part.variables, part.inGroup = rows, make([]*variable, len(s.variables)), true
	for i, v := range s.variables {
		own := *v
		if v.levels != nil {
			own.levels = plan.NewLevels(v.levels.Type)
		}
		if v.factor != nil {
			own.factor = new(*v.factor)
		}
		part.variables[i] = &own
	}
	return &part
}

// fitEach is eachGroup for a model.
func (e *estimation) fitEach(ctx context.Context, fit func(*estimation) error) error {
	var bases [][]string
	grouped, err := e.eachGroup(ctx, func(part *selection) error {
		own := *e
		own.selection = part
		err := fit(&own)
		if err == nil && (bases == nil || !slices.Equal(own.bases, bases[0])) {
			bases = append(bases, own.bases)
		}
		return err
	})
	if err != nil || !grouped {
		return err
	}
	c := e.call
	if len(bases) > 1 {
		c.Out.Warnf("The groups do not all have the same base levels, so one term may mean different things; ib3.x makes 3 the base in all.")
	}
	state.Saved.Delete(c.State, "e")
	command.LastModel.Set(c.State, "", groupFits{c.Name})
	return nil
}

// groupFits stands for the last model after by. Stata keeps the last group's fit, which would pass for that of all the rows.
type groupFits struct{ command string }

// Term implements command.Model.
func (g groupFits) Term(name syntax.Text) (_, _ result.Value, _ *lang.Error) {
	return nil, nil, g.Refusal(name.Text)
}

// Refusal implements command.Model.
func (g groupFits) Refusal(written string) *lang.Error {
	return lang.Errorf(lang.ExecutionError, "%s needs one model, but the last %s fitted one for each group", written, g.command).
		Hintf("into(NAME STATS) keeps every group's coefficients and statistics as tables; or fit one group, with if in the place of by")
}
