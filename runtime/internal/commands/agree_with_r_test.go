package commands_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// referenceCase is what common.R writes.
type referenceCase struct {
	Data      string
	Commands  []string
	Tolerance float64
	Has       [][]any
}

func TestCommandsAgreeWithR(t *testing.T) {
	folder, _ := filepath.Abs("testdata/r")
	paths, _ := filepath.Glob(filepath.Join(folder, "*.json"))
	if len(paths) == 0 {
		t.Fatal("found no reference values")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".json"), func(t *testing.T) {
			var cases []referenceCase
			text, err := os.ReadFile(path)
			if err == nil {
				err = json.Unmarshal(text, &cases)
			}
			if err != nil || len(cases) == 0 {
				t.Fatalf("read %d cases: %v", len(cases), err)
			}
			session, converted := commandtest.New(t), map[string]bool{}
			for _, c := range cases {
				if !converted[c.Data] {
					session.Must(fmt.Sprintf(`use "%s"`, filepath.Join(folder, c.Data)), "save "+c.Data+".parquet")
					converted[c.Data] = true
				}
				for i, command := range c.Commands {
					c.Commands[i] = strings.ReplaceAll(command, "$HERE", folder)
				}
				for _, mode := range commandtest.Modes() {
					c.check(t, mode.Name, session.Must(append([]string{"use " + c.Data + ".parquet" + mode.Options}, c.Commands...)...))
				}
			}
		})
	}
}

func (c referenceCase) check(t *testing.T, mode string, outcome result.Outcome) {
	t.Helper()
	var rows [][]any
	for _, block := range outcome.Blocks {
		if chart, isChart := block.(*result.Chart); isChart {
			block = chart.Numbers
		}
		if table, isTable := block.(*result.Table); isTable {
			for _, row := range slices.Concat(table.Rows, table.Totals) {
				rows = append(rows, plainCells(row))
			}
		}
	}
	if len(c.Has) == 0 {
		t.Errorf("%q expects nothing", c.Commands)
	}
	for _, want := range c.Has {
		if !slices.ContainsFunc(rows, func(row []any) bool { return c.startsWith(row, want) }) {
			alike := slices.DeleteFunc(slices.Clone(rows), func(row []any) bool { return !c.startsWith(row, want[:1]) })
			t.Errorf("%q, %s:\nwant %v\n got %v", c.Commands, mode, want, alike)
		}
	}
}

// plainCells gives each cell as a float64, a string or nil.
func plainCells(row []result.Value) []any {
	cells := make([]any, len(row))
	for i, cell := range row {
		if formatted, isFormatted := cell.(result.Formatted); isFormatted {
			cell = formatted.Value
		}
		if number, isNumber := result.Float(cell); isNumber {
			cells[i] = number
		} else if cell != nil {
			cells[i] = result.Text(cell)
		}
	}
	return cells
}

func (c referenceCase) startsWith(row, want []any) bool {
	return len(row) >= len(want) && slices.EqualFunc(row[:len(want)], want, func(got, want any) bool {
		number, isNumber := got.(float64)
		if wanted, wantsNumber := want.(float64); isNumber && wantsNumber {
			return math.Abs(number-wanted) <= c.Tolerance*math.Abs(wanted) || math.Abs(wanted) < 1e-13 && math.Abs(number) < 1e-9
		}
		return want == nil || got == want
	})
}
