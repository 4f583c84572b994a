package plan_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

func TestWhatNeedsStoring(t *testing.T) {
	draw := expr.Apply(expr.Uniform, expr.Double, expr.String("key"), rowID.Expr)
	for name, c := range map[string]struct {
		plan.Relation
		costly bool
	}{
		"a source":             {files(), false},
		"row-wise steps":       {files().With(doubled).Where(x.Ref().Present()).Slice(1, 2), false},
		"row numbers":          {files().With(rowID), false},
		"a stack":              {stacked(files(), files().Where(x.Ref().Present())), false},
		"a repeat":             {repeated(files()), false},
		"a short dictionary":   {lookedUp(files(), 1000), false},
		"a long dictionary":    {lookedUp(files(), 1001), true},
		"a sort":               {sorted(files()), true},
		"a slice of a sort":    {sorted(files()).Slice(0, 1), true},
		"numbers of a sort":    {sorted(files()).With(rowID), true},
		"a stack of a sort":    {stacked(files(), sorted(files())), true},
		"a repeat of a sort":   {repeated(sorted(files())), true},
		"a statistic by group": {files().With(byGroup).With(doubled), true},
		"groups":               {files().Aggregate(expr.Schema{g}), true},
		"a join":               {files().Join(plan.SemiJoin, stored().Fresh(), expr.Bool(true)), true},
		"a random column":      {files().With(plan.Named{Name: "u", Expr: draw}), true},
		"a random filter":      {files().Where(expr.Relate(expr.Less, draw, expr.Real(0.5))), true},
	} {
		if plan.NeedsStoring(c.Relation) != c.costly {
			t.Errorf("%s: NeedsStoring is %v", name, !c.costly)
		}
	}
}

// stepsUntilStored applies a step again and again, and gives the first turn after which the plan needs storing.
func stepsUntilStored(step func(r plan.Relation, turn int) plan.Relation) int {
	r, turn := files(), 0
	for ; !plan.NeedsStoring(r) && turn < 300; turn++ {
		r = step(r, turn)
	}
	return turn
}

func TestADeepPlanNeedsStoring(t *testing.T) {
	replace := func(levels int) func(plan.Relation, int) plan.Relation {
		return func(r plan.Relation, _ int) plan.Relation {
			value := r.Columns[0].Ref()
			for range levels {
				value = expr.Apply(expr.Negate, expr.Double, value)
			}
			return r.With(plan.Named{Name: "x", Expr: value})
		}
	}
	for name, c := range map[string]struct {
		step func(plan.Relation, int) plan.Relation
		want int
	}{
		"each reads the last":       {replace(1), 101},
		"each is sixty levels deep": {replace(60), 26},
		"filters":                   {func(r plan.Relation, _ int) plan.Relation { return r.Where(x.Ref().Present()) }, 101},
		"look-ups share a step":     {func(r plan.Relation, _ int) plan.Relation { return lookedUp(r, 2) }, 300},
		"independent columns share one": {func(r plan.Relation, turn int) plan.Relation {
			return r.With(plan.Named{Name: fmt.Sprint("v", turn), Expr: doubled.Expr})
		}, 300},
		"200 columns count as one more": {func(r plan.Relation, _ int) plan.Relation {
			return r.Project(slices.Repeat([]plan.Named{doubled}, 200)...)
		}, 100},
	} {
		if got := stepsUntilStored(c.step); got != c.want {
			t.Errorf("%s: stored after %d steps, not %d", name, got, c.want)
		}
	}
}
