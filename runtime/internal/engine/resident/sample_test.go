package resident

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/duckdb"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T) *Engine {
	e := must(Open(t.TempDir()))
	t.Cleanup(e.Close)
	return e
}

// plain is DuckDB alone, which gives the right answers.
func plain(t *testing.T) *duckdb.Engine {
	e := must(duckdb.Open(t.TempDir()))
	t.Cleanup(e.Close)
	return e
}

// sampleRows has columns with few values and with many, whose ranges widen and whose missing values start late.
func sampleRows(count int) (expr.Schema, plan.Rows) {
	var schema expr.Schema
	for _, column := range []struct {
		name string
		t    expr.Type
	}{
		{"id", expr.BigInt}, {"few", expr.Integer}, {"many", expr.BigInt}, {"far", expr.BigInt}, {"x", expr.Double}, {"odd", expr.Double},
		{"word", expr.Varchar}, {"line", expr.Varchar}, {"flag", expr.Boolean}, {"day", expr.Date}, {"money", expr.DecimalType(24, 2)},
	} {
		schema = append(schema, expr.NewColumn(column.name, column.t))
	}
	odd := []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), 1.5, -1.5, 1e300}
	words := []string{"", "a", "A", " a ", "ab", "abc", "abcd", "abcdefgh", "abcdefgh\x00", "abcdefghi", "é", "a text of more than sixteen bytes", "aaaaaaaa", "aaaaaaaaa"}
	return schema, func(yield func(*plan.Batch) error) error {
		random := rand.New(rand.NewPCG(1, uint64(count)))
		for first := 0; first < count; {
			batch := plan.Batch{Rows: min(count-first, 1+random.IntN(5000)), Vectors: make([]plan.Vector, len(schema))}
			v := batch.Vectors
			for row := first; row < first+batch.Rows; row++ {
				v[0].Ints, v[1].Ints = append(v[0].Ints, int64(row)), append(v[1].Ints, random.Int64N(7)-3)
				v[2].Ints = append(v[2].Ints, random.Int64N(int64(row/3+1)))
				v[3].Ints = append(v[3].Ints, int64(uint64(random.IntN(500))*0x9E3779B97F4A7C15))
				v[4].Floats, v[5].Floats = append(v[4].Floats, float64(random.IntN(100000))/8-1000), append(v[5].Floats, odd[random.IntN(len(odd))])
				v[6].Texts = append(v[6].Texts, words[random.IntN(len(words))])
				v[7].Texts = append(v[7].Texts, fmt.Sprint(strings.Repeat("line ", random.IntN(4)), random.IntN(count)))
				v[8].Bools, v[9].Ints = append(v[8].Bools, random.IntN(2) == 0), append(v[9].Ints, 18000+random.Int64N(900))
				v[10].Wides = append(v[10].Wides, decimal128.New(random.Int64N(5)-2, uint64(random.Int64N(200)-100)))
				for i := 1; i < len(v); i++ {
					v[i].Missing = append(v[i].Missing, row > count*i/20 && random.IntN(12) == 0)
				}
			}
			if err := yield(&batch); err != nil {
				return err
			}
			first += batch.Rows
		}
		return nil
	}
}

func loaded(t *testing.T, e engine.Engine, count int) plan.Relation {
	schema, rows := sampleRows(count)
	return plan.FromStored(must(e.Load(t.Context(), schema, rows)), schema)
}

// inFiles gives the sample as two Parquet files.
func inFiles(t *testing.T, count int, private bool) plan.Relation {
	writer := plain(t)
	all := loaded(t, writer, count)
	scan := &plan.ScanFiles{Columns: all.Columns, Position: expr.NewField()}
	for i, part := range []plan.Relation{all.Slice(0, int64(count/3)), all.Slice(int64(count/3), int64(count))} {
		path := filepath.Join(t.TempDir(), fmt.Sprint(i, ".parquet"))
		if err := writer.WriteParquet(t.Context(), part, path); err != nil {
			t.Fatal(err)
		}
		scan.Files = append(scan.Files, &plan.File{Path: path, Info: must(os.Stat(path)), Private: private})
	}
	return plan.FromFiles(scan, int64(count))
}

// data is a relation with short ways to write steps.
type data struct{ plan.Relation }

func (d data) columns(names string) (some expr.Schema) {
	for name := range strings.FieldsSeq(names) {
		some = append(some, d.Columns[d.Columns.Index(name)])
	}
	return some
}

func (d data) ref(name string) *expr.Expr { return d.columns(name)[0].Ref() }

func (d data) check(text, by, order string) *expr.Expr {
	scope := expr.Scope{Columns: d.Columns, Groups: expr.Over{Partition: d.columns(by).Refs(), Order: d.columns(order).Refs()}, Advise: func(string) {}}
	checked, err := scope.Check(syntax.Expression.Parse(syntax.NewParser(text)))
	if err != nil {
		panic(err)
	}
	return checked
}

// set takes "name = expression".
func (d data) set(assignments ...string) data { return d.by("", "", assignments...) }

func (d data) by(keys, order string, assignments ...string) data {
	for _, assignment := range assignments {
		name, text, _ := strings.Cut(assignment, " = ")
		d.Relation = d.With(plan.Named{Name: name, Expr: d.check(text, keys, order)})
	}
	return d
}

func (d data) where(condition string) data { return data{d.Where(d.check(condition, "", ""))} }

func (d data) keep(names string) data { return data{d.Select(d.columns(names))} }

func (d data) sort(keys string) data {
	var order plan.Order
	for key := range strings.FieldsSeq(keys) {
		name, descending := strings.CutPrefix(key, "-")
		order = append(order, plan.SortKey{Expr: d.ref(name), Descending: descending})
	}
	return data{d.Sort(order...)}
}

func (d data) join(kind plan.JoinKind, other data, keys string) data {
	other.Relation = other.Fresh()
	var conditions []*expr.Expr
	for key := range strings.FieldsSeq(keys) {
		conditions = append(conditions, expr.Relate(expr.Equal, d.ref(key), other.ref(key)))
	}
	left, leftPosition := d.Positioned()
	right, rightPosition := other.Positioned()
	order := plan.Ascending(leftPosition)
	if kind != plan.SemiJoin && kind != plan.AntiJoin {
		order = plan.Ascending(leftPosition, rightPosition)
	}
	right.Columns = append(right.Columns, rightPosition)
	for i := range right.Columns {
		right.Columns[i].Name += "2"
	}
	joined := left.Join(kind, right, expr.All(conditions...)).SortDistinct(order...)
	return data{joined.Select(joined.Columns.Without(right.Columns[len(right.Columns)-1:]))}
}

func (d data) stack(others ...data) data {
	var parts []plan.Part
	for _, part := range append([]data{d}, others...) {
		parts = append(parts, plan.Part{Relation: part.Relation, Values: part.Columns.Refs()})
	}
	return data{plan.Stack(d.Fresh().Columns, parts...)}
}

func stored(t *testing.T, e engine.Engine, d data) data {
	return data{plan.FromStored(must(e.Store(t.Context(), d.Relation)), d.Columns)}
}

func rowsIn(t *testing.T, e engine.Engine, d data) (rows [][]result.Value) {
	t.Helper()
	if err := e.Stream(t.Context(), d.Relation, func(batch *plan.Batch) error {
		rows = batch.AppendRows(rows, d.Columns.Types())
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return rows
}

func expectSame(t *testing.T, got, want [][]result.Value) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%d rows, and DuckDB has %d", len(got), len(want))
	}
	for i := range got {
		for j, value := range got[i] {
			a, isReal := value.(float64)
			b, bothReal := want[i][j].(float64)
			if value != want[i][j] && (!isReal || !bothReal || !(math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) <= 1e-10*max(1, math.Abs(b)))) {
				t.Fatalf("row %d, column %d:\n%#v, and DuckDB has\n%#v", i, j, got[i], want[i])
			}
		}
	}
}
