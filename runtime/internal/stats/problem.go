package stats

import (
	"errors"
	"fmt"
)

// Cause says why the data do not support what was asked.
type Cause int

// The causes of a Problem.
const (
	TooFewRows Cause = iota + 1
	OneCluster
	NotFinite
	BadOutcome
	Separation
	NoConvergence
	NotIdentified
	NotTestable
	OutOfRange
	NotResampled
	TooLargeToResample
	TooLargeToHold
	SeparatedByEffects
	UnequalWeights
	// Vanishing is a part of a model that the data have no use for.
	Vanishing
	TooMuchWork
)

// Problem is an error that lies in the data or the model, worded for the user.
type Problem struct {
	Cause   Cause
	Message string
}

func (p *Problem) Error() string { return p.Message }

func problem(cause Cause, format string, args ...any) error {
	return &Problem{Cause: cause, Message: fmt.Sprintf(format, args...)}
}

func isProblem(err error) bool {
	_, is := errors.AsType[*Problem](err)
	return is
}

func noRows() error { return problem(TooFewRows, "no rows are left to fit the model to") }

func tooFewRows(rows, parameters int) error {
	return problem(TooFewRows, "too few rows: the model needs more than %d, and has %d", parameters, rows)
}

func notFinite(term Term) error {
	return problem(NotFinite, "%s holds NaN, an infinity or a number too large to square", term.Name)
}

// roughly writes a number for a message.
func roughly(value float64) string { return fmt.Sprintf("%.4g", value) }
