package command

import (
	"iter"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// Limits on the number and the total size of the macros.
const (
	MaxMacros     = 2000
	MaxMacroBytes = 64 << 20
)

// Script is the program around a command.
type Script struct {
	// Flow is what the command asks of that program, once it has succeeded.
	Flow
	// File is the path of the script that holds the command, or "".
	File string
	// Catalog holds the session's commands.
	Catalog *Catalog
	// Implied is true when the statement was "name = value", and UsedMacros when a macro stood in it as it was typed.
	Implied, UsedMacros bool

	call *Call
}

// Flow says what runs after a command.
type Flow struct {
	// Branch chooses the body of an if, and not its else.
	Branch bool
	// Values, when set, runs a block's body once with each as the text of Macro. Turns counts them.
	Macro  string
	Values iter.Seq[string]
	Turns  int
	// Include, when set, is a script to run next.
	Include *Include
	// Exit ends the cell or the program.
	Exit bool
}

// Include is a script that has been read.
type Include struct{ File, Text string }

// DefineMacro gives a macro its text.
func (s *Script) DefineMacro(name, text string) error {
	state.Macros.Set(s.call.State, name, text)
	count, bytes := 0, 0
	for name, text := range state.Macros.All(s.call.State) {
		count, bytes = count+1, bytes+len(name)+len(text)
	}
	if count > MaxMacros || bytes > MaxMacroBytes {
		return lang.Errorf(lang.LimitExceeded, "a session may have at most %s, of %d MiB in all", wording.Plural(MaxMacros, "macro"), MaxMacroBytes>>20)
	}
	return nil
}
