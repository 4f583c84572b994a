package agreement

import (
	"context"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tabdat/tabdat-jupyter/render"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// modes are the three of the language, and lazy DuckDB once more without its optimizer.
var modes = append(commandtest.Modes(), commandtest.Mode{Name: "unoptimized", Options: ", lazy engine=duckdb"})

// guest is the place among them of Polars or, with the build tag spark, of Spark.
const guest = 2

// onCluster has fewer cases, since each takes jobs. Java also rounds logarithms and powers in its own way.
const onCluster = commandtest.Guest == "spark"

type takesSQL interface {
	Exec(ctx context.Context, sql string) error
}

var unoptimize = command.Family{Commands: []command.Command{{Name: "unoptimize", Declare: func(*syntax.Grammar) command.Run {
	return func(ctx context.Context, c *command.Call) error {
		return c.Engines.Home().(takesSQL).Exec(ctx, "SET GLOBAL enable_optimizer = false")
	}
}}}}

// trio is a session in each mode, and the table that all should hold.
type trio struct {
	table
	sessions []commandtest.Session
	files    *writers
	made     int
	// story is all that has happened to the table, for the report of a failure.
	story string
	// commands counts those that started in the guest, and stayed those that also ended there.
	commands, stayed int
}

func newTrio(t *testing.T) *trio {
	t.Chdir(t.TempDir())
	s := &trio{files: newWriters(t), sessions: mapped(modes, func(commandtest.Mode) commandtest.Session { return commandtest.Another(t, unoptimize) })}
	if off := s.sessions[len(modes)-1].Rows("unoptimize", "sql select current_setting('enable_optimizer')"); off[0][0] != false {
		t.Fatal("the optimizer is still on")
	}
	return s
}

func (s *trio) failf(t *rapid.T, mode int, format string, args ...any) {
	t.Helper()
	t.Fatalf("in %s mode: %s\n%s", modes[mode].Name, fmt.Sprintf(format, args...), s.story)
}

func (s *trio) newPath() string {
	s.made++
	return fmt.Sprintf("%d.parquet", s.made)
}

func (s *trio) write(t *rapid.T, data table, path string) string {
	return s.writeBy(t, drawWriter(t, data), data, path)
}

func (s *trio) writeBy(t *rapid.T, writer string, data table, path string) string {
	s.files.write(t, writer, data, path)
	s.story += fmt.Sprintf("%s, by %s, holds %s", path, writer, data)
	return path
}

// load starts afresh with a table, which may lie in several files.
func (s *trio) load(t *rapid.T, data table) {
	s.story, s.table = "", data
	path := s.newPath()
	if cut := len(data.rows) / 2; chance(t, 3) {
		// Files by different writers are not one scan, and would leave Polars.
		writer := drawWriter(t, data)
		s.writeBy(t, writer, table{data.columns, data.rows[:cut]}, "a"+path)
		s.writeBy(t, writer, table{data.columns, data.rows[cut:]}, "b"+path)
		path = "?" + path
	} else {
		s.write(t, data, path)
	}
	for mode := range s.sessions {
		s.must(t, mode, fmt.Sprintf("seed 1\nuse %q%s", path, modes[mode].Options))
	}
	if !s.inGuest() {
		s.failf(t, guest, "the data are not in that engine")
	}
}

// reload has each session save its data and open them in its own mode, which undoes a fallback.
func (s *trio) reload(t *rapid.T) {
	s.story += "(saved and opened again)\n"
	if onCluster && slices.ContainsFunc(s.columns, func(c column) bool { return c.sqlType.Unsigned() || c.sqlType.Nanoseconds() }) {
		// Spark writes these in other types.
		s.must(t, guest, "collect")
	}
	for mode := range s.sessions {
		s.must(t, mode, fmt.Sprintf("save %s\nuse %[1]s%s", s.newPath(), modes[mode].Options))
	}
	s.expect(t, change{want: s.table})
}

func (s *trio) inGuest() bool {
	return commandtest.ModeOf(s.sessions[guest].Session) == commandtest.Guest
}

func (s *trio) run(mode int, typed string) result.Outcome {
	outcomes := s.sessions[mode].Cell(script.Cell{Text: typed})
	return outcomes[len(outcomes)-1]
}

func (s *trio) must(t *rapid.T, mode int, typed string) result.Outcome {
	outcome := s.run(mode, typed)
	if outcome.Failure != nil {
		s.failf(t, mode, "%s", render.OutcomeText(outcome))
	}
	return outcome
}

// counting runs work, and notes whether the guest did it.
func (s *trio) counting(work func()) {
	started := s.inGuest()
	if work(); started {
		s.commands++
		if s.inGuest() {
			s.stayed++
		}
	}
}

func rowsOf(outcome result.Outcome) [][]value {
	for _, block := range outcome.Blocks {
		if shown, isTable := block.(*result.Table); isTable {
			return mapped(shown.Rows, func(row []result.Value) []value { return mapped(row, fromCell) })
		}
	}
	return nil
}

// data reads a session's active table.
func (s *trio) data(t *rapid.T, mode int) table {
	got := table{rows: rowsOf(s.must(t, mode, "list"))}
	for i, c := range s.sessions[mode].State().Data.Columns {
		got.columns = append(got.columns, column{name: c.Name, sqlType: c.Type})
		for _, row := range got.rows {
			if c.Type.Nanoseconds() {
				row[i] = asMoment(row[i])
			}
		}
	}
	return got
}

func (s *trio) requireRows(t *rapid.T, mode int, got, want [][]value, fit func(got, want value) bool) {
	if len(got) != len(want) {
		s.failf(t, mode, "got the rows %s and want %s", table{rows: got}, table{rows: want})
	}
	for row := range want {
		for i := range want[row] {
			if !fit(got[row][i], want[row][i]) {
				s.failf(t, mode, "row %d, column %d is %s, not %s", row+1, i+1, show(got[row][i]), show(want[row][i]))
			}
		}
	}
}

// expect compares eager mode with the evaluator, and the others with eager mode, to the last bit
// wherever the order of adding plays no part. The evaluator then goes on from what eager mode holds.
func (s *trio) expect(t *rapid.T, c change) {
	eager := s.data(t, 0)
	name := func(c column) string { return c.name }
	if got, want := mapped(eager.columns, name), mapped(c.want.columns, name); !slices.Equal(got, want) {
		s.failf(t, 0, "the columns are %q, not %q", got, want)
	}
	if !c.anyRows {
		s.requireRows(t, 0, eager.rows, c.want.rows, fits)
	}
	columns := slices.Clone(eager.columns)
	for i := range columns {
		eager.columns[i].wobbly = c.want.columns[i].wobbly
		for row := range eager.rows {
			if eager.columns[i].wobbly && c.anyRows {
				eager.rows[row][i] = unknown{}
			} else if eager.columns[i].wobbly {
				eager.rows[row][i] = c.want.rows[row][i]
			}
		}
	}
	for mode := 1; mode < len(s.sessions); mode++ {
		lazy := s.data(t, mode)
		if !slices.Equal(lazy.columns, columns) {
			s.failf(t, mode, "the columns are %v, not %v", lazy.columns, columns)
		}
		if mode == guest && onCluster && differsInLastBits(lazy.rows, eager.rows, c) {
			s.must(t, guest, fmt.Sprintf("use %s%s", s.savedEagerly(t), modes[guest].Options))
			continue
		}
		s.requireRows(t, mode, lazy.rows, eager.rows, fits)
	}
	s.table = eager
}

// differsInLastBits reports whether rows differ, and only by a little in values of which the evaluator leaves that much open.
func differsInLastBits(got, eager [][]value, c change) (differs bool) {
	if len(got) != len(eager) {
		return false
	}
	for row := range eager {
		for i, want := range eager[row] {
			if x, isReal := want.(float64); !fits(got[row][i], want) {
				if differs = true; !isReal || !c.anyRows && !isOpen(c.want.rows[row][i]) || !fits(got[row][i], near{x, 1e-13 * max(1, math.Abs(x))}) {
					return false
				}
			}
		}
	}
	return differs
}

func (s *trio) savedEagerly(t *rapid.T) string {
	path := s.newPath()
	s.must(t, 0, "save "+path)
	return path
}

// apply runs a change in every mode. It reports false if all refused it, as they may only for an unsigned variable.
func (s *trio) apply(t *rapid.T, w *writer, c change) (accepted bool) {
	s.story += c.typed + "\n"
	s.counting(func() {
		outcomes := mapped(upTo(len(s.sessions)), func(mode int) result.Outcome { return s.run(mode, c.typed) })
		accepted = outcomes[0].Failure == nil
		for mode, outcome := range outcomes {
			refused := outcome.Failure != nil && w.usesUnsigned && strings.Contains(outcome.Failure.Message, "unsigned")
			if outcome.Failure != nil && !refused || refused == accepted {
				s.failf(t, mode, "%s", render.OutcomeText(outcome))
			}
			if n := outcome.OverflowRows; accepted && (n < c.leastOverflow || n > c.mostOverflow || n != outcomes[0].OverflowRows) {
				s.failf(t, mode, "%d rows overflowed; eager mode says %d, and the evaluator %d to %d", n, outcomes[0].OverflowRows, c.leastOverflow, c.mostOverflow)
			}
		}
		if !accepted {
			c = change{want: s.table}
		}
		s.expect(t, c)
	})
	return accepted
}

func (s *trio) ask(t *rapid.T, q question) {
	s.story += q.typed + "\n"
	s.counting(func() {
		for mode := range s.sessions {
			s.requireRows(t, mode, rowsOf(s.must(t, mode, q.typed)), q.want, fits)
		}
	})
}

// check runs a property that many times at the least effort, and leaves no files behind.
func (s *trio) check(t *testing.T, times int, property func(*rapid.T)) {
	if onCluster {
		times = 1 + times/10
	}
	setFlag("rapid.checks", times**effort)
	// Each test has cases of its own, whichever others are run.
	setFlag("rapid.seed", *seed<<32|uint64(crc32.ChecksumIEEE([]byte(t.Name()))))
	rapid.Check(t, func(t *rapid.T) {
		entries, _ := os.ReadDir(".")
		for _, entry := range entries {
			_ = os.RemoveAll(entry.Name())
		}
		property(t)
	})
}
