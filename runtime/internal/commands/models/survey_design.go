package models

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Design is a survey's design as it is in all the rows, whichever of them a command goes on to use.
type Design struct {
	// Weight and the other variables are each one column, or none.
	Weight, unit, stratum, correction expr.Schema
	counted                           stats.Design
	// levels has the code of each stratum.
	levels     *plan.Levels
	rows       int
	population float64
}

// DeclaredDesign reads the design that svyset declared. It is nil without the prefix svy.
func DeclaredDesign(ctx context.Context, c *command.Call) (*Design, error) {
	data, err := c.Data.Active()
	switch {
	case err != nil || !c.Check.Surveyed():
		return nil, err
	case data.Survey == nil:
		return nil, lang.Errorf(lang.ExecutionError, "svy needs a survey design, and none is declared").Hintf("write svyset PSU [pweight=W], strata(VAR) first")
	}
	declared := func(field expr.Field) expr.Schema {
		if column, named := data.Declared(field); named {
			return expr.Schema{column}
		}
		return nil
	}
	d := &Design{Weight: declared(data.Survey.Weight), unit: declared(data.Survey.Unit), stratum: declared(data.Survey.Strata), correction: declared(data.Survey.Correction)}
	return d, d.read(ctx, c, data.Relation)
}

// DesignOfWeight gives the design that a pweight stands for: one stratum, whose units are those rows that have a weight above 0.
func DesignOfWeight(ctx context.Context, c *command.Call, rows plan.Relation, weight expr.Column) (*Design, error) {
	d := &Design{Weight: expr.Schema{weight}}
	return d, d.read(ctx, c, rows.Where(expr.Relate(expr.Greater, asNumber(weight), expr.Real(0))))
}

// stratumRow is what one query tells of each stratum.
type stratumRow struct {
	rows, units, weight, leastCorrection, mostCorrection float64
}

func (d *Design) read(ctx context.Context, c *command.Call, rows plan.Relation) error {
	units, weight, correction := expr.RowCount(), expr.Real(1), expr.Real(0)
	if d.unit != nil {
		units = expr.Statistic(expr.CountDistinct, d.unit[0].Ref())
	}
	if d.Weight != nil {
		weight = asNumber(d.Weight[0])
	}
	if d.correction != nil {
		correction = asNumber(d.correction[0])
	}
	if d.stratum != nil {
		d.levels = plan.NewLevels(d.stratum[0].Held())
	}
	if err := d.requireComplete(ctx, c, rows); err != nil {
		return err
	}
	each := rows.Group(d.stratum, plan.Unnamed(expr.RowCount(), units, expr.Statistic(expr.Sum, weight), expr.Statistic(expr.Min, correction), expr.Statistic(expr.Max, correction))...)
	values := each.Columns.Refs()
	for j := len(d.stratum); j < len(values); j++ {
		values[j] = values[j].CastTo(expr.Double)
	}
	each = each.Project(plan.Unnamed(values...)...)
	return c.Query.Stream(ctx, each.Select(each.Columns.AsHeld()), func(batch *plan.Batch) error {
		if d.levels != nil {
			d.levels.Meet(nil, &batch.Vectors[0], everyRow(nil, batch.Rows))
		}
		v := batch.Vectors[len(d.stratum):]
		for i := range batch.Rows {
			if err := d.add(stratumRow{v[0].Floats[i], v[1].Floats[i], v[2].Floats[i], v[3].Floats[i], v[4].Floats[i]}); err != nil {
				return err
			}
		}
		return nil
	})
}

// requireComplete refuses rows whose place in the design is unknown, since leaving them out would change it.
func (d *Design) requireComplete(ctx context.Context, c *command.Call, rows plan.Relation) error {
	columns, counts := slices.Concat(d.Weight, d.unit, d.stratum, d.correction), []*expr.Expr{expr.RowCount()}
	for _, column := range columns {
		counts = append(counts, expr.Statistic(expr.Count, column.Ref()))
	}
	present, err := c.Query.Counts(ctx, rows, counts...)
	if err != nil {
		return err
	} else if present[0] == 0 {
		return lang.Errorf(lang.ExecutionError, "there are no rows in the survey design")
	}
	for j, column := range columns {
		if name, missing := lang.QuoteName(column.Name), present[0]-present[1+j]; missing > 0 {
			mistake := lang.Errorf(lang.ExecutionError, "%s is part of the survey design, but is missing in %s", name, wording.Plural(missing, "row"))
			if j < len(d.Weight) {
				return mistake.Hintf("replace %s = 0 if missing(%[1]s) keeps such rows in the design and out of the estimates; then svyset again", name)
			}
			return mistake.Hintf("if they were not sampled, write drop if missing(%s); else fill it in, and svyset again", name)
		}
	}
	return nil
}

// add checks the next stratum.
func (d *Design) add(s stratumRow) error {
	place := "the design"
	if d.levels != nil {
		place = fmt.Sprintf("the stratum %s=%s", d.stratum[0].Name, result.Text(d.levels.Value(len(d.counted.Strata))))
	}
	fraction := s.leastCorrection
	switch {
	case s.units < 2 && d.levels == nil:
		return lang.Errorf(lang.ExecutionError, "the design has only one unit, which gives no variance")
	case s.units < 2:
		return lang.Errorf(lang.ExecutionError, "%s has only one unit, which gives no variance", place).
			Hintf("join it to a similar stratum, giving its unit a number of its own there, and svyset again")
	case s.leastCorrection != s.mostCorrection:
		return lang.Errorf(lang.ExecutionError, "fpc() must be the same throughout a stratum, but in %s, %s runs from %g to %g",
			place, lang.QuoteName(d.correction[0].Name), s.leastCorrection, s.mostCorrection)
	case fraction > 1 && fraction < s.units:
		return lang.Errorf(lang.ExecutionError, "%s has %s, but %s says that they were drawn from %g", place, wording.Plural(int(s.units), "unit"), lang.QuoteName(d.correction[0].Name), fraction).
			Hintf("fpc() is the stratum's population of units or, if at most 1, the share of them that was drawn")
	case fraction > 1:
		fraction = s.units / fraction
	}
	d.counted.Strata = append(d.counted.Strata, stats.Stratum{Units: int(s.units), Fraction: fraction})
	d.rows, d.population = d.rows+int(s.rows), d.population+s.weight
	return nil
}

// Note describes the design in a sentence, for under a table.
func (d *Design) Note() string {
	parts := []string{wording.Plural(d.counted.Units(), "unit")}
	if d.unit != nil {
		parts[0] += " of " + d.unit[0].Name
	}
	if d.stratum != nil {
		parts[0] += fmt.Sprintf(" in %s strata of %s", wording.Grouped(len(d.counted.Strata)), d.stratum[0].Name)
	}
	if d.correction != nil {
		parts = append(parts, "drawn without replacement")
	}
	return "Survey design: " + strings.Join(parts, ", ") + "."
}
