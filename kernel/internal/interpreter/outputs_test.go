package interpreter

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tabdat/tabdat-jupyter/kernel/internal/jupyter"
	"github.com/tabdat/tabdat-jupyter/runtime"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

type recorder struct{ events []string }

func (r *recorder) Show(d jupyter.Display)   { r.note("show", d) }
func (r *recorder) Update(d jupyter.Display) { r.note("update", d) }
func (r *recorder) Clear()                   { r.events = append(r.events, "clear") }

func (r *recorder) note(kind string, d jupyter.Display) {
	r.events = append(r.events, fmt.Sprintf("%s %s", kind, d.Data["text/plain"]))
}

func add(t *testing.T, o *outputs, blocks ...result.Block) {
	t.Helper()
	if err := o.add(blocks); err != nil {
		t.Fatal(err)
	}
}

func TestProgressKeepsItsPlaceAmongResults(t *testing.T) {
	start := []string{"show a\nb", "show sql: running for 1s", "update sql: running for 1m2s, 40%, 11 of 27 tasks"}
	end := []string{"show sql: running for 1s", "update "}
	for appendOnly, middle := range map[bool][]string{false: {"update c"}, true: {"update ", "show c"}} {
		synctest.Test(t, func(t *testing.T) {
			var out recorder
			o := &outputs{out: &out, appendOnly: appendOnly}
			add(t, o, result.Note{Text: "a"}, result.Note{Text: "b"})
			o.progress(runtime.Progress{Command: "sql", Elapsed: time.Second, Percent: -1})
			o.progress(runtime.Progress{Command: "sql", Elapsed: 62500 * time.Millisecond, Percent: 40.7, Tasks: 27, TasksDone: 11})
			add(t, o, result.Listing{Text: "c"})
			o.progress(runtime.Progress{Command: "sql", Elapsed: time.Second})
			o.finish()
			if want := slices.Concat(start, middle, end); !slices.Equal(out.events, want) {
				t.Errorf("got %q, want %q", out.events, want)
			}
		})
	}
}

func TestAClientThatIgnoresUpdatesGetsTheResultAndNoBar(t *testing.T) {
	var out recorder
	o := &outputs{out: &out, overheard: true}
	for _, text := range []string{"a", "b"} {
		o.progress(runtime.Progress{Command: "sql", Elapsed: time.Second})
		add(t, o, result.Listing{Text: text})
	}
	bar := []string{"show ", "update sql: running for 1s", "update "}
	if want := slices.Concat(bar, []string{"clear", "show a"}, bar, []string{"show b"}); !slices.Equal(out.events, want) {
		t.Errorf("got %q, want %q", out.events, want)
	}
}

func TestANoteDoesNotWaitForTheNextCommand(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out recorder
		add(t, &outputs{out: &out}, result.Note{Text: "a"})
		time.Sleep(noteDelay)
		if synctest.Wait(); !slices.Equal(out.events, []string{"show a"}) {
			t.Errorf("got %q", out.events)
		}
	})
}

func TestOutputStaysUnderTheServersRateLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const limit, window = 3000, 3 * time.Second
		o, began := &outputs{out: &recorder{}}, time.Now()
		for range limit {
			add(t, o, result.Listing{Text: "a"})
		}
		// The clock here is synctest's, which moves only by sleeping.
		if took := time.Since(began); took <= window {
			t.Errorf("%d messages left in %v", limit, took)
		}
	})
}
