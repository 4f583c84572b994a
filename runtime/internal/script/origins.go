package script

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// parse expands and reads a statement, and tells where the text of its macros came from.
func (x *execution) parse(typed lang.Statement) (_ lang.Statement, _ *command.Invocation, origins state.Origins, _ error) {
	present, inherits := x.session.state, false
	statement, parsed, err := x.session.Catalog().Parse(typed, func(name string) (syntax.Macro, bool) {
		macro, defined := present.Macro(name)
		origin := present.Origin(name)
		origins, inherits = append(origins, origin...), inherits || defined && origin == nil
		return macro, defined
	})
	// A loop's macro has its text from the loop's head, and a program's arguments from its call.
	if inherits || err == nil && parsed.Command.Script == command.ComputesMacro {
		origins = append(origins, x.inherited...)
	}
	return statement, parsed, origins, err
}

// inheriting hands a statement's origins to the loop or the program that it starts, until the function that it gives is called.
func (x *execution) inheriting(ran performed) (done func()) {
	before := x.inherited
	if ran.flow.Values != nil || ran.flow.Call != nil {
		for _, origin := range ran.origins {
			if !slices.Contains(x.inherited, origin) {
				x.inherited = append(slices.Clip(x.inherited), origin)
			}
		}
	}
	return func() { x.inherited = before }
}
