package lang

import (
	"fmt"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang/internal/spelling"
)

// Span is a stretch of one statement's text, in bytes. The zero Span points at nothing.
type Span struct{ Start, End int }

// To gives the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.Start, last.End} }

// Kind is an error's type, as --json and Jupyter report it.
type Kind string

// The kinds of error. InternalError is always our own bug.
const (
	SyntaxError     Kind = "SyntaxError"
	UnknownVariable Kind = "UnknownVariable"
	UnknownTable    Kind = "UnknownTable"
	TypeMismatch    Kind = "TypeMismatch"
	TargetExists    Kind = "TargetExists"
	NoDataset       Kind = "NoDataset"
	FileError       Kind = "FileError"
	ExecutionError  Kind = "ExecutionError"
	LimitExceeded   Kind = "LimitExceeded"
	Interrupted     Kind = "Interrupted"
	InternalError   Kind = "InternalError"
)

// Error is a mistake or a failure, told in the user's terms.
type Error struct {
	Kind    Kind
	Message string
	Hint    string
	Span    Span
	cause   error
}

// Errorf makes an Error. As in fmt.Errorf, %w keeps the cause.
func Errorf(kind Kind, format string, args ...any) *Error {
	cause := fmt.Errorf(format, args...)
	return &Error{Kind: kind, Message: cause.Error(), cause: cause}
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.cause }

// At gives a copy of the error that points at a span.
func (e *Error) At(span Span) *Error {
	placed := *e
	placed.Span = span
	return &placed
}

// Hintf gives a copy of the error that offers a remedy.
func (e *Error) Hintf(format string, args ...any) *Error {
	hinted := *e
	hinted.Hint = fmt.Sprintf(format, args...)
	return &hinted
}

// Suggest adds "did you mean" when one of the known words is close to the one typed.
func (e *Error) Suggest(typed string, known []string) *Error {
	if near := spelling.Nearest(typed, known); near != "" {
		return e.Hintf("did you mean %s?", near)
	}
	return e
}

// SuggestKeyword is Suggest for a command or a function. A known word with letters before it, such
// as ivprobit or lrtest, is more likely another method than a slip, and gets no suggestion.
func (e *Error) SuggestKeyword(typed string, known []string) *Error {
	if near, word := spelling.Nearest(typed, known), strings.ToLower(typed); near != "" && word != near[:1]+near && strings.HasSuffix(word, near) {
		return e
	}
	return e.Suggest(typed, known)
}
