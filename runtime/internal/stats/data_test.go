package stats

import (
	"context"
	"encoding/csv"
	"errors"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// table is test data, with helpers that name its columns as a model does.
type table struct {
	names   []string
	columns [][]float64
	// chunk is how many rows a scan yields at once; passes counts the scans.
	chunk, passes int
}

func readTable(t testing.TB, path string) *table {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	d := &table{}
	for j, name := range records[0] {
		d.generate(name, len(records)-1, func(i int) float64 {
			value, err := strconv.ParseFloat(records[i+1][j], 64)
			if err != nil {
				t.Fatal(err)
			}
			return value
		})
	}
	return d
}

func (d *table) generate(name string, rows int, value func(row int) float64) []float64 {
	column := make([]float64, rows)
	for i := range column {
		column[i] = value(i)
	}
	d.names, d.columns = append(d.names, name), append(d.columns, column)
	return column
}

func (d *table) column(name string) []float64 { return d.columns[slices.Index(d.names, name)] }

func (d *table) scan(_ context.Context, yield func([][]float64) error) error {
	d.passes++
	size := d.chunk
	if size == 0 {
		size = 2048
	}
	chunk := make([][]float64, len(d.columns))
	for from := 0; from < len(d.columns[0]); from += size {
		for j, column := range d.columns {
			chunk[j] = column[from:min(from+size, len(column))]
		}
		if err := yield(chunk); err != nil {
			return err
		}
	}
	return nil
}

// terms reads names such as "x1 kind=2#x1".
func (d *table) terms(names string) []Term {
	var terms []Term
	for name := range strings.FieldsSeq(names) {
		term := Term{Name: name}
		for part := range strings.SplitSeq(name, "#") {
			variable, level, indicator := strings.Cut(part, "=")
			code, _ := strconv.Atoi(level)
			term.Parts = append(term.Parts, Part{slices.Index(d.names, variable), indicator, code})
		}
		terms = append(terms, term)
	}
	return terms
}

func (d *table) spec(names string) Spec {
	terms := d.terms(names)
	return Spec{Outcome: terms[0], Terms: terms[1:]}
}

func (d *table) weight(name string, kind WeightKind) *Weight { return &Weight{d.terms(name)[0], kind} }

func (d *table) groupings(names string) []Grouping {
	var groupings []Grouping
	for name := range strings.FieldsSeq(names) {
		groupings = append(groupings, Grouping{name, slices.Index(d.names, name)})
	}
	return groupings
}

func (d *table) fit(t testing.TB, m Model) *Fit {
	t.Helper()
	f, err := m.Fit(t.Context(), d.scan)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func (d *table) fails(t *testing.T, m Model, cause Cause, words string) {
	t.Helper()
	_, err := m.Fit(t.Context(), d.scan)
	wantProblem(t, err, cause, words)
}

func wantProblem(t *testing.T, err error, cause Cause, words string) {
	t.Helper()
	var p *Problem
	if !errors.As(err, &p) || p.Cause != cause || !strings.Contains(p.Message, words) {
		t.Errorf("got error %v, want cause %d and %q", err, cause, words)
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if difference := math.Abs(got - want); math.IsNaN(difference) || difference > tolerance*math.Abs(want) {
		t.Errorf("%s: got %.15g, want %.15g", what, got, want)
	}
}
