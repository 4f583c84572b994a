package jsonfile

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/formattest"
)

func TestRead(t *testing.T) {
	const plain = `b:BIGINT a:VARCHAR | 1 "x" | 2 .`
	for _, c := range [][3]string{
		{"\ufeff" + `[{"b": 1, "a": "x"}, {"a": null, "b": 2}]`, plain, ""},
		{"{\"b\":1,\"a\":\"x\"}\r\n\r\n{\"b\":2}", plain, ""},
		{`{"total": 2, "data": [{"b": 1, "a": "x"}, {"b": 2}]}`, plain, `under "data"`},
		{`{"b": [1, 2], "a": ["x", null]}`, plain, "as a column"},
		{`{"b": {"0": 1, "1": 2}, "a": {"0": "x"}}`, plain, "as a column"},
		{`[{"a": 1}, {"b": "\u00e9\"\\", "A": 2.5}]`, `a:BIGINT b:VARCHAR A:DOUBLE | 1 . . | . "é\"\\" 2.5`, ""},
		{`[{"id": 12345678901234567891, "zip": "10001", "e": ""}]`, `id:DECIMAL(38,0) zip:VARCHAR e:VARCHAR | 12345678901234567891 "10001" ""`, "zip: stored as text"},
		{`[{"d": "2024-01-02", "n": {"k": [1, "]"]}}]`, `d:DATE n:VARCHAR | 2024-01-02 "{\"k\":[1,\"]\"]}"`, "Nested values in n"},
		{`[{"x": 1}, {"x": 2}, {"x": "many"}]`, `x:VARCHAR | "1" | "2" | "many"`, `"many" on record 3`},
		{`[{"x": 1, "x": 2}]`, "error", "two values"},
		{`{"a": [1, 2], "b": [1]}`, "error", "column b has 1 value"},
		{"{\"a\":1}\n{\"a\":NaN}", "error", "line 2 is not JSON"},
		{`[{"a": -Infinity}]`, "error", "write null"},
		{"[\n{\"a\":1},\n{\"a\"", "error", "cut short"},
		{`[["b", "a"], [1, "x"], [2]]`, plain, ""},
		{"[\"b\",\"a\"]\n[1,\"x\"]\n[2,null]\n", plain, ""},
		{`{"range": "A1:B3", "values": [["b", "a"], [1, "x"], [2]]}`, plain, `under "values"`},
		{`{"columns": ["b", "a"], "index": [0, 1], "data": [[1, "x"], [2, null]]}`, plain, `under "data"`},
		{`{"columns": ["b", "a"], "index": [5, 7], "data": [[1, "x"], [2, null]]}`, plain, "name the rows"},
		{`{"fields": [{"name": "b"}, {"name": "a"}], "rows": [[1, "x"], [2, null]]}`, plain, `under "rows"`},
		{`{"id": [1], "data": [[1, 2]]}`, `id:BIGINT data:VARCHAR | 1 "[1,2]"`, "as a column"},
		{`[[1, 2], [3, 4]]`, "error", "has_header(false)"},
		{`[["a"], [1, 2]]`, "error", "record 1 has 2 values"},
		{`[{"x": 1.10}, {"x": 1.1}]`, "x:DOUBLE | 1.1 | 1.1", ""},
		{`[{"x": "1.10"}, {"x": 1.1}]`, "x:DOUBLE | 1.1 | 1.1", "text(x)"},
		{`[{"x": "$1,200"}, {"x": "($5)"}]`, `x:VARCHAR | "$1,200" | "($5)"`, "currency"},
		{`[1, 2]`, "error", "not an object"},
		{`[]`, "error", "no columns"},
		{"[{\"a\":\"\xfc\"}]", "error", "encoding()"},
	} {
		table, err := Read(t.Context(), strings.NewReader(c[0]), Options{})
		formattest.Expect(t, table, err, c[1], c[2])
	}
}

func TestArraysWithoutAHeader(t *testing.T) {
	table, err := Read(t.Context(), strings.NewReader(`[[1], [2, "x"]]`), Options{NoHeader: true})
	formattest.Expect(t, table, err, `v1:BIGINT v2:VARCHAR | 1 . | 2 "x"`, "")
	table, err = Read(t.Context(), strings.NewReader(`[{"a": 1}]`), Options{NoHeader: true})
	formattest.Expect(t, table, err, "error", "these have keys")
}

func FuzzRead(f *testing.F) {
	f.Add(`[{"a": [1, {"b": "\""}], "c": -1e5}, {}]`)
	f.Add(`{"a": {"0": 1}, "b": {}}`)
	f.Fuzz(func(t *testing.T, text string) {
		table, err := Read(t.Context(), strings.NewReader(text), Options{})
		if err != nil {
			if json.Valid([]byte(text)) && strings.Contains(err.Error(), "is not JSON") {
				t.Fatal(err)
			}
		} else if _, err := formattest.Show(table); err != nil {
			t.Fatal(err)
		}
	})
}
