package plan

import "github.com/tabdat/tabdat-jupyter/internal/lang/expr"

// Stored is a write-once table inside the DuckDB engine. Its columns are named by their Fields.
type Stored struct {
	Name   string
	Fields []expr.Field
	Rows   int64
	// Bytes estimates the memory that the table takes.
	Bytes int64
}
