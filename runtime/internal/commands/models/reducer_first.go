package models

import (
	"context"
	"math"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
)

// extraSum is one over the sample that a command wants for itself.
type extraSum struct {
	into *float64
	of   *expr.Expr
}

// look makes a pass for what firstTotals finds on the side, unless one has been made.
func (r *reducer) look(ctx context.Context) (err error) {
	if !r.looked {
		_, err = r.firstTotals(ctx, nil)
	}
	return err
}

// firstTotals also finds what a scan does on the side: the rows that are left out, the variables to blame, and any value that is
// not admitted. So it reads the incomplete rows too, and each total passes over them.
func (r *reducer) firstTotals(ctx context.Context, totals []stats.Total) ([]float64, error) {
	r.looked = true
	t := r.translator(r.rows)
	complete := t.fields(r.complete())[0]
	rows, statistics := t.statistics(totals, complete)
	var readers []func(float64) error
	ask := func(op expr.Op, of *expr.Expr, read func(float64) error) {
		statistics, readers = append(statistics, raw(op, of)), append(readers, read)
	}
	*r.left = leftOut{lacking: make([]bool, len(r.variables))}
	ask(expr.Sum, oneWhere(complete.Not()), func(count float64) error {
		if count > 0 {
			r.left.rows = int(count)
		}
		return nil
	})
	for j, v := range r.variables {
		ask(expr.Max, oneWhere(v.sufficient().Not()), func(lacks float64) error {
			r.left.lacking[j] = lacks > 0
			return nil
		})
		v.askWitnesses(complete, ask)
	}
	for _, sum := range r.extra {
		ask(expr.Sum, sum.of.Only(complete), func(value float64) error {
			*sum.into = value
			return nil
		})
	}
	values, err := r.fetch(ctx, rows, statistics)
	for i := 0; err == nil && i < len(readers); i++ {
		err = readers[i](values[len(totals)+i])
	}
	return values[:len(totals)], err
}

// askWitnesses has admit judge a variable's extremes, a fraction if it has any, and NaN if it has that.
func (v *variable) askWitnesses(complete *expr.Expr, ask func(expr.Op, *expr.Expr, func(float64) error)) {
	if v.admit == nil {
		return
	}
	value := v.value.Only(complete)
	// A statistic of no values comes as NaN, too.
	admit := func(witness float64) error {
		if math.IsNaN(witness) {
			return nil
		}
		return v.admit(witness)
	}
	ask(expr.Min, value, admit)
	ask(expr.Max, value, admit)
	ask(expr.Max, value.Only(expr.Relate(expr.NotEqual, value, raw(expr.Floor, value))), admit)
	ask(expr.Max, oneWhere(expr.Apply(expr.Equal, expr.Boolean, value, expr.Real(math.NaN()))), func(found float64) error {
		if found > 0 {
			return v.admit(math.NaN())
		}
		return nil
	})
}
