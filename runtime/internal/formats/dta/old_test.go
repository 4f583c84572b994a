package dta

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/formattest"
)

func content(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestOldFormatsHaveOneMissingValue(t *testing.T) {
	const want = "answer:TINYINT count:SMALLINT big:INTEGER single:FLOAT wide:DOUBLE town:VARCHAR day:DATE" +
		` | 1 32766 2147483646 0.1 1e+99 "Zürich" 1959-12-31 | . . . . . . . | 126 -5 -70000 -2.5 0.25 "Oslo" 1970-01-01`
	for _, name := range []string{"102_little", "103_big", "104_little", "105_little", "105_big", "111_big"} {
		t.Run(name, func(t *testing.T) {
			data := content(t, filepath.Join("testdata/old", name+".dta"))
			table, err := readBytes(t, data)
			if formattest.Expect(t, table, err, want, "windows-1252"); err != nil {
				return
			}
			if len(table.Notes) != 1 || table.Schema[5].Label != "Localité" || !maps.Equal(table.Schema[0].Values.Texts, map[int64]string{1: "sí", -2: "not sure"}) {
				t.Errorf("got %+v, with %v", table.Schema, table.Notes)
			}
			whole := 0
			for size := range len(data) {
				if _, err := readBytes(t, data[:size]); err == nil {
					whole++
				} else if !strings.Contains(err.Error(), "cut short") {
					t.Fatalf("at %d bytes: %v", size, err)
				}
			}
			if whole != 1 {
				t.Errorf("it was read at %d shorter sizes, and should be only where its rows end", whole)
			}
		})
	}
}

func TestOldFormatsFromR(t *testing.T) {
	for _, name := range []string{"foreign_108.dta", "foreign_110.dta"} {
		table, err := readBytes(t, content(t, filepath.Join("testdata/old", name)))
		formattest.Expect(t, table, err, `answer:INTEGER x:DOUBLE town:VARCHAR | 1 0.25 "Bern" | . . "Rome" | 2 -3.0 "Oslo"`, "")
		if err == nil && !maps.Equal(table.Schema[0].Values.Texts, map[int64]string{1: "no", 2: "yes"}) {
			t.Errorf("%s: %v", name, table.Schema[0].Values)
		}
	}
}
