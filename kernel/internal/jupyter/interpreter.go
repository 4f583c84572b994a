// Package jupyter serves version 5.5 of Jupyter's messaging protocol for any Interpreter.
//
// Invariants: nothing that arrives on a socket can end the process or hold up another
// connection; only signed, fresh messages are acted on; each of those is bracketed by busy
// and idle; and a connected client gets every message in order, or is disconnected.
package jupyter

import (
	"context"
	"encoding/json"
)

// Interpreter is the language behind a kernel. Info may be called at any time; the other
// methods are called one at a time. Positions are byte offsets into code.
type Interpreter interface {
	Info() Info
	// Execute runs a cell, and must not use out after it returns. An interrupt cancels ctx.
	Execute(ctx context.Context, cell Cell, out Output) *Error
	// Evaluate gives the value of one of a request's user_expressions.
	Evaluate(ctx context.Context, expression string) (Bundle, *Error)
	Complete(code string, cursor int) Completion
	// Inspect describes what is at the cursor, or returns nil. Detailed asks for more.
	Inspect(ctx context.Context, code string, cursor int, detailed bool) Bundle
	IsComplete(code string) Completeness
	// Comm gives what answers the messages of a comm that a client opens, or nil when there is no such target.
	Comm(target string) CommHandler
}

// CommHandler takes the data of a comm's message, and gives that of the one to send back, or nil.
type CommHandler func(ctx context.Context, data json.RawMessage) any

// Info describes a kernel to its clients.
type Info struct {
	Implementation, Version, Banner string
	Language                        Language
}

// Language tells clients how to highlight and export code.
type Language struct {
	Name           string `json:"name"`
	Version        string `json:"version"`
	MIMEType       string `json:"mimetype"`
	FileExtension  string `json:"file_extension"`
	PygmentsLexer  string `json:"pygments_lexer,omitempty"`
	CodeMirrorMode string `json:"codemirror_mode,omitempty"`
}

// Cell is code to run.
type Cell struct {
	Code string
	// ID names the notebook cell. It is empty when the client has no cells or does not say.
	ID string
	// Console is true when a person sent the code from a client that has no cells.
	Console bool
	// Overheard is true when more than one client listens to the output.
	Overheard bool
}

// Bundle holds one thing in several formats, by MIME type. A []byte is sent as base64.
type Bundle map[string]any

// Display is one output of a cell.
type Display struct {
	Data     Bundle
	Metadata map[string]any
	// ID, when not empty, lets Output.Update replace this output later.
	ID string
}

// Output publishes what a cell shows. It is safe for concurrent use.
type Output interface {
	// Show waits while a client that is still reading has fallen far behind.
	Show(Display)
	// Clear has the next output that is shown replace all those before it.
	Clear()
	// Update replaces the output that was shown with the same ID.
	Update(Display)
}

// Error is a failure as clients see it.
type Error struct {
	Name    string
	Message string
	// Traceback is all that JupyterLab shows, so it repeats the message.
	Traceback []string
}

// NewError makes an Error that points at no code.
func NewError(name, message string) *Error {
	return &Error{Name: name, Message: message, Traceback: []string{name + ": " + message}}
}

// Completion offers replacements for code[Start:End].
type Completion struct {
	Start, End int
	Matches    []Match
}

// Match is one offer. Clients show Kind beside it.
type Match struct {
	Text, Kind string
}

// Completeness tells a console whether Enter runs the code or starts another line.
type Completeness string

const (
	// Complete code is ready to run.
	Complete Completeness = "complete"
	// Incomplete code needs more lines.
	Incomplete Completeness = "incomplete"
	// Invalid code is sent anyway, so that the user sees the error.
	Invalid Completeness = "invalid"
)
