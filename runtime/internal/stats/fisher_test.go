package stats_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
)

// byEnumeration is Fisher's p from its definition: a table's chance is proportional to 1/Πx!.
func byEnumeration(observed [][]float64) float64 {
	width, own := len(observed[0]), 1.0
	rows, columns := make([]float64, len(observed)), make([]float64, width)
	for i, row := range observed {
		rows[i] = floats.Sum(row)
		floats.Add(columns, row)
		for _, cell := range row {
			own /= math.Gamma(cell + 1)
		}
	}
	var all, noLikelier float64
	var fill func(at int, chance float64)
	fill = func(at int, chance float64) {
		i, j := at/width, at%width
		if i == len(rows) {
			if all += chance; chance <= own*(1+1e-7) {
				noLikelier += chance
			}
			return
		}
		for cell := max(0, rows[i]-floats.Sum(columns[j+1:])); cell <= min(rows[i], columns[j]); cell++ {
			rows[i], columns[j] = rows[i]-cell, columns[j]-cell
			fill(at+1, chance/math.Gamma(cell+1))
			rows[i], columns[j] = rows[i]+cell, columns[j]+cell
		}
	}
	fill(0, 1)
	return noLikelier / all
}

func TestFisherIsTheSumOverAllTables(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		height, width := rapid.IntRange(2, 5).Draw(t, "rows"), rapid.IntRange(2, 5).Draw(t, "columns")
		observed := make([][]float64, height)
		for i := range observed {
			observed[i] = make([]float64, width)
		}
		observed[0][0], observed[1][1] = 1, 1
		for range rapid.IntRange(0, 240/(height*width)).Draw(t, "count") {
			observed[rapid.IntRange(0, height-1).Draw(t, "i")][rapid.IntRange(0, width-1).Draw(t, "j")]++
		}
		got, err := stats.FisherExact(context.Background(), observed)
		if want := byEnumeration(observed); err != nil || !(math.Abs(got.P/want-1) < 1e-10) {
			t.Fatalf("p of %v is %v (%v), want %v", observed, got.P, err, want)
		}
	})
}

func TestFisherStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	hard := append(slices.Repeat([][]float64{{90, 80, 70, 60, 50, 40}}, 5), []float64{60, 60, 60, 60, 60, 60})
	if _, err := stats.FisherExact(ctx, hard); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted test gives %v", err)
	}
	if _, err := stats.FisherExact(t.Context(), [][]float64{{1, 2, 3}, {1e7, 1e7, 1e7}}); !errors.Is(err, stats.ErrTooManyTables) {
		t.Errorf("a test past the limit gives %v", err)
	}
}
