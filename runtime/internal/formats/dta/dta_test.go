package dta

import (
	"bytes"
	"encoding/binary"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/formattest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

func samples(t testing.TB) map[string][]byte {
	paths, _ := filepath.Glob("testdata/1*.dta")
	all := map[string][]byte{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all[filepath.Base(path)] = data
	}
	if len(all) == 0 {
		t.Fatal("no samples")
	}
	return all
}

func readBytes(t testing.TB, data []byte) (*formats.Table, error) {
	return Read(t.Context(), bytes.NewReader(data), int64(len(data)), Options{})
}

func written(t *testing.T, table *formats.Table) ([]byte, error) {
	file, err := os.Create(filepath.Join(t.TempDir(), "out.dta"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	if err := Write(file, table); err != nil {
		return nil, err
	}
	return os.ReadFile(file.Name())
}

func TestEveryReleaseInBothByteOrders(t *testing.T) {
	const want = "answer:TINYINT count:SMALLINT big:INTEGER single:FLOAT town:VARCHAR story:VARCHAR day:DATE at:TIMESTAMP month:DATE" +
		` | 1 300 70000 0.1 "Zürich" "once" 1959-12-31 1959-12-31 23:59:59.5 1959-11-01` +
		` | 2 32740 -2147483647 . . . . . .` +
		` | -127 0 0 -2.5 "Oslo" "once" 2024-02-29 2024-02-29 01:02:03 2024-02-01`
	for name, data := range samples(t) {
		t.Run(name, func(t *testing.T) {
			table, err := readBytes(t, data)
			if formattest.Expect(t, table, err, want, "first day"); err != nil {
				return
			}
			if table.Schema[4].Label != "Localité" || !maps.Equal(table.Schema[0].Values.Texts, map[int64]string{1: "sí", 2: "no"}) {
				t.Errorf("labels: %+v", table.Schema)
			}
		})
	}
}

func TestTruncationIsAnError(t *testing.T) {
	for name, data := range samples(t) {
		whole := 0
		for size := range len(data) {
			if _, err := readBytes(t, data[:size]); err == nil {
				whole++
			} else if !strings.Contains(err.Error(), "cut short") {
				t.Fatalf("%s at %d bytes: %v", name, size, err)
			}
		}
		// The untagged formats may end after their rows, so that one cut looks like a file without value labels.
		if whole > 1 || whole > 0 && data[0] == '<' {
			t.Errorf("%s was read at %d shorter sizes", name, whole)
		}
	}
}

func TestSizesAreCheckedAgainstTheFile(t *testing.T) {
	for _, before := range []string{"<K>", "<N>", "<lbl>" + strings.Repeat("?", 136), "GSO" + strings.Repeat("?", 13)} {
		data := samples(t)["119_little.dta"]
		copy(data[bytes.Index(data, []byte(strings.TrimRight(before, "?")))+len(before):], "\xff\xff\xff\xff")
		table, err := readBytes(t, data)
		formattest.Expect(t, table, err, "error", "cut short")
	}
}

func one(t expr.Type, v plan.Vector) *formats.Table {
	return formattest.Table(expr.Schema{expr.NewColumn("x", t)}, 1, v)
}

func TestWhatIsNoPlainNumberOrDate(t *testing.T) {
	for _, c := range []struct {
		format       string
		stored       float64
		want, phrase string
	}{
		{"%10.0g", math.Float64frombits(0x7fe01a0000000000), "x:DOUBLE | .", ".a to .z"},
		{"%td", 1.5, "x:DOUBLE | 1.5", "stayed a number"},
		{"%tC", 1000, "x:DOUBLE | 1000.0", "leap seconds"},
		{"%tw", -1, "x:DATE | 1959-12-24", "first day"},
		{"%tq", -1, "x:DATE | 1959-10-01", "first day"},
		{"%th", 3, "x:DATE | 1961-07-01", "first day"},
		{"%ty", 2024, "x:DATE | 2024-01-01", "first day"},
		{"%-d", 3653, "x:DATE | 1970-01-01", ""},
	} {
		data, _ := written(t, one(expr.Double, plan.Vector{Floats: []float64{0}}))
		copy(data[bytes.Index(data, []byte("%10.0g")):], c.format+"\x00")
		binary.LittleEndian.PutUint64(data[bytes.Index(data, []byte("<data>"))+6:], math.Float64bits(c.stored))
		table, err := readBytes(t, data)
		formattest.Expect(t, table, err, c.want, c.phrase)
	}
}

func TestWritingWidensOrRefuses(t *testing.T) {
	long := strings.Repeat("é", 1500)
	for _, c := range []struct {
		table        *formats.Table
		want, phrase string
	}{
		{one(expr.TinyInt, plan.Vector{Ints: []int64{101}}), "x:SMALLINT | 101", ""},
		{one(expr.Integer, plan.Vector{Ints: []int64{math.MinInt32}}), "x:DOUBLE | -2147483648.0", ""},
		{one(expr.Varchar, plan.Vector{Texts: []string{long}}), `x:VARCHAR | "` + long + `"`, ""},
		{one(expr.DecimalType(9, 2), plan.Vector{Wides: []plan.Wide{decimal128.FromI64(12010)}}), "x:DOUBLE | 120.1", ""},
		{one(expr.BigInt, plan.Vector{Ints: []int64{1<<53 + 1}}), "error", `x is "9007199254740993" in row 1`},
		{one(expr.Double, plan.Vector{Floats: []float64{math.NaN()}}), "error", "no such number"},
		{one(expr.Double, plan.Vector{Floats: []float64{1e308}}), "error", "no such number"},
		{one(expr.Timestamp, plan.Vector{Ints: []int64{1}}), "error", "milliseconds"},
		{one(expr.Varchar, plan.Vector{Texts: []string{"a\x00b"}}), "error", "NUL"},
		{formattest.Table(expr.Schema{expr.NewColumn("age group", expr.Double)}, 0, plan.Vector{}), "error", "rename"},
		{formattest.Table(expr.Schema{expr.NewColumn("long", expr.Double)}, 0, plan.Vector{}), "error", "rename"},
	} {
		var table *formats.Table
		data, err := written(t, c.table)
		if err == nil {
			table, err = readBytes(t, data)
		}
		formattest.Expect(t, table, err, c.want, c.phrase)
	}
}

func FuzzRead(f *testing.F) {
	for _, data := range samples(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		table, err := readBytes(t, data)
		if err != nil {
			return
		}
		rows := 0
		if _ = table.Rows(func(batch *plan.Batch) error { rows += batch.Rows; return nil }); rows*len(table.Schema) > len(data) {
			t.Fatalf("%d rows of %d columns from %d bytes", rows, len(table.Schema), len(data))
		}
	})
}
