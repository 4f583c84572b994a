package duckdb

import (
	"context"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

func parquetSQL(files []*plan.File) string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = QuotePath(file.Path)
	}
	return "read_parquet([" + strings.Join(paths, ", ") + "], hive_partitioning = false)"
}

// OpenParquet reads a file's footer, and gives a relation that scans the file.
// Its columns have the file's own names, which may repeat or be empty.
func (e *Engine) OpenParquet(ctx context.Context, file *plan.File) (relation plan.Relation, err error) {
	scan := &plan.ScanFiles{Files: []*plan.File{file}}
	err = e.connect(ctx, func(conn connection) error {
		if scan.Columns, err = conn.describe("FROM " + parquetSQL(scan.Files)); err != nil {
			return err
		}
		// DuckDB renames Age beside age; the file's schema has the true names.
		schema, err := conn.query("SELECT name, coalesce(num_children, 0)::BIGINT FROM parquet_schema(" + QuotePath(file.Path) + ")")
		if err != nil {
			return err
		}
		for i, name := range topLevelNames(schema) {
			scan.Columns[i].Name = name
		}
		counted, err := conn.query("SELECT num_rows FROM parquet_file_metadata(" + QuotePath(file.Path) + ")")
		if err == nil {
			relation.Rows, _ = counted[0][0].(int64)
		}
		return err
	})
	relation.Node, relation.Columns = scan, scan.Columns
	for _, column := range scan.Columns {
		if usable := usableType(column.Type); usable != column.Type {
			relation = relation.With(plan.Named{Name: column.Name, Expr: expr.Apply(expr.Cast, usable, column.Ref())})
		}
	}
	return relation, err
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
func (c connection) describe(sql string) (expr.Schema, error) {
	rows, err := c.query("DESCRIBE " + sql)
	columns := make(expr.Schema, len(rows))
	for i, row := range rows {
		name, _ := row[0].(string)
		typeName, _ := row[1].(string)
		columns[i] = expr.NewColumn(name, expr.Type(typeName))
	}
	return columns, err
}

// usableType maps DuckDB's own types to the ones that the language computes with.
func usableType(t expr.Type) expr.Type {
	switch {
	case t == `"NULL"`:
		return expr.Integer
	case t == expr.HugeInt || t == "UHUGEINT" || t == "BIGNUM":
		return expr.Exact
	case strings.HasPrefix(string(t), "ENUM(") && strings.HasSuffix(string(t), ")"):
		return expr.Varchar
	}
	return t
}
