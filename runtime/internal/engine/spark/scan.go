package spark

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// fileBits is where a file's number stands in a position, above the number of the row in that file, if the files' rows are not known.
const fileBits = 40

// firstRows gives the offset of each file's first row, and then the number of all rows. It is nil if those are not known.
func firstRows(scan *plan.ScanFiles) []int64 {
	offsets := []int64{0}
	for i, file := range scan.Files {
		if file.Listed == nil || file.Listed.Rows == plan.UnknownRows {
			return nil
		}
		offsets = append(offsets, offsets[i]+file.Listed.Rows)
	}
	return offsets
}

// scanBeneath gives the files under some steps that each look at one row, and those steps.
func scanBeneath(node plan.Node) (_ *plan.ScanFiles, steps []plan.Node) {
	for {
		switch step := node.(type) {
		case *plan.ScanFiles:
			return step, steps
		case *plan.Derive, *plan.Filter, *plan.Lookup:
			node, steps = plan.Inputs(step)[0], append(steps, step)
		default:
			return nil, nil
		}
	}
}

// filesHolding gives those that have rows of a slice whose order countsRows, or nil for all.
func filesHolding(node *plan.Slice) []int {
	scan, _ := scanBeneath(node.Input)
	if scan == nil {
		return nil
	}
	files, offsets := []int{}, firstRows(scan)
	for i := range scan.Files {
		if offsets[i+1] > max(node.Offset, offsets[i]) && offsets[i]-node.Offset < node.Limit {
			files = append(files, i)
		}
	}
	return files
}

func conjuncts(condition *expr.Expr) []*expr.Expr {
	if condition.Op == expr.And {
		return append(conjuncts(condition.Args[0]), conjuncts(condition.Args[1])...)
	}
	return []*expr.Expr{condition}
}

// filesPassing leaves out the files whose key=value folders fail a filter. The server works that out by itself, with no job.
func (t *translation) filesPassing(node *plan.Filter, among []int) []int {
	scan, _ := scanBeneath(node.Input)
	if scan == nil || t.ask == nil || len(scan.Files) == 1 || among != nil && len(among) == 0 {
		return among
	}
	condition := expr.All(slices.DeleteFunc(conjuncts(node.Condition), func(part *expr.Expr) bool {
		for field := range (request{}).needing(nil, part).fields {
			if scan.Partitions[field] == nil {
				return true
			}
		}
		return !part.ReadsRows()
	})...)
	if condition == nil {
		return among
	}
	l := t.layers()
	passes := l.scalar(condition)
	table := t.fileTable(scan, request{files: among}.needing(nil, condition))
	numbers, err := t.ask(project(where(l.over(table), passes), "BIGINT(file_number)"))
	if t.err == nil {
		t.err = err
	}
	passing := []int{}
	for _, number := range slices.Sorted(slices.Values(numbers)) {
		passing = append(passing, int(number))
	}
	return passing
}

func (r request) filesOf(scan *plan.ScanFiles) []int {
	if r.files != nil {
		return r.files
	}
	all := make([]int, len(scan.Files))
	for i := range all {
		all[i] = i
	}
	return all
}

// constantsOf gives what all rows of a file share: its first position, and then the requested values of its folders.
func (t *translation) constantsOf(scan *plan.ScanFiles, r request) (names []string, values func(file int) []string) {
	var fields []expr.Field
	for field := range scan.Partitions {
		if r.fields[field] {
			fields = append(fields, field)
		}
	}
	slices.Sort(fields)
	offsets := firstRows(scan)
	return append([]string{"first_position"}, fieldNames(fields)...), func(file int) []string {
		constants := []string{wholeSQL(int64(file) << fileBits)}
		if offsets != nil {
			constants[0] = wholeSQL(offsets[file])
		}
		for _, field := range fields {
			constants = append(constants, t.inlined(scan.Partitions[field][file]))
		}
		return constants
	}
}

func (t *translation) fileTable(scan *plan.ScanFiles, r request) relation {
	names, constants := t.constantsOf(scan, r)
	var rows [][]string
	for _, file := range r.filesOf(scan) {
		rows = append(rows, append([]string{fmt.Sprint(file), textSQL(scan.Files[file].Listed.URI)}, constants(file)...))
	}
	return valuesTable(append([]string{"file_number", "file_uri"}, names...), rows)
}

func valuesTable(names []string, rows [][]string) relation {
	written := make([]string, len(rows))
	for i, row := range rows {
		written[i] = "(" + strings.Join(row, ", ") + ")"
	}
	return relation{"sql": object{"query": "VALUES " + strings.Join(written, ", ") + " AS files(" + strings.Join(names, ", ") + ")"}}
}

// withFileTable gives each row, which has its source_uri, the columns of its file. One that the table lacks is new.
func withFileTable(input, table relation) relation {
	return where(joined(input, broadcast(table), "LEFT_OUTER", "source_uri = file_uri"), "IF(file_uri IS NULL, "+raiseChanged("source_uri")+", true)")
}

func raiseChanged(uri string) string {
	return "raise_error(concat(" + textSQL(changedSource) + ", " + uri + "))"
}

var positionColumns = []string{"_metadata.row_index AS source_row", "_metadata.file_path AS source_uri"}

func (t *translation) files(scan *plan.ScanFiles, r request) relation {
	if scan.Files[0].Listed == nil {
		// Local files, in a plan that is being tried.
		return oneRow()
	}
	chosen := r.filesOf(scan)
	if len(chosen) == 0 {
		return where(t.files(scan, request{r.fields, []int{0}}), "false")
	}
	var files []*plan.File
	for _, file := range chosen {
		files = append(files, scan.Files[file])
	}
	items, schema := t.fileColumns(scan, r)
	input := unchanged(readFiles("parquet", schema, pathsOf(files), nil), files)
	names, constants := t.constantsOf(scan, r)
	switch {
	case !r.fields[scan.Position] && len(names) == 1:
		return project(input, items...)
	case len(chosen) > 1:
		input = withFileTable(project(input, append(items, positionColumns...)...), t.fileTable(scan, r))
	default:
		for i, constant := range constants(chosen[0]) {
			items = append(items, named(constant, names[i]))
		}
		input = project(input, append(items, positionColumns[0])...)
	}
	return t.selecting(input, r, map[expr.Field]string{scan.Position: "(first_position + source_row)"})
}

// fileColumns tells Spark the columns' types, which saves it a job and lets it pass over those that it cannot read. Structs and maps it must find out itself.
func (t *translation) fileColumns(scan *plan.ScanFiles, r request) (items []string, schema string) {
	var typed []string
	isInferred, uses := false, map[string]int{}
	for _, column := range scan.Columns {
		uses[column.Name]++
	}
	for _, column := range scan.Columns {
		switch name := quotedName(column.Name); {
		case !r.fields[column.Field]:
		case column.Type == expr.Untyped:
			items = append(items, named("CAST(NULL AS INT)", column.Field))
		case uses[column.Name] > 1 || column.Name == "_metadata":
			t.decline("tell the column %s from another of that name", column.Name)
		case fileTypeSQL(column.Type) == "" && !isNested(column.Type):
			t.decline("read %s, which is of type %s", column.Name, column.Type)
		default:
			isInferred = isInferred || isNested(column.Type)
			items, typed = append(items, named(asHeld(name, column.Type), column.Field)), append(typed, name+" "+fileTypeSQL(column.Type))
		}
	}
	if isInferred {
		return items, ""
	} else if typed == nil {
		return items, "`tabdat reads no column` INT"
	}
	return items, strings.Join(typed, ", ")
}

func pathOf(file *plan.File) string {
	path, _ := url.PathUnescape(file.Listed.URI) // Spark encoded it
	return path
}

// pathsOf spells files as Spark's readers take them.
func pathsOf(files []*plan.File) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = literally(pathOf(file))
	}
	return paths
}

// unchanged has Spark fail at a file whose size or time is new. plan.File.Verify watches those that this machine sees.
func unchanged(input relation, files []*plan.File) relation {
	if !slices.ContainsFunc(files, func(file *plan.File) bool { return file.Info == nil }) {
		return input
	}
	versions := make([]string, len(files))
	for i, file := range files {
		versions[i] = wholeSQL(file.Listed.Modified.Unix()<<31 ^ file.Listed.Size)
	}
	return where(input, "IF((shiftleft(unix_seconds(_metadata.file_modification_time), 31) ^ _metadata.file_size) IN ("+strings.Join(versions, ", ")+"), true, "+
		raiseChanged("_metadata.file_path")+")")
}
