package models

import (
	"cmp"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// model is a fit that owns its estimation sample, so what is asked of it later does not depend on
// what has since become of the data.
type model struct {
	*stats.Fit
	sample
	command, title string
	estimator      stats.Model
	spec           stats.Spec
	sums           outcomeSums
	// design is set under svy.
	design *Design
	// heading names the coefficients, if they go by another name.
	heading string
	// ratio names the exponentiated coefficients, if those were asked for.
	ratio string
	// hidden names terms that were never expected to be estimable.
	hidden []string
	// What one estimator adds to its report: counts follow the observations, and figures the other statistics.
	counts, figures figures
	notes, warnings []string
	// table is that of the coefficients, and further has those that follow the statistics.
	table   *result.Table
	further []*result.Table
	// stayers is set where the estimator left out some ids of a panel.
	stayers *stayers
	// twist is set where a prediction is more than a formula of the row's own terms.
	twist twist
	// mark is the carried column that e(sample) reads. It made the data's plan marked out of unmarked.
	mark             expr.Column
	marked, unmarked plan.Node
}

// latest holds the last model under the empty name.
const latest = state.Slot[*model](command.LastModel)

// Plans implements state.Holder.
func (m *model) Plans() []plan.Node { return []plan.Node{m.rows.Node} }

// lastModel gives the model that a command is about.
func lastModel(c *command.Call) (*model, error) {
	last, refusal := c.Check.Model(c.Name)
	if refusal != nil {
		return nil, refusal
	}
	return last.(*model), nil
}

// publish shows a model and makes it the last one.
func (e *estimation) publish(m *model) {
	c, statistics := e.call, m.statistics()
	if e.inGroup {
		c.Out.Show(e.coefficientTable(m), statistics.row())
		e.caution(m)
		return
	}
	e.markSample(m)
	saved := map[string]result.Value{"cmd": m.command, "depvar": m.outcome().Name, "sample": m.mark.Field}
	statistics.saveIn(saved)
	state.Saved.Set(c.State, "e", saved)
	latest.Set(c.State, "", m)
	m.table = e.coefficientTable(m)
	// What is shown may be cut.
	c.Out.Show(new(*m.table), statistics.table(""))
	for _, table := range m.further {
		c.Out.Show(table)
	}
	e.caution(m)
}

// markSample has the data carry e(sample). They stay the same version, so there is nothing to undo,
// and the mark is only a plan, so nothing is read or stored.
func (e *estimation) markSample(m *model) {
	data, inSample := *e.call.State.Data, cmp.Or(e.fitted, expr.All(e.condition, e.overData(e.complete()))).IsTrue()
	if previous, found := latest.Peek(e.call.State, ""); found && data.Node == previous.marked {
		// The idiom "if e(sample)" mostly chooses the very same rows again.
		if c := e.condition; c != nil && c.Op == expr.Coalesce && c.Args[0].Field == previous.mark.Field && m.Rows == previous.Rows {
			m.mark, m.marked, m.unmarked = previous.mark, previous.marked, previous.unmarked
			return
		}
		needed := false
		inSample.Walk(func(part *expr.Expr) { needed = needed || part.Field == previous.mark.Field })
		// Otherwise a loop over models would deepen the plan until it had to be stored.
		if !needed {
			data.Node = previous.unmarked
		}
	}
	rows, inSample := m.withoutLeavers(data.Relation, inSample)
	marked, mark := rows.Compute(plan.Named{Name: "e(sample)", Expr: inSample})
	m.mark, m.marked, m.unmarked = mark[0], marked.Node, data.Node
	marked.Carried = slices.Concat(data.Carried.Without(mark), mark)
	data.Relation = marked
	e.call.State.Restore(&data)
}

func (m *model) outcome() *variable { return m.variables[m.spec.Outcome.Parts[0].Variable] }

// shown lists the positions of the coefficients as tables do, with each equation's intercept last.
func (m *model) shown() (all []int) {
	for _, equation := range m.Equations {
		var slopes, intercept []int
		for j := equation.From; j < equation.To; j++ {
			if term := m.Terms[j]; term.IsIntercept() {
				intercept = []int{j}
			} else if !m.Omitted[j] || !slices.Contains(m.hidden, term.Name) {
				slopes = m.amongItsLevels(slopes, j)
			}
		}
		all = slices.Concat(all, slopes, intercept)
	}
	return all
}

// ancillary lists the positions of the parameters that are in no equation.
func (m *model) ancillary() []int {
	return everyRow(nil, len(m.Terms))[m.Equations[len(m.Equations)-1].To:]
}

// reported gives a term's estimate as a coefficient or, if that was asked for, as a ratio.
func (m *model) reported(term int) stats.Estimate {
	if m.ratio != "" && !m.Terms[term].Ancillary {
		return m.Coefficient(term).Exp()
	}
	return m.Coefficient(term)
}

// absorbed names the variables whose effects were taken out.
func (m *model) absorbed() (names []string) {
	if m.Absorbed != nil {
		for _, way := range m.Absorbed.Ways {
			names = append(names, way.Name)
		}
	}
	return names
}
