package delimited

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// BenchmarkRead times the reader alone, on 16 MB of each shape.
func BenchmarkRead(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	type cell func() string
	when := func(layout string) cell {
		return func() string { return time.UnixMicro(random.Int64N(2e15)).UTC().Format(layout) }
	}
	quoted := func(c cell) cell { return func() string { return `"` + c() + `"` } }
	marked := func(c cell) cell {
		return func() string {
			if random.IntN(10) == 0 {
				return "NA"
			}
			return c()
		}
	}
	whole := func() string { return strconv.Itoa(random.IntN(300_000)) }
	price := func() string { return fmt.Sprint(float64(random.IntN(1e6)) / 100) }
	double := func() string { return fmt.Sprint(random.NormFloat64()) }
	code := func() string { return fmt.Sprintf("%c%d", 'A'+random.IntN(26), random.IntN(1000)) }
	prose := func() string { return strings.Repeat(`a ""few"" more wörds, `, 1+random.IntN(12)) }
	for _, shape := range []struct {
		name, end string
		width     int
		cells     []cell
	}{
		{"mixed", "\n", 8, []cell{whole, when(time.DateOnly), code, price}},
		{"CRLF", "\r\n", 8, []cell{whole, when(time.DateOnly), code, price}},
		{"quoted", "\n", 8, []cell{quoted(whole), quoted(when(time.DateOnly)), quoted(code), quoted(price)}},
		{"markers", "\n", 8, []cell{marked(whole), marked(price)}},
		{"doubles", "\n", 6, []cell{double}},
		{"timestamps", "\n", 4, []cell{when(time.DateTime), when(time.RFC3339Nano)}},
		{"long text", "\n", 3, []cell{whole, quoted(prose)}},
		{"wide", "\n", 1000, []cell{whole, price}},
	} {
		b.Run(shape.name, func(b *testing.B) {
			var text strings.Builder
			for record := make([]string, shape.width); text.Len() < 16<<20; {
				for i := range record {
					record[i] = shape.cells[i%len(shape.cells)]()
				}
				text.WriteString(strings.Join(record, ",") + shape.end)
			}
			b.SetBytes(int64(text.Len()))
			b.ReportAllocs()
			for b.Loop() {
				table, err := Read(b.Context(), opener(text.String()), Options{Layout: cells.Layout{NoHeader: true}})
				if err == nil {
					err = table.Use(func(t *formats.Table) error { return t.Rows(func(*plan.Batch) error { return nil }) })
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
