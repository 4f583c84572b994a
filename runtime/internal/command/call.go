package command

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/workspace"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Call is all that a command may touch while it runs. Most commands need three of its parts:
// the Data, the Check of what the user wrote against them, and the Output.
type Call struct {
	// Name is the command's declared name.
	Name  string
	Data  *Data
	Check *Checker
	Out   *Output
	// Query computes what is to be shown.
	Query *Query
	// State is the command's own copy, with its settings and its slots. The session takes it if the command succeeds.
	State *state.Draft
	// Engines are for the commands that bring rows in, send them out or run SQL. Others compose plans.
	Engines *engine.Job
	Files   *Files
	Script  *Script
	Host    Host

	invocation  *Invocation
	environment *Environment
}

// Host is what the program around a session provides.
type Host struct {
	// Notebook is true under Jupyter, where charts are shown in place.
	Notebook bool
	// Open shows a file in the system's viewer. It is nil where nobody is watching.
	Open func(path string) error
}

// Environment is what the commands of one session share, beside its state.
type Environment struct {
	Host      Host
	Catalog   *Catalog
	Engines   *engine.Set
	Workspace *workspace.Workspace
	// Python is the interpreter that the session was given, or "".
	Python string
	// Reachable gives the plans of every state to which the session may yet go back.
	Reachable func() []plan.Node
	// Folder is where the names of files start from.
	Folder Folder

	known   knownTotals
	written state.Written
}

// Effect is what a command that succeeded did.
type Effect struct {
	State        state.State
	Blocks       []result.Block
	OverflowRows int64
	Flow         Flow
	// UsedData is true when the command read or changed the active data.
	UsedData bool
	// View is the one that the command opened, or nil.
	View *View
	// Origins are those of the macros that it used.
	Origins state.Origins
}

// Site is where a statement stands in its program.
type Site struct {
	// File is the script that holds it, or "".
	File string
	Position
	// Text is the statement as history shows it.
	Text string
	// Origins are those of the macros that were written out in it.
	Origins state.Origins
	// Quiet is true within quietly.
	Quiet bool
	// Rehearsal is true when the user has not asked for the statement to run, so that nothing is saved or downloaded.
	Rehearsal bool
}

// Run performs a parsed statement on a state, which it does not alter.
func (e *Environment) Run(ctx context.Context, parsed *Invocation, from state.State, site Site) (_ Effect, err error) {
	defer recoverAsError(&err)
	if err := ctx.Err(); err != nil {
		return Effect{}, err
	}
	c := e.newCall(parsed, from.Begin(site.Text), e.Engines.NewJob(), site.File)
	c.Files.Rehearsal, c.Out.quiet = site.Rehearsal, site.Quiet || parsed.Quiet
	c.Script.Position = site.Position
	c.State.Quoting(site.Origins)
	if err := parsed.runWithOperators(ctx, c); err != nil {
		return Effect{}, err
	}
	if parsed.bysort && !c.State.SameData(from) {
		c.Check.noteBysort()
	}
	if err := c.Data.followFallback(ctx); err != nil {
		return Effect{}, err
	}
	if parsed.into.Given {
		if err := c.storeTables(ctx, parsed.into.Value); err != nil {
			return Effect{}, err
		}
	}
	if parsed.saving.Given && !site.Rehearsal {
		if err := c.saveTables(ctx, parsed.saving.Value); err != nil {
			return Effect{}, err
		}
	}
	return Effect{c.State.Commit(c.Name), c.Out.shown(), c.Out.overflow, c.Script.Flow, c.State.UsedData(), c.Out.view, c.State.Quoting(nil)}, nil
}

func (e *Environment) newCall(parsed *Invocation, draft *state.Draft, job *engine.Job, file string) *Call {
	c := &Call{Name: parsed.Name(), State: draft, Engines: job, Host: e.Host, invocation: parsed, environment: e}
	job.Command = c.Name
	c.Out = &Output{settings: &draft.Settings, saved: parsed.saving.Given, notebook: e.Host.Notebook}
	if parsed.into.Given {
		c.Out.storing = newStoring()
	}
	c.Query = &Query{engines: job, out: c.Out, known: &e.known}
	c.Data = &Data{command: c.Name, state: draft, engines: job, query: c.Query, out: c.Out}
	c.Check = &Checker{by: parsed.by, byOrder: parsed.byOrder, survey: parsed.survey, state: draft, data: c.Data, query: c.Query, out: c.Out}
	c.Query.settle = c.Check.Settle
	c.Files = &Files{Folder: e.Folder, Workspace: e.Workspace, Python: e.Python, state: draft, written: &e.written, others: e.Reachable}
	c.Script = &Script{File: file, Catalog: e.Catalog.In(draft.State), Implied: parsed.implied, UsedMacros: parsed.expanded, call: c}
	return c
}

// recoverAsError, when deferred, makes a panic the failure of one command.
func recoverAsError(err *error) {
	if panicked := recover(); panicked != nil {
		*err = fmt.Errorf("%v, in %s", panicked, panicSite())
	}
}

// panicSite names the innermost function outside Go's own runtime, for a bug report.
func panicSite() string {
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for {
		if frame, more := frames.Next(); !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line)
		}
	}
}
