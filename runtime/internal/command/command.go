// Package command holds what a command declares, and the few small things that it is handed when it runs: see Call.
package command

import (
	"context"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// Command declares a command once. Parsing, usage errors, help, completion, highlighting and
// the reference page all read this.
type Command struct {
	// Name is one word, or two for a subcommand such as "label variable".
	Name    string
	Aliases []string
	Summary string
	// Manual is plain paragraphs.
	Manual string
	// Examples are short scripts over the manual's example data. The tests run each.
	Examples []string
	// Declare adds the command's slots to a grammar, and gives the function that runs once they are filled.
	Declare func(*syntax.Grammar) Run
	// By admits the prefix "by vars:".
	By bool
	// Survey admits the prefix "svy:". The command must then honour the design: see Checker.Surveyed.
	Survey bool
	// Across admits the command as the one that across applies.
	Across bool
	// Tables adds the options saving(), which writes the command's tables to a file, and into(), which makes named tables of them.
	Tables bool
	// Into adds into() alone, for a chart, or a command whose table is only a report on its work.
	Into bool
	// Reach says what the command may do to the state. It tells what a notebook's cell will do before the cell has run.
	Reach Reach
	// Purpose is set where it is not that of the command's Family.
	Purpose Purpose
	// ReadsResults is true when it reads what the last summary saved, although its statement does not say r().
	ReadsResults bool
	// Setting admits a subcommand of set as a key of the settings file.
	Setting bool
	// MakesOnlyMacros is true when that is all that it changes, so that within a program it changes nothing.
	MakesOnlyMacros bool
	// Script says how the command bears on the syntax check of those after it.
	Script ScriptRole
	// ReturnCode, unless 0, is what capture makes of its ExecutionError, where Stata has a code for that.
	ReturnCode int
	// Program is set on the command that calls one.
	Program *state.Program
}

// Run is a command whose arguments are parsed.
type Run func(context.Context, *Call) error

// Reach is the most that a command does to the state, unless its statement makes a new name or draws random numbers.
type Reach int

const (
	// Changes is the reach of commands that may change what later ones work on.
	Changes Reach = iota
	// Reports is that of commands that only look, and save results in r().
	Reports
	// Looks is that of the rest. They may write files, or set what lasts when a cell is taken back.
	Looks
)

// ScriptRole marks the commands that change how later ones read.
type ScriptRole int

const (
	// Ordinary commands leave the macros alone.
	Ordinary ScriptRole = iota
	// DefinesMacro is the role of let: it touches nothing else, so the syntax check runs it,
	// and a line "name = value" stands for it.
	DefinesMacro
	// ComputesMacro is the role of commands after which only running tells what $name gives.
	ComputesMacro
	// RunsScript is the role of commands that may define any macro or program.
	RunsScript
	// OpensBlock is the role of branches, loops, prefixes and program.
	OpensBlock
	// Jumps is the role of commands that only choose the next one, so that the check and a rehearsal run them.
	Jumps
)

// MayDefineMacros reports whether $name may give something else after such a command.
func (r ScriptRole) MayDefineMacros() bool {
	return r == DefinesMacro || r == ComputesMacro || r == RunsScript
}

// Grammar gives the command's syntax, for help.
func (c *Command) Grammar() *syntax.Grammar { return c.instantiate().grammar }

// Usage gives the command's syntax in one line.
func (c *Command) Usage() string {
	usage := strings.TrimSpace(c.Name + " " + c.Grammar().Usage())
	if c.Survey {
		usage = "[svy:] " + usage
	}
	if c.By {
		usage = "[by VARS:] " + usage
	}
	return strings.Replace(usage, " ,", ",", 1)
}
