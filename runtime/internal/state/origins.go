package state

import "github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"

// Origins are the commands that made the macros and scalars whose text stands in a statement.
// They tell whether that text may hold values of the data.
type Origins []*step

// Origin gives that of $name. It has none if it is undefined, or is a loop's.
func (s State) Origin(name string) Origins {
	for _, family := range []string{string(Macros), string(Scalars)} {
		switch entry := s.entries[slotKey{family, name}]; {
		case entry == nil || entry.value == nil:
		case entry.step == nil:
			return nil
		default:
			return Origins{entry.step}
		}
	}
	return nil
}

// Quoting adds to the origins of the command's text, and gives them all.
func (d *Draft) Quoting(more Origins) Origins {
	d.step.quoted = append(d.step.quoted, more...)
	return d.step.quoted
}

// Macro is State.Macro for a command that takes a macro by its name.
func (d *Draft) Macro(name string) (syntax.Macro, bool) {
	d.Quoting(d.Origin(name))
	return d.State.Macro(name)
}
