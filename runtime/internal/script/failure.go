package script

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/secrets"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// failure places an error in its statement.
func (x *execution) failure(ctx context.Context, statement lang.Statement, err error) *result.Failure {
	mistake, isOurs := errors.AsType[*lang.Error](err)
	switch {
	case ctx.Err() != nil:
		mistake = lang.Errorf(lang.Interrupted, "interrupted%s", x.howFar())
		if busy := x.session.commands.Engines.StillPlanning(); busy != nil {
			mistake = mistake.Hintf("%s is still planning a query, and cannot be stopped in that; if its use of memory keeps growing, save your work and restart", busy.Name())
		}
	case !isOurs:
		mistake = lang.Errorf(lang.InternalError, "%w", err).Hintf("this is a fault in TabDat, not in your command, which changed nothing")
	}
	statement, mistake = hideIn(statement, mistake)
	failure := failureOf(mistake)
	failure.File = x.file
	failure.Line, failure.Column, failure.Width, failure.Excerpt = statement.Locate(mistake.Span)
	for _, caller := range slices.Backward(x.callers) {
		failure.Callers = append(failure.Callers, caller.String())
	}
	return failure
}

// failureOf gives an error as it is shown, without a place.
func failureOf(mistake *lang.Error) *result.Failure {
	return &result.Failure{Type: string(mistake.Kind), Message: shortened(secrets.Hide(mistake.Message)), Hint: secrets.Hide(mistake.Hint)}
}

// howFar says where an interrupt found the cell, and what has become of the data.
func (x *execution) howFar() string {
	var where strings.Builder
	for _, t := range x.turns {
		fmt.Fprintf(&where, " in turn %s of %s (%s = %s),", wording.Grouped(t.done+1), wording.Grouped(t.turns), t.macro, t.value)
	}
	if x.changes == 0 || x.restores {
		return strings.TrimSuffix(where.String(), ",") + "; the data are as they were"
	}
	return fmt.Sprintf("%s after %s to the data; what was done until then stays", where.String(), wording.Plural(x.changes, "change"))
}

// shortened cuts the middle from a message that quotes a vast name or query.
func shortened(message string) string {
	const keptAtEachEnd = 1000
	if runes := []rune(message); len(runes) > 3*keptAtEachEnd {
		return string(runes[:keptAtEachEnd]) + "…" + string(runes[len(runes)-keptAtEachEnd:])
	}
	return message
}
