package notebook_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/render"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/notebook"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
)

// editor is a client with a notebook. It edits cells as JupyterLab does, and tells their order if it has the extension.
type editor struct {
	commandtest.Session
	t         testing.TB
	extension bool
	cells     []*cell
	made      int
}

type cell struct {
	id, text string
	ran      bool
	// output is what its commands showed, and notes what was said of the cell's place.
	output, notes string
	failed        bool
}

// inFolder moves to a folder where twelve.parquet has a from 1 to 12, m a thousand times that, and g its parity.
func inFolder(t *testing.T) {
	t.Helper()
	commandtest.New(t).Must("sql select i::int as a, 1000 * i::double as m, (i % 2)::int as g from range(1, 13) t(i) into t", "save twelve.parquet")
}

func open(t testing.TB, extension bool, texts ...string) *editor {
	t.Helper()
	e := &editor{Session: commandtest.InNotebook(t), t: t, extension: extension}
	for _, text := range texts {
		e.insert(len(e.cells), text)
	}
	return e
}

// ranAll gives a notebook whose cells have all run once.
func ranAll(t *testing.T, extension bool, texts ...string) *editor {
	t.Helper()
	inFolder(t)
	e := open(t, extension, texts...)
	e.runFrom(0)
	return e
}

func withAndWithoutExtension(t *testing.T, test func(t *testing.T, extension bool)) {
	t.Run("by identity", func(t *testing.T) { test(t, false) })
	t.Run("by order", func(t *testing.T) { test(t, true) })
}

func (e *editor) insert(at int, text string) {
	e.made++
	e.cells = slices.Insert(e.cells, at, &cell{id: fmt.Sprint("c", e.made), text: text})
}

func (e *editor) remove(at int) { e.cells = slices.Delete(e.cells, at, at+1) }

func (e *editor) move(from, to int) {
	moved := e.cells[from]
	e.remove(from)
	e.cells = slices.Insert(e.cells, to, moved)
}

// split leaves the identity and the output with the second half.
func (e *editor) split(at int, first, second string) {
	e.cells[at].text = second
	e.insert(at, first)
}

// merge makes a new cell of two.
func (e *editor) merge(at int) {
	text := e.cells[at].text + "\n\n" + e.cells[at+1].text
	e.cells = slices.Delete(e.cells, at, at+2)
	e.insert(at, text)
}

func (e *editor) tell() notebook.Outdated {
	var cells []notebook.Cell
	for _, c := range e.cells {
		cells = append(cells, notebook.Cell{ID: c.id, Text: c.text})
	}
	return e.Arrange(cells)
}

func (e *editor) run(at int) *cell {
	c := e.cells[at]
	*c = cell{id: c.id, text: c.text}
	if strings.TrimSpace(c.text) == "" && e.extension {
		return c
	}
	if c.ran = true; e.extension {
		e.tell()
	}
	for _, outcome := range e.Cell(script.Cell{ID: c.id, Text: c.text}) {
		if c.failed = c.failed || outcome.Failure != nil; outcome.Command == "" && outcome.Failure == nil {
			c.notes += render.OutcomeText(outcome)
		} else {
			c.output += render.OutcomeText(outcome)
		}
	}
	return c
}

func (e *editor) edit(at int, text string) *cell {
	e.cells[at].text = text
	return e.run(at)
}

// runFrom goes on after a failure, as a user may.
func (e *editor) runFrom(at int) {
	for ; at < len(e.cells); at++ {
		e.run(at)
	}
}

// stale gives the places of the cells that the extension would mark.
func (e *editor) stale() (places []int) {
	stale := e.tell().Stale
	for at, c := range e.cells {
		if c.ran && slices.Contains(stale, c.id) {
			places = append(places, at)
		}
	}
	return places
}

// runStale is the extension's "Run stale cells".
func (e *editor) runStale() {
	for range e.cells {
		stale, unrun := e.stale(), e.tell().Unrun
		if stale == nil {
			return
		}
		for at, c := range e.cells[:slices.Max(stale)+1] {
			if slices.Contains(stale, at) || slices.Contains(unrun, c.id) {
				e.run(at)
			}
		}
	}
}

// fresh gives the same cells after Restart and Run All. It gives them no identity, so no chain has a part in their output.
func (e *editor) fresh() []*cell {
	other := &editor{Session: commandtest.Unmanaged(e.t), t: e.t}
	defer func() { _ = other.Close() }()
	for _, c := range e.cells {
		other.cells = append(other.cells, &cell{text: c.text})
	}
	other.runFrom(0)
	return other.cells
}

// requireFresh checks that every cell shows what a fresh run gives.
func (e *editor) requireFresh() {
	e.t.Helper()
	for at, want := range e.fresh() {
		if got := e.cells[at]; got.ran && got.output != want.output {
			e.t.Fatalf("cell %d, %q, shows:\n%s\nbut a fresh run shows:\n%s", at, got.text, got.output, want.output)
		}
	}
}

func (e *editor) names() string { return strings.Join(e.State().Data.Columns.Names(), " ") }

func expect(t *testing.T, got any, want string) {
	t.Helper()
	if text := strings.TrimSpace(fmt.Sprint(got)); text != want {
		t.Errorf("got %q; want %q", text, want)
	}
}

func expectIn(t *testing.T, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Errorf("got %q; want it to hold %q", got, part)
	}
}
