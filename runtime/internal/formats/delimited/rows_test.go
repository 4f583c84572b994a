package delimited

import (
	"io"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

func TestOnlyAWrongGuessIsReadAgain(t *testing.T) {
	const rows = 1000
	usual := strings.Repeat("1,2.5,x,2024-01-31\n", rows)
	for _, e := range []struct {
		name, late string
		uses       int
	}{
		{"no surprise", "2,3,y,2024-02-01", 1},
		{"a marker among numbers", "NA,NULL,y,.", 1},
		{"a marker among texts", "2,3,NA,2024-02-01", 1},
		{"a marker among both", "NA,3,NA,2024-02-01", 2},
		{"a fraction", "2.5,3,y,2024-02-01", 2},
		{"more digits than a double has", "2,9007199254740993,y,2024-02-01", 2},
		{"a time", "2,3,y,2024-02-01 10:00:00", 2},
	} {
		t.Run(e.name, func(t *testing.T) {
			table, err := readText(t, "a,b,c,d\n"+usual+e.late+"\n"+usual, Options{}, 500)
			if err != nil {
				t.Fatal(err)
			}
			var yielded []int
			err = table.Use(func(table *formats.Table) error {
				yielded = append(yielded, 0)
				return table.Rows(func(batch *plan.Batch) error {
					yielded[len(yielded)-1] += batch.Rows
					return nil
				})
			})
			if err != nil || len(yielded) != e.uses || yielded[e.uses-1] != 2*rows+1 || e.uses == 2 && yielded[0] > rows {
				t.Errorf("yielded %v rows, and then %v", yielded, err)
			}
		})
	}
}

func TestTheLayoutOfALongFileDoesNotDependOnItsBlocks(t *testing.T) {
	// Semicolons fit the first rows as well as commas do, and would win if only those were sampled.
	text := "a,b;c\n" + strings.Repeat("1,2;3\n", 100) + strings.Repeat("1,2\n", 500)
	for _, size := range []int{400, 8000, blockSize} {
		if got := outcome(readText(t, text, Options{}, size)); !strings.HasPrefix(got, "a:BIGINT b;c:VARCHAR") {
			t.Errorf("in blocks of %d: %.80s", size, got)
		}
	}
}

func TestAFileThatChangesBetweenReadingsIsRefused(t *testing.T) {
	for _, later := range []string{"a,b\n1,2\n", "a,b\n1,2\n3,4\n5,6\n", "a,b\n1,2\n3\n", "a,b\n1,2\nx,4\n"} {
		text := "a,b\n1,2\n3,4\n"
		table, err := Read(t.Context(), func() (io.Reader, error) { return strings.NewReader(text), nil }, Options{})
		text = later
		if got := outcome(table, err); !strings.HasPrefix(got, "error: it changed while it was being read") {
			t.Errorf("%q gave %s", later, got)
		}
	}
}
