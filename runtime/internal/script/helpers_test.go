package script_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/render"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// start gives a session with no data, in a folder where six.parquet has id 1 to 6, x ten times that, and g its parity.
func start(t *testing.T) commandtest.Session {
	t.Helper()
	commandtest.New(t).Must(
		"sql select i::int as id, 10 * i::double as x, (i % 2)::int as g from range(1, 7) t(i) into t", "save six.parquet")
	return commandtest.Another(t)
}

func inEachMode(t *testing.T, test func(*testing.T, commandtest.Session, commandtest.Mode)) {
	for _, mode := range commandtest.Modes() {
		t.Run(mode.Name, func(t *testing.T) {
			session := start(t)
			session.Must("use six.parquet" + mode.Options)
			test(t, session, mode)
		})
	}
}

func printed(outcomes ...result.Outcome) (text string) {
	for _, outcome := range outcomes {
		text += render.OutcomeText(outcome)
	}
	return text
}

// shown gives a table as text, with its columns' names, whatever commands make it.
func shown(session commandtest.Session, lines ...string) string {
	return printed(session.Must(lines...))
}

func names(session commandtest.Session) string {
	return strings.Join(session.State().Data.Columns.Names(), " ")
}

func expect(t *testing.T, got any, want string) {
	t.Helper()
	if text := strings.TrimSpace(fmt.Sprint(got)); text != want {
		t.Errorf("got %q; want %q", text, want)
	}
}

func expectFailure(t *testing.T, failure *result.Failure, kind, says string) {
	t.Helper()
	if failure == nil || failure.Type != kind || !strings.Contains(failure.Message, says) {
		t.Errorf("got %.300v; want a %s that says %q", fmt.Sprint(failure), kind, says)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func runCell(session commandtest.Session, id string, lines ...string) string {
	return printed(session.Cell(script.Cell{ID: id, Text: strings.Join(lines, "\n")})...)
}
