package spark

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// catalogued is the handle of a table or a view of the server's catalogue.
type catalogued struct {
	name string
	// files has the URIs of a table of Parquet files, whose rows are in the order of those. Any other is in the order of its values.
	files []string
}

func (s *session) analyze(ctx context.Context, aspect string, rows relation) (reply, error) {
	answer, err := s.call(ctx, "AnalyzePlan", object{aspect: object{"plan": object{"root": rows}}})
	return answer.part(aspect), err
}

// Catalogued implements engine.Remote.
func (e *Engine) Catalogued(ctx context.Context, name string) (columns expr.Schema, table *plan.Table, err error) {
	handle := &catalogued{}
	err = e.inSession(ctx, func(s *session) error {
		var described reply
		// Catalogues keep names in lower case, which a session that tells cases apart must be given.
		for _, handle.name = range []string{name, strings.ToLower(name)} {
			if described, err = s.analyze(ctx, "schema", namedTable(handle.name)); !says(err, "NOT_FOUND]") {
				break
			}
		}
		if says(err, "NOT_FOUND]", "PARSE_SYNTAX_ERROR", "INVALID_IDENTIFIER", "REQUIRES_SINGLE_PART_NAMESPACE") && !isForgotten(err) {
			return lang.Errorf(lang.UnknownTable, "the cluster's catalogue has no table named %s", name).
				Hintf("write it as Spark does, as in sales.claims; a view of another session is seen only in global_temp")
		} else if err != nil {
			return err
		}
		columns = nil
		for _, field := range described.part("schema").part("struct").parts("fields") {
			columns = append(columns, expr.NewColumn(field.value("name").String(), typeOf(field.part("data_type"))))
		}
		handle.files, err = s.filesOfTable(ctx, handle.name)
		return err
	})
	return columns, &plan.Table{Handle: handle, Columns: columns, Position: expr.NewField(), Rows: plan.UnknownRows, Remade: true}, err
}

// filesOfTable gives none for a table whose rows Spark cannot trace to their places in files.
func (s *session) filesOfTable(ctx context.Context, name string) (uris []string, err error) {
	if _, err := s.analyze(ctx, "schema", project(namedTable(name), positionColumns...)); says(err, "UNRESOLVED_COLUMN", "FIELD_NOT_FOUND") {
		return nil, nil
	}
	found, err := s.analyze(ctx, "input_files", namedTable(name))
	files := found.value("files").List()
	for i := range files.Len() {
		// A row's file has no empty host.
		uris = append(uris, strings.Replace(files.Get(i).String(), ":///", ":/", 1))
	}
	slices.SortFunc(uris, func(a, b string) int { return strings.Compare(formats.NameKey(a), formats.NameKey(b)) })
	return uris, err
}

func (t *translation) catalogued(table *plan.Table, handle *catalogued, r request) relation {
	isSorted := r.fields[table.Position] && handle.files == nil
	var items []string
	var keys []sortKey
	for _, column := range table.Columns {
		_, isOpaque := innermost(column.Type).Opaque()
		if r.fields[column.Field] || isSorted {
			items = append(items, named(asHeld(quotedName(column.Name), column.Type), column.Field))
		}
		if keys = append(keys, sortKey{sql: string(column.Field)}); isOpaque {
			keys[len(keys)-1].sql = outgoing(string(column.Field), column.Type)
		}
	}
	switch {
	case !r.fields[table.Position]:
		return project(namedTable(handle.name), items...)
	case isSorted:
		return t.selecting(counted(sorted(project(namedTable(handle.name), items...), keys), string(table.Position)), r, nil)
	}
	files := make([][]string, len(handle.files))
	for i, uri := range handle.files {
		files[i] = []string{textSQL(uri), fmt.Sprintf("%dL", int64(i)<<fileBits)}
	}
	input := withFileTable(project(namedTable(handle.name), append(items, positionColumns...)...), valuesTable([]string{"file_uri", "first_position"}, files))
	return t.selecting(input, r, map[expr.Field]string{table.Position: "(first_position + source_row)"})
}
