package files_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// eachSample runs a check on other people's files, which lie under the folder that TABDAT_SAMPLES names.
// Beside each is a JSON file of what it holds.
func eachSample[Expected any](t *testing.T, pattern, suffix string, check func(*testing.T, commandtest.Session, string, Expected)) {
	folder := os.Getenv("TABDAT_SAMPLES")
	if folder == "" {
		t.Skip("TABDAT_SAMPLES names no folder")
	}
	paths, _ := filepath.Glob(filepath.Join(folder, pattern))
	if paths == nil {
		t.Fatalf("%s holds no %s", folder, pattern)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var want Expected
			if err := json.Unmarshal(read(t, strings.TrimSuffix(path, filepath.Ext(path))+suffix), &want); err != nil {
				t.Fatal(err)
			}
			check(t, commandtest.New(t), `use "`+path+`"`, want)
		})
	}
}

func TestSamplesOfCSVSpectrum(t *testing.T) {
	eachSample(t, "csv-spectrum/*.csv", ".json", func(t *testing.T, session commandtest.Session, use string, want []map[string]string) {
		for _, options := range []string{"", ", text(*)"} {
			rows := session.Rows(use+options, "list")
			if len(rows) != len(want) {
				t.Fatalf("got %d rows, want %d", len(rows), len(want))
			}
			for i, row := range rows {
				got := map[string]string{}
				for j, name := range session.State().Data.Columns.Names() {
					got[name] = result.Text(row[j])
				}
				if !maps.Equal(got, want[i]) {
					t.Errorf("got %q, want %q", got, want[i])
				}
			}
		}
	})
}

// stataSample is what pandas reads from a file.
type stataSample struct {
	Rows           int64                       `json:"n_rows"`
	Columns        []string                    `json:"columns"`
	VariableLabels map[string]string           `json:"variable_labels"`
	SetOfColumn    map[string]string           `json:"value_label_of_column"`
	Sets           map[string]map[int64]string `json:"value_labels"`
	FirstRows      [][]any                     `json:"first_rows"`
}

func TestSamplesOfStata(t *testing.T) {
	eachSample(t, "dta/*.dta", ".expected.json", func(t *testing.T, session commandtest.Session, use string, want stataSample) {
		for _, commands := range []string{use, "save again.dta\nuse again.dta", "save again.parquet\nuse again.parquet"} {
			rows, data := session.Rows(commands, "list, nolabel"), session.State().Data
			if data.Rows != want.Rows || fmt.Sprint(data.Columns.Names()) != fmt.Sprint(want.Columns) {
				t.Fatalf("%s: got %d rows of %v", commands, data.Rows, data.Columns.Names())
			}
			for i, column := range data.Columns {
				var texts map[int64]string
				if column.Values != nil {
					texts = column.Values.Texts
				}
				if column.Label != want.VariableLabels[column.Name] || !maps.Equal(texts, want.Sets[want.SetOfColumn[column.Name]]) {
					t.Errorf("%s: %s has the labels %q and %v", commands, column.Name, column.Label, texts)
				}
				for row, values := range want.FirstRows {
					if !sameAsPandas(rows[row][i], column.Type, values[i]) {
						t.Errorf("%s: row %d of %s is %#v, want %#v", commands, row+1, column.Name, rows[row][i], values[i])
					}
				}
			}
		}
	})
}

func sameAsPandas(got result.Value, t expr.Type, want any) bool {
	switch want := want.(type) {
	case float64:
		number, isNumber := result.Float(got)
		return isNumber && (number == want || t == expr.Float && float32(number) == float32(want))
	case string:
		if t.Domain() == expr.Temporal {
			return meaning(got) == meaning(strings.Replace(want, "T", " ", 1))
		}
		return want == "" && got == nil || want != "" && got == want
	}
	return got == nil
}
