package command

import (
	"context"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// Data is the active dataset and the named tables. It decides what stays a plan and what is stored.
type Data struct {
	command string
	state   *state.Draft
	engines *engine.Job
	query   *Query
	out     *Output
	// postponed leaves it to the command around this one to store the data.
	postponed bool
}

// Active gives the active dataset, or a NoDataset error.
func (d *Data) Active() (*state.Dataset, error) {
	if d.state.Data == nil {
		return nil, lang.Errorf(lang.NoDataset, "%s needs data, and none are loaded", d.command).Hintf("load a file first, with use FILE")
	}
	return d.state.ReadData(), nil
}

// Table gives a named table, or an UnknownTable error.
func (d *Data) Table(name syntax.Text) (*state.Dataset, error) {
	if table, found := state.Tables.Get(d.state, name.Text); found {
		return table, nil
	}
	return nil, lang.Errorf(lang.UnknownTable, "no table named %s", name.Text).At(name.Span).
		Hintf("store NAME makes a named table, and tables lists them").Suggest(name.Text, state.Tables.Names(d.state))
}

// Activate makes a dataset the active one. A lazy dataset is not read; an eager one must
// read only stored tables and private files, and has its rows counted.
func (d *Data) Activate(ctx context.Context, data state.Dataset) error {
	if len(data.Columns) == 0 {
		return errNoVariablesLeft()
	}
	return d.activate(ctx, data)
}

func errNoVariablesLeft() *lang.Error {
	return lang.Errorf(lang.ExecutionError, "that would leave no variables")
}

func (d *Data) activate(ctx context.Context, data state.Dataset) (err error) {
	if wasJustSorted := len(data.Order) > 1; wasJustSorted {
		data.Bysorted = nil
	}
	data.Columns, data.Lazy = d.withSetsApart(data.Columns), data.Lazy || d.query.IsRemote(data.Relation)
	d.meetSets(data.Columns)
	if d.postponed {
		d.state.Advance(data)
		return nil
	}
	keepsRows, staysPlan := d.keepsRows(&data), !plan.NeedsStoring(data.Relation)
	if staysPlan {
		staysPlan, err = d.engines.Holds(ctx, data.Relation)
	}
	switch {
	case err != nil:
	case !staysPlan:
		err = d.materialize(ctx, &data)
	case !data.Lazy:
		data.Rows, err = d.query.Count(ctx, data.Relation)
	}
	if err == nil {
		data.Passage = d.passageTo(&data, keepsRows)
		d.state.Advance(data)
	}
	return err
}

// Set replaces the active data with a relation made from them. It stores a plan that is costly
// or that the lazy engine cannot run, which makes the data eager; any other plan is just kept.
func (d *Data) Set(ctx context.Context, relation plan.Relation) error {
	data := *d.state.Data
	if len(relation.Columns) == 0 && len(data.Columns) > 0 {
		return errNoVariablesLeft().Hintf("clear removes all the data")
	}
	before := data.Relation
	data.Relation = relation
	if err := d.activate(ctx, data); err != nil {
		return err
	}
	d.forget(func(one state.Declaration) string {
		if d.state.Data.Bears(one) {
			return ""
		}
		_, _, variable := one.Words()
		return variable + " was changed or dropped"
	})
	if d.postponed || d.state.Data.Rows == plan.UnknownRows {
		return nil
	}
	return d.warnOfThinnedSurvey(ctx, before)
}

// ReplaceRows is Set for a relation whose rows are no longer those of the data, as after
// collapse, join, append or reshape. It always stores the result.
func (d *Data) ReplaceRows(ctx context.Context, relation plan.Relation) error {
	d.forget(func(state.Declaration) string { return "the rows are no longer the same" })
	if err := d.Set(ctx, relation); err != nil {
		return err
	}
	// On a cluster, what Set left a plan costs less to run again than to store.
	if _, stored := d.state.Data.Node.(*plan.ScanStored); stored && !d.state.Data.Lazy || d.query.IsRemote(d.state.Data.Relation) {
		return nil
	}
	return d.materializeActive(ctx)
}

// forget clears each declaration for which there is a cause, and says why.
func (d *Data) forget(causeOf func(state.Declaration) string) {
	data, cleared := *d.state.Data, false
	data.Declarations = data.Revised(func(one state.Declaration) bool {
		cause := causeOf(one)
		if cause != "" {
			title, command, _ := one.Words()
			d.out.Warnf("The %s is cleared, since %s; declare it again with %s.", title, cause, command)
			cleared = true
		}
		return cause == ""
	})
	if cleared {
		d.state.Data = &data
	}
}

// materialize stores a dataset, which makes it eager unless it stays on a cluster.
func (d *Data) materialize(ctx context.Context, data *state.Dataset) (err error) {
	from := d.engines.Of(data.Relation)
	if data.Relation, err = d.engines.Store(ctx, withAColumn(data.Relation)); err != nil {
		return err
	}
	if d.query.IsRemote(data.Relation) {
		data.Lazy = true
		return nil
	}
	if _, wasRemote := from.(engine.Remote); wasRemote {
		d.out.Asidef("The data moved here, and are eager: %s %s.", from.Name(), d.engines.WhyHome())
	}
	if from != d.engines.Of(data.Relation) {
		data.Reason = engine.Keyword(from) + " fallback"
	} else if data.Lazy {
		data.Reason = "eager operation"
	}
	data.Lazy = false
	return nil
}

func (d *Data) materializeActive(ctx context.Context) error {
	data := *d.state.Data
	if err := d.materialize(ctx, &data); err != nil {
		return err
	}
	data.Passage.Rows.Settle(data.Rows)
	d.state.Data = &data
	return nil
}

// Collect stores the active data at home, however large they are.
func (d *Data) Collect(ctx context.Context) (err error) {
	data := *d.state.Data
	if data.Relation, err = d.engines.Collect(ctx, withAColumn(data.Relation)); err != nil {
		return err
	}
	data.Lazy, data.Reason = false, "collect"
	data.Passage.Rows.Settle(data.Rows)
	return d.activate(ctx, data)
}

// withAColumn carries one if there is none, since an engine's table needs a column to have rows.
func withAColumn(relation plan.Relation) plan.Relation {
	if len(relation.Columns)+len(relation.Carried) == 0 {
		computed, column := relation.Compute(plan.Named{Expr: expr.Bool(true)})
		computed.Carried = column
		return computed
	}
	return relation
}

// followFallback stores the active data at home if their own engine declined any of the command's work on them.
func (d *Data) followFallback(ctx context.Context) error {
	if d.state.Data == nil || !d.engines.FellBack(d.state.Data.Relation) {
		return nil
	}
	return d.materializeActive(ctx)
}

// freeze gives a relation that is at home and no longer depends on any file of the user's, fit to be a named table.
// One on a cluster stays there, and goes on reading its files.
func (d *Data) freeze(ctx context.Context, relation plan.Relation) (_ plan.Relation, err error) {
	if d.query.IsRemote(relation) {
		if holds, err := d.engines.Holds(ctx, relation); err != nil || !holds || plan.NeedsStoring(relation) {
			return d.engines.Store(ctx, relation)
		}
		relation.Rows, err = d.query.Count(ctx, relation)
		return relation, err
	}
	_, files := plan.Sources(relation.Node)
	if plan.NeedsStoring(relation) || slices.ContainsFunc(files, func(file *plan.File) bool { return !file.Private }) {
		return d.engines.Store(ctx, relation)
	}
	if relation, err = d.engines.Move(ctx, relation, d.engines.Home()); err == nil {
		relation.Rows, err = d.query.Count(ctx, relation)
	}
	return relation, err
}

// KeepRows is Set for a relation with fewer rows, and says how many are left if that is known. The passage tells flow why.
func (d *Data) KeepRows(ctx context.Context, relation plan.Relation, passage state.Passage) error {
	earlier := d.state.Data.Relation
	if err := d.Set(ctx, relation); err != nil {
		return err
	}
	d.state.Trace(passage)
	switch before, after := earlier.Rows, d.state.Data.Rows; {
	case after == plan.UnknownRows:
		d.out.Notef("Filtered the rows; lazy data are counted only on demand.")
	case before == plan.UnknownRows:
		d.out.Notef("Kept %s.", wording.Plural(after, "row"))
	default:
		d.out.Notef("Kept %s and dropped %s.", wording.Plural(after, "row"), wording.Grouped(before-after))
	}
	return d.warnOfThinnedSurvey(ctx, earlier)
}

// warnOfThinnedSurvey speaks if the data have fewer rows than they had, and once for each design.
func (d *Data) warnOfThinnedSurvey(ctx context.Context, earlier plan.Relation) error {
	data := *d.state.Data
	if data.Survey == nil || data.Survey.Thinned {
		return nil
	}
	before, err := d.query.Count(ctx, earlier)
	if err != nil {
		return err
	}
	if after, err := d.query.Count(ctx, data.Relation); err != nil || after >= before {
		return err
	}
	d.out.Warnf("Dropped rows leave the survey design too, which can make standard errors wrong. To study a part of the population, keep all rows and write svy, subpop(CONDITION): COMMAND.")
	data.Survey = new(*data.Survey)
	data.Survey.Thinned = true
	d.state.Data = &data
	return nil
}

// NameTable keeps a dataset as a named table, and says so.
func (d *Data) NameTable(ctx context.Context, name syntax.Text, data state.Dataset) (*state.Dataset, error) {
	if strings.EqualFold(name.Text, "active") {
		return nil, lang.Errorf(lang.TargetExists, "the name active always means the active data").At(name.Span)
	}
	err := data.Columns.RequireAny()
	if err != nil {
		return nil, err
	}
	if data.Relation, err = d.freeze(ctx, data.Relation); err != nil {
		return nil, err
	}
	if data.Passage != nil {
		data.Passage.Rows.Settle(data.Rows)
	}
	verb := "Stored"
	if _, exists := state.Tables.Peek(d.state, name.Text); exists {
		verb = "Replaced"
	}
	table := d.state.KeepTable(name.Text, data)
	d.out.Notef("%s the table %s: %s.", verb, name.Text, wording.Shape(table.Relation))
	return table, nil
}
