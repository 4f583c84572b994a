package script

import (
	"context"
	"errors"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// failure places an error in its statement.
func (x *execution) failure(ctx context.Context, statement lang.Statement, err error) *result.Failure {
	mistake, isOurs := errors.AsType[*lang.Error](err)
	switch {
	case ctx.Err() != nil:
		mistake = lang.Errorf(lang.Interrupted, "interrupted; the data are as they were")
		if busy := x.session.commands.Engines.StillPlanning(); busy != nil {
			mistake = mistake.Hintf("%s is still planning a query, and cannot be stopped in that; if its use of memory keeps growing, save your work and restart", busy.Name())
		}
	case !isOurs:
		mistake = lang.Errorf(lang.InternalError, "%w", err).Hintf("this is a fault in TabDat, not in your command; the data are as they were")
	}
	failure := &result.Failure{Type: string(mistake.Kind), Message: shortened(mistake.Message), Hint: mistake.Hint, File: x.file}
	failure.Line, failure.Column, failure.Width, failure.Excerpt = statement.Locate(mistake.Span)
	for _, caller := range slices.Backward(x.callers) {
		failure.Callers = append(failure.Callers, caller.String())
	}
	return failure
}

// shortened cuts the middle from a message that quotes a vast name or query.
func shortened(message string) string {
	const keptAtEachEnd = 1000
	if runes := []rune(message); len(runes) > 3*keptAtEachEnd {
		return string(runes[:keptAtEachEnd]) + "…" + string(runes[len(runes)-keptAtEachEnd:])
	}
	return message
}
