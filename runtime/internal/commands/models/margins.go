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

var marginsCommand = command.Command{
	Name: "margins", Tables: true, Reach: command.Reports,
	Summary: "Average the last model's predictions, or their derivatives, at chosen values",
	Manual: "Averages what predict gives over the rows of the fit, with its weights. Each level of each factor, and each value in at(), is given to all rows in turn; " +
		"over() splits the rows instead. With dydx() it averages a variable's effect through every term that holds it: the derivative, or the change from a factor's base. " +
		"After a model of categories there are rows for each of them.\n\n" +
		"Standard errors are by the delta method. Saves r(N), and r(b1), r(se1), r(b2) and so on for the table's rows.",
	Examples: []string{
		"logit urban age hours\nmargins, at(age=(30(10)60))\nmargins, dydx(*) atmeans",
		"regress income c.age##c.age i.region\nmargins region\nmargins, dydx(age) over(urban)",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := declareMargins(g)
		return func(ctx context.Context, c *command.Call) error { return margins(ctx, c, typed) }
	},
}

var effectsCommand = command.Command{
	Name: "estat margins", Tables: true, Reach: command.Looks,
	Summary: "Show the last model's average marginal effects",
	Manual: "Each variable's effect on the probability, count or mean, through every term that holds it, averaged over the rows of the fit as they were then. " +
		"For a factor it is the change from the base level, and for a boolean the change from false to true. These are the effects of margins, dydx(*).",
	Examples: []string{"logit urban age hours\nestat margins", "regress income c.age##c.age i.region\nestat margins"},
	Declare: aboutLastModel(func(ctx context.Context, c *command.Call, m *model) error {
		q, err := newMarginsQuery(c, m, targetSyntax{})
		if err != nil {
			return err
		}
		q.addEffects(q.model.varied())
		table, _, err := q.run(ctx, m.Level)
		if err == nil {
			c.Out.Show(table)
		}
		return err
	}),
}

// maxMargins bounds the rows of the table, each of which holds a gradient and takes its share of work in every row of the data.
const maxMargins = 5000

// marginsQuery is a stats.Margins in the making, with a name for each of its parts. Its selection keeps the first error.
type marginsQuery struct {
	*selection
	model   *model
	asked   stats.Margins
	targets []target
	// linear says that xb itself was asked for.
	linear bool
	// A change that is no effect has an empty name, and so has a setting of nothing.
	changes, settings []string
	bases, notes      []string
	// narrowed says that an average is over only some of the fit's rows.
	narrowed bool
	count    int
}

func newMarginsQuery(c *command.Call, m *model, asked targetSyntax) (*marginsQuery, error) {
	if m.Predictor != nil && m.Predictor.Errorless != "" {
		return nil, lang.Errorf(lang.ExecutionError, "%s estimates one average effect, which is its coefficient, and has no other margins", m.command)
	}
	m = m.predicting()
	targets, err := m.targets(asked, c.Name)
	q := &marginsQuery{
		selection: &selection{sample: m.sample, call: c}, model: m, targets: targets, linear: asked.statistic == xbStatistic,
		asked: stats.Margins{Weight: m.spec.Weight, NoOffset: asked.noOffset, Settings: [][]stats.Fixed{nil}}, settings: []string{""},
	}
	q.variables = slices.Clone(q.variables)
	// A row may have been in the fit without its terms, but has no prediction without them.
	for _, position := range m.varied() {
		if v := *q.variables[position]; v.needed != nil {
			v.needed, q.variables[position] = nil, &v
		}
	}
	for _, t := range targets {
		q.asked.Predictions = append(q.asked.Predictions, t.formula)
	}
	return q, err
}

func margins(ctx context.Context, c *command.Call, typed *marginsSyntax) error {
	m, err := lastModel(c)
	if err != nil {
		return err
	}
	q, err := newMarginsQuery(c, m, typed.predict.Value)
	if err != nil {
		return err
	}
	q.asked.AtMeans = *typed.atMeans
	q.addSettings(typed.factors.Value, *typed.at)
	if typed.effects.Given {
		q.addEffects(q.named(typed.effects.Value))
	} else {
		q.asked.Changes, q.changes = []stats.Change{{}}, []string{""}
	}
	if q.err == nil && (typed.rows.Given() || typed.over.Given) {
		q.err = q.narrow(ctx, typed.rows, typed.over.Value)
	}
	level := typed.level.Or(stats.UsualLevel)
	table, found, err := q.run(ctx, level)
	if err != nil {
		return err
	}
	table.Notes = slices.Concat(table.Notes, []string{"From " + wording.Plural(q.count, "observation") + "."}, q.notes)
	c.Out.Show(table)
	estimates := make([]stats.Estimate, len(found))
	for i, margin := range found {
		estimates[i] = margin.Estimate
	}
	saved := numbered(estimates)
	saved.count("", "N", q.count)
	state.Saved.Set(c.State, "r", saved.saveIn(map[string]result.Value{command.Unlisted: q.plottable(found, *typed.at, level)}))
	return nil
}

// varied lists the variables in the terms.
func (m *model) varied() (positions []int) {
	for _, term := range m.Terms {
		for _, part := range term.Parts {
			if !slices.Contains(positions, part.Variable) {
				positions = append(positions, part.Variable)
			}
		}
	}
	return positions
}

// requireMeaning refuses what would need the fixed effects. The model has no variance for those, and
// they leave an average of xb alone only because they average zero over all rows.
func (q *marginsQuery) requireMeaning() error {
	if twist := q.model.twist; twist != nil {
		return twist.refuseMargins(q)
	}
	if q.model.Absorbed == nil || q.linear || q.targets[0].kind == stats.ProbabilityWithoutEffect {
		return nil
	}
	if _, conditional := q.model.estimator.(stats.ConditionalLogit); conditional {
		return lang.Errorf(lang.ExecutionError, "%s depends on the fixed effects, which xtlogit does not estimate well enough to average over", q.model.meaning()).
			Hintf("add predict(xb) for the log odds, or predict(pu0) to take the effects as 0, as Stata does")
	}
	if !q.targets[0].isLinear() {
		return lang.Errorf(lang.ExecutionError, "%s depends on the fixed effects, whose standard errors are not known", q.model.meaning()).
			Hintf("margins, dydx(*) predict(xb) gives the effects on the linear prediction; for the rest, fit the groups as factors")
	}
	if q.narrowed && q.changes[0] == "" {
		return lang.Errorf(lang.ExecutionError, "the mean of only some rows depends on their fixed effects, whose standard errors are not known").
			Hintf("add predict(xb) to leave the effects out")
	}
	return nil
}

// requireRoom fails unless the table can have a row for each of some counts multiplied.
func (q *marginsQuery) requireRoom(counts ...int) bool {
	rows := len(q.targets)
	for _, count := range counts {
		rows = min(rows*count, maxMargins+1)
	}
	if rows > maxMargins {
		q.fail(tooManyMargins())
	}
	return q.err == nil
}

func tooManyMargins() *lang.Error {
	return lang.Errorf(lang.LimitExceeded, "a table of margins may have at most %s", wording.Plural(maxMargins, "row")).Hintf("ask for fewer values at a time")
}
