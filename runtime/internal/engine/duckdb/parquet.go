package duckdb

import (
	"context"
	"fmt"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/parquet"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func pathsSQL(files []*plan.File) string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = quotePath(file.Path)
	}
	return "[" + strings.Join(paths, ", ") + "]"
}

func parquetSQL(files []*plan.File) string {
	// Most writers leave NaN out of a row group's largest value, so x > 5 must not skip groups by it.
	return "read_parquet(" + pathsSQL(files) + ", hive_partitioning = false, can_have_nan = true)"
}

// FileBits is where a file's number stands in the Position of a scan, above the number of the row in that file.
const FileBits = 40

func (t *translation) files(scan *plan.ScanFiles, r request) string {
	// Unlike a row number, this position lets all threads scan.
	definitions := map[expr.Field]string{scan.Position: fmt.Sprintf("(file_index::BIGINT << %d) + file_row_number", FileBits)}
	if len(scan.Files) == 1 {
		definitions[scan.Position] = "file_row_number"
	}
	for field, values := range scan.Partitions {
		if r.fields[field] {
			definitions[field] = "[" + strings.Join(scalarsSQL(values), ", ") + "][file_index::BIGINT + 1]"
		}
	}
	for _, column := range scan.Columns {
		// To allow for NaN, DuckDB takes it for each row group's largest value, and would answer max(x) with that.
		// It knows nothing of a product.
		if column.Type.Floating() && r.fields[column.Field] && !t.takesNoExtremes {
			definitions[column.Field] = string(column.Field) + " * 1"
		}
	}
	return r.selection(definitions) + " FROM " + parquetSQL(scan.Files) + " source(" + joinFields(scan.Columns.Fields()) + ")"
}

// Columns gives a file's columns under its own names, which may repeat or be empty.
func (e *Engine) Columns(ctx context.Context, file *plan.File) (columns expr.Schema, err error) {
	err = e.connect(ctx, func(conn *connection) error {
		if columns, err = conn.describe("FROM " + parquetSQL([]*plan.File{file})); err != nil {
			return err
		}
		// DuckDB renames Age beside age; the file's schema has the true names.
		schema, err := conn.query("SELECT name, coalesce(num_children, 0)::BIGINT FROM parquet_schema(" + quotePath(file.Path) + ")")
		if err != nil {
			return err
		}
		for i, name := range topLevelNames(schema) {
			columns[i].Name = name
		}
		return nil
	})
	return columns, err
}

// RowsOf counts the rows of each of some files.
func (e *Engine) RowsOf(ctx context.Context, files []*plan.File) (counts []int, err error) {
	err = e.connect(ctx, func(conn *connection) error {
		rows, err := conn.query("SELECT file_name, num_rows::BIGINT FROM parquet_file_metadata(" + pathsSQL(files) + ")")
		byPath := map[result.Value]int64{}
		for _, row := range rows {
			byPath[row[0]], _ = row[1].(int64)
		}
		for _, file := range files {
			count, found := byPath[file.Path]
			if counts = append(counts, int(count)); !found && err == nil {
				err = fmt.Errorf("DuckDB did not count the rows of %s", file.Path)
			}
		}
		return err
	})
	return counts, err
}

// ValueSize is the bytes that a value of a column takes in a file on average, and before the file's compression.
type ValueSize struct{ Compressed, Encoded float64 }

// ValueSizes goes by a scan's first file. Where nested columns hide which is which, each is given the size of the largest.
func (e *Engine) ValueSizes(ctx context.Context, scan *plan.ScanFiles) (sizes map[expr.Field]ValueSize, err error) {
	err = e.connect(ctx, func(conn *connection) error {
		rows, err := conn.query("SELECT sum(total_compressed_size) / sum(num_values), sum(total_uncompressed_size) / sum(num_values) FROM parquet_metadata(" +
			pathsSQL(scan.Files[:1]) + ") WHERE num_values > 0 GROUP BY column_id ORDER BY column_id")
		each, largest := make([]ValueSize, len(rows)), ValueSize{}
		for i, row := range rows {
			each[i].Compressed, _ = row[0].(float64)
			each[i].Encoded, _ = row[1].(float64)
			largest = ValueSize{max(largest.Compressed, each[i].Compressed), max(largest.Encoded, each[i].Encoded)}
		}
		sizes = map[expr.Field]ValueSize{}
		for i, column := range scan.Columns {
			if sizes[column.Field] = largest; len(each) == len(scan.Columns) {
				sizes[column.Field] = each[i]
			}
		}
		return err
	})
	return sizes, err
}

// WriteParquet writes a relation's shown columns, in order, with their names and labels.
func (e *Engine) WriteParquet(ctx context.Context, relation plan.Relation, path string) error {
	if err := e.connect(ctx, func(conn *connection) error {
		query := conn.translation().selectSQL(relation, declared(relation.Columns))
		return conn.exec("COPY (" + query + ") TO " + Quote(path) + " (FORMAT parquet, USE_TMP_FILE false)")
	}); err != nil {
		return err
	}
	return parquet.Describe(path, relation.Columns)
}

// topLevelNames picks the root's children from a schema tree listed depth first, as name and number of children.
func topLevelNames(schema [][]result.Value) []string {
	var names []string
	descendantsLeft := int64(0)
	for _, element := range schema[1:] {
		if name, _ := element[0].(string); descendantsLeft == 0 {
			names, descendantsLeft = append(names, name), 1
		}
		children, _ := element[1].(int64)
		descendantsLeft += children - 1
	}
	return names
}

// describe gives a query's columns without running it.
func (c *connection) describe(sql string) (expr.Schema, error) {
	rows, err := c.query("DESCRIBE " + sql)
	columns := make(expr.Schema, len(rows))
	for i, row := range rows {
		name, _ := row[0].(string)
		typeName, _ := row[1].(string)
		columns[i] = expr.NewColumn(name, typeNamed(typeName))
	}
	return columns, err
}
