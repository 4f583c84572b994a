package command

import (
	"context"
	"crypto/rand"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Limits on one Window.
const (
	MaxWindowRows    = 500
	MaxWindowColumns = 200
)

// View is the data as one command found them, which a client reads a Window at a time.
type View struct {
	// ID is random, so that an output that outlives its session finds no other session's data.
	ID string
	// State has the data, and the macros and results that a filter may name.
	State state.State

	shown expr.Schema
	// condition chooses the rows, unless it is nil.
	condition *expr.Expr
	labels    bool
	// arranged is worked out when first needed, for the latest filter and order.
	arranged *arrangement
}

// Window is runtime.Window.
type Window struct {
	Filter, Sort         string
	FirstRow, Rows       int64
	FirstColumn, Columns int
}

// Page is runtime.Page.
type Page struct {
	TotalRows     int64
	Variables     []Variable
	Numbers       []int64
	Rows          [][]result.Value
	NumberFormats []string
}

// Variable is runtime.Variable.
type Variable struct {
	Name, Label, Type string
	Numeric           bool
}

// OpenView has the command open a view of the chosen variables and rows. With labels, codes are given with their value labels.
func OpenView(ctx context.Context, c *Call, choice Choice, labels bool) (*View, error) {
	data, err := c.Data.Active()
	if err != nil {
		return nil, err
	}
	view := &View{ID: rand.Text(), labels: labels}
	if view.shown, err = data.Columns.ResolveOrAll(choice.Variables.Value); err != nil {
		return nil, err
	}
	if view.condition, err = c.Check.Condition(ctx, choice.Rows); err != nil {
		return nil, err
	}
	if view.State = c.State.State; c.Host.Notebook {
		view.State.Past, c.Out.view = nil, view
	} else {
		view.ID = ""
	}
	return view, nil
}

// Chosen gives the view's rows and variables.
func (v *View) Chosen() plan.Relation { return v.State.Data.Where(v.condition).Select(v.shown) }

// Plans lists all that the view reads.
func (v *View) Plans() []plan.Node {
	if v.arranged == nil || v.arranged.index.Node == nil {
		return v.State.Plans()
	}
	return append(v.State.Plans(), v.arranged.index.Node)
}

// Page reads a window of a view. One with no rows describes all the variables.
func (e *Environment) Page(ctx context.Context, view *View, window Window) (page Page, err error) {
	defer recoverAsError(&err)
	if min(window.FirstRow, window.Rows, int64(window.FirstColumn), int64(window.Columns)) < 0 || window.Rows > MaxWindowRows || window.Columns > MaxWindowColumns {
		return page, lang.Errorf(lang.LimitExceeded, "a window has up to %d rows and %d columns, counted from 0", MaxWindowRows, MaxWindowColumns)
	}
	job := e.Engines.NewJob()
	if data := *view.State.Data; job.Of(data.Relation) != job.Home() {
		// Only the home picks rows. Moving once lets it remember its way among them.
		if data.Relation, err = job.Move(ctx, data.Relation, job.Home()); err != nil {
			return page, err
		}
		view.State.Data = &data
	}
	c := e.newCall(&Invocation{word: "the filter", saving: &syntax.Arg[Saving]{}, into: &syntax.Arg[intoOption]{}}, view.State.Begin(""), job, "")
	if err := view.arrange(ctx, c, window.Filter, window.Sort); err != nil {
		return page, err
	}
	if page.TotalRows = view.arranged.rows; window.Rows == 0 {
		for _, column := range view.shown {
			page.Variables = append(page.Variables, Variable{column.Name, column.Label, column.Type.String(), column.Type.Domain() == expr.Numeric})
		}
		return page, nil
	}
	columns := view.shown[min(window.FirstColumn, len(view.shown)):]
	columns = columns[:min(window.Columns, len(columns))]
	for _, column := range columns {
		page.NumberFormats = append(page.NumberFormats, column.Format)
	}
	if page.Numbers, page.Rows, err = view.fetch(ctx, c.Query, window.FirstRow, window.Rows, columns); err == nil && view.labels {
		tabular.ApplyLabels(columns, page.Rows)
	}
	return page, err
}
