package state

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// Passage is one step in how a dataset came by its rows. It goes wherever the dataset goes, so
// what is undone or restored needs no thought. It keeps no stored table and no private file alive.
type Passage struct {
	// Before is nil where the rows were first read or made.
	Before *Passage
	// Rows counts those that the step left.
	Rows *Tally
	// Stage says what those rows are, and Named is true when the words are the user's.
	Stage Words
	Named bool
	// Moves account for the change in the rows. Without any, only the counts before and after are known.
	Moves []Move
	// Partners are the other tables that took part.
	Partners []Partner
}

// Words gives a phrase for readers. It is handed the present variables, which may have been labelled since.
type Words func(present expr.Schema) string

// Saying gives Words that never change.
func Saying(text string) Words { return func(expr.Schema) string { return text } }

// MoveKind is a way in which rows come or go.
type MoveKind string

// The kinds of Move. Repeated rows are further copies of those that were there.
const (
	Dropped  MoveKind = "dropped"
	Added    MoveKind = "added"
	Repeated MoveKind = "repeated"
)

// Move is some rows that came or went for one reason.
type Move struct {
	Kind   MoveKind
	Reason Words
	Rows   int64
}

// TheRest stands in the Rows of one of a step's Moves, for all the change that the others leave unexplained.
const TheRest = -2

// Partner is a table that was joined or appended to the data.
type Partner struct {
	Name    string
	Passage *Passage
	// Linked is true for a join, and Unused then counts the table's rows that it left out.
	Linked bool
	Unused int64
}

// Trace explains the rows that the command has just left, as coming from the data that it found unless the passage says otherwise.
func (d *Draft) Trace(passage Passage) {
	if passage.Before == nil && d.before.Data != nil {
		passage.Before = d.before.Data.Passage
	}
	data := *d.Data
	passage.Rows, data.Passage = data.Passage.Rows, &passage
	d.Data = &data
}

// TraceMove is Trace for a command whose rows all come or go for one reason.
func (d *Draft) TraceMove(kind MoveKind, reason string) {
	d.Trace(Passage{Moves: []Move{{kind, Saying(reason), TheRest}}})
}
