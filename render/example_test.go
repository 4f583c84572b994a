package render_test

import (
	"fmt"

	"github.com/tabdat/tabdat-jupyter/render"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func Example() {
	table := &result.Table{
		Columns: []result.Column{{Name: "region", Key: true}, {Name: "shops", Format: result.Count}, {Name: "age", Format: result.Statistic}},
		Rows: [][]result.Value{
			{"north", int64(1204), result.MeanSD{Mean: 41.2345, SD: 10.987, OverallSD: 12}},
			{nil, int64(7), result.MeanSD{Mean: 39.0, OverallSD: 12}},
		},
	}
	fmt.Println(render.Text(table))
	// Output:
	// region     shops      age
	// ---------  -----  -----------
	// north      1,204  41.2 (11.0)
	// <missing>      7  39.0 (.)
}
