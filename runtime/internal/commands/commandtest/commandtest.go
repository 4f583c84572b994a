// Package commandtest gives tests a real session in a folder of their own.
package commandtest

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/render"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Mode is an execution mode, with the options of use that select it.
type Mode struct{ Name, Options string }

// Modes lists three execution modes, eager first and the Guest last.
func Modes() []Mode {
	return []Mode{{"eager", ""}, {"duckdb", ", lazy engine=duckdb"}, {Guest, ", lazy engine=" + Guest}}
}

// Session is a runtime.Session that fails its test when something unexpected happens.
type Session struct {
	*script.Session
	t testing.TB
}

// New moves the test to an empty working folder, and starts a session there.
func New(t testing.TB) Session {
	t.Helper()
	t.Chdir(t.TempDir())
	return Another(t)
}

// Another starts a session in the present working folder, which may know more commands than users have.
func Another(t testing.TB, more ...command.Family) Session {
	t.Helper()
	return managed(open(t, command.NewCatalog(slices.Concat(commands.Catalog().Families(), more)...), command.Host{}))
}

// InNotebook starts a session in the present working folder, as a kernel would.
func InNotebook(t testing.TB) Session {
	t.Helper()
	return managed(Unmanaged(t))
}

// Unmanaged is InNotebook for a test that starts many sessions, and closes each itself.
func Unmanaged(t testing.TB) Session {
	t.Helper()
	return open(t, commands.Catalog(), command.Host{Notebook: true})
}

func open(t testing.TB, catalog *command.Catalog, host command.Host) Session {
	t.Helper()
	session, err := script.NewSession(catalog, host, "")
	if err != nil {
		t.Fatal(err)
	}
	return Session{session, t}
}

func managed(s Session) Session {
	s.t.Cleanup(func() {
		if err := s.Close(); err != nil {
			s.t.Error(err)
		}
	})
	return s
}

// Cell runs a cell, and gives the outcome of each of its commands.
func (s Session) Cell(cell script.Cell) (outcomes []result.Outcome) {
	s.Run(s.t.Context(), cell, script.Listener{Outcome: func(outcome result.Outcome) { outcomes = append(outcomes, outcome) }})
	return outcomes
}

// Must runs commands that must all succeed, and gives the outcome of the last.
func (s Session) Must(lines ...string) (last result.Outcome) {
	s.t.Helper()
	for _, last = range s.Cell(script.Cell{Text: strings.Join(lines, "\n")}) {
		if last.Failure != nil {
			s.t.Fatal(render.OutcomeText(last))
		}
	}
	return last
}

// Rows runs commands, and gives the rows of the last one's first table or chart.
func (s Session) Rows(lines ...string) [][]result.Value {
	s.t.Helper()
	for _, block := range s.Must(lines...).Blocks {
		switch shown := block.(type) {
		case *result.Table:
			return shown.Rows
		case *result.Chart:
			return shown.Numbers.Rows
		}
	}
	s.t.Fatalf("%q shows no table", lines)
	return nil
}

// Fails runs commands of which the last must fail, and gives its failure.
func (s Session) Fails(lines ...string) *result.Failure {
	s.t.Helper()
	outcomes := s.Cell(script.Cell{Text: strings.Join(lines, "\n")})
	if len(outcomes) == 0 || outcomes[len(outcomes)-1].Failure == nil {
		s.t.Fatalf("%.200q did not fail", lines)
	}
	return outcomes[len(outcomes)-1].Failure
}

// ModeOf gives the Name of the Mode that a session's data are now in, as status tells it.
func ModeOf(session *script.Session) string {
	for _, row := range session.Try(context.Background(), "status").Blocks[0].(*result.Table).Rows {
		if row[0] == "Lazy engine" && row[1] != "none" {
			return row[1].(string)
		}
	}
	return "eager"
}
