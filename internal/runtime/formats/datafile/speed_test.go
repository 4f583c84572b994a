package datafile

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tabdat/tabdat-jupyter/internal/runtime/duckdb"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/formats"
)

var megabytes = flag.Int("csv-mb", 1000, "size of the file that BenchmarkCSV loads")

func writeSurvey(path string, size int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	regions := []string{"north", "south", "east", "west", ""}
	written, _ := fmt.Fprintln(out, "id,age,kids,income,weight,score,region,name,comment,insured,born,seen")
	for id := 0; written < size; id++ {
		seen := time.Unix(1.6e9+random.Int64N(1e8), 0).UTC()
		n, _ := fmt.Fprintf(out, "%d,%d,%d,%.2f,%.4f,%v,%s,person %d,\"visit %d, ward %d\",%t,%s,%s\n",
			id, random.IntN(90), random.IntN(5), random.ExpFloat64()*4e4, random.Float64(), random.NormFloat64(),
			regions[random.IntN(len(regions))], random.IntN(1e6), random.IntN(20), random.IntN(50), random.IntN(2) == 0,
			seen.AddDate(-random.IntN(90), 0, 0).Format(time.DateOnly), seen.Format(time.DateTime))
		written += n
	}
	return errors.Join(out.Flush(), file.Close())
}

// BenchmarkCSV loads one file into a table with our reader and with DuckDB's read_csv, and reports the best time of each.
func BenchmarkCSV(b *testing.B) {
	path := filepath.Join(b.TempDir(), "survey.csv")
	if err := writeSurvey(path, *megabytes*1e6); err != nil {
		b.Fatal(err)
	}
	timed := func(load func(*duckdb.Engine) error) float64 {
		engine, err := duckdb.Open(b.TempDir())
		if err != nil {
			b.Fatal(err)
		}
		defer engine.Close()
		start := time.Now()
		if err := load(engine); err != nil {
			b.Fatal(err)
		}
		return time.Since(start).Seconds()
	}
	var ours, theirs []float64
	for b.Loop() {
		ours = append(ours, timed(func(engine *duckdb.Engine) error {
			return Read(b.Context(), path, Format{Kind: CSV}, Options{}, func(table *formats.Table) error {
				_, err := engine.Load(b.Context(), table.Schema, table.Rows)
				return err
			})
		}))
		theirs = append(theirs, timed(func(engine *duckdb.Engine) error {
			return engine.Exec(b.Context(), "CREATE TABLE t AS FROM read_csv("+duckdb.QuotePath(path)+")")
		}))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(slices.Min(ours), "tabdat-s")
	b.ReportMetric(slices.Min(theirs), "read_csv-s")
	b.ReportMetric(slices.Min(ours)/slices.Min(theirs), "ratio")
}
