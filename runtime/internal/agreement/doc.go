// Package agreement holds only tests. They run random programs on random tables in all three
// modes, and compare the rows with one another and with a plain row-by-row evaluator, which is
// written from the language contract and the functions' help and shares no code with the checker.
// The tables are written by pyarrow, DuckDB and Polars as well as by us, and DuckDB also runs
// without its optimizer. With the build tag spark, Spark takes the place of Polars, on fewer cases.
//
// The run is seeded. For a longer one, on other cases:
//
//	go test ./runtime/internal/agreement -timeout 0 -effort 20 -seed 7
package agreement
