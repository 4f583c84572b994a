package files

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/datafile"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/pandas"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/parquet"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// addParquet reads a file's footer and none of its rows. A file like the one before it joins that one's scan.
func (l *loader) addParquet(ctx context.Context, parts []part, s source) ([]part, error) {
	file, footer, err := openParquet(s)
	if err == nil && !l.lazy {
		err = l.c.Files.Workspace.Snapshot(ctx, file)
	}
	if err != nil {
		return nil, err
	}
	l.declared = append(l.declared, footer.Declarations)
	read, owner := file, l.c.Engines.Home()
	if s.sharesFooter {
		read, owner, footer.Finite = s.listed, l.cluster, nil
	} else if s.listed != nil {
		read, owner = s.listed, l.cluster
		read.Listed.Rows, read.Listed.FirstGroupRows = footer.Rows, footer.FirstGroupRows
	}
	var columns expr.Schema
	if len(parts) > 0 && parts[len(parts)-1].footer.Schema == footer.Schema {
		last := &parts[len(parts)-1]
		if meanTheSame(last.footer, footer) {
			l.shareNotes(last.source, s)
			last.scan.Files, last.Rows = append(last.scan.Files, read), last.Rows+footer.Rows
			last.footer.KeepFiniteOf(footer)
			return parts, nil
		}
		for _, column := range last.scan.Columns {
			columns = append(columns, expr.NewColumn(column.Name, column.Type))
		}
	} else if columns, err = l.c.Engines.Home().Columns(ctx, file); err != nil {
		return nil, formats.Errorf("%v", err)
	}
	scan := &plan.ScanFiles{Owner: owner, Files: []*plan.File{read}, Columns: columns, Position: expr.NewField()}
	relation := usable(plan.FromFiles(scan, footer.Rows))
	table := describeParquet(relation.Columns, footer)
	relation = asFrame(relation.Select(table.Schema), table)
	l.noteOn(s, table.Notes)
	return append(parts, part{relation, s, scan, footer}), nil
}

// meanTheSame reports whether one scan can read two files that have the same schema.
func meanTheSame(a, b parquet.Footer) bool {
	first, firstErr := pandas.Parse(a.Pandas)
	second, secondErr := pandas.Parse(b.Pandas)
	return a.Labels == b.Labels && a.Formats == b.Formats && maps.Equal(a.Units, b.Units) &&
		firstErr == nil && secondErr == nil && first.StacksOn(second)
}

// shareNotes gives a file the notes of the one whose scan it joins.
func (l *loader) shareNotes(first, joining source) {
	for i, note := range l.fileNotes {
		if slices.Contains(note.files, first.name.Text) {
			l.fileNotes[i].files = append(note.files, joining.name.Text)
		}
	}
}

// describeParquet adds to a file's columns what only its footer tells.
func describeParquet(columns expr.Schema, footer parquet.Footer) *formats.Table {
	table := &formats.Table{Schema: slices.Clone(columns), Pandas: footer.Pandas}
	for i, column := range columns {
		if column.Type == expr.BigInt {
			table.Schema[i].Unit = footer.Units[column.Name]
		}
	}
	table.SettleNames()
	table.DecodeLabels(footer.Labels)
	table.DecodeFormats(footer.Formats)
	table.NoteDurations()
	var wide []string
	for i, column := range table.Schema {
		if slices.Contains(footer.Wide, i) {
			wide = append(wide, column.Name)
		}
	}
	if wide != nil {
		table.Warn("The decimals in %s are wider than the %d digits that a number holds, so they were rounded to DOUBLE, which keeps about 15. "+
			"To keep every digit, have them written as text, or as decimals of at most %[2]d digits.", formats.List(wide), expr.MaxDigits)
	}
	return table
}

func openParquet(s source) (*plan.File, parquet.Footer, error) {
	file, err := os.Open(s.path)
	if err != nil {
		return nil, parquet.Footer{}, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err == nil {
		err = datafile.CheckSignature(file, s.format)
	}
	if err != nil {
		return nil, parquet.Footer{}, err
	}
	footer, err := parquet.ReadFooter(file, info.Size())
	return &plan.File{Path: s.path, Info: info, Private: s.downloaded}, footer, err
}

// usable converts the columns whose types only files have to types that the language computes with.
func usable(relation plan.Relation) plan.Relation {
	columns := slices.Clone(relation.Columns)
	var casts []plan.Named
	var places []int
	for i, column := range columns {
		if t := column.Type.Usable(); t != column.Type {
			casts, places = append(casts, plan.Named{Name: column.Name, Expr: expr.Apply(expr.Cast, t, column.Ref())}), append(places, i)
		}
	}
	if casts == nil {
		return relation
	}
	relation, converted := relation.Compute(casts...)
	for i, place := range places {
		columns[place] = converted[i]
	}
	return relation.Select(columns)
}

func (w *writer) writeParquet(ctx context.Context, path string) error {
	w.table.Schema = w.relation.Columns
	w.table.NoteWrittenAsText(expr.Type.AlteredByParquet)
	for _, column := range w.table.Schema {
		if column.Type.AlteredByParquet() {
			w.relation = w.relation.With(plan.Named{Name: column.Name, Expr: column.Ref().CastTo(expr.Varchar)})
		}
	}
	if err := w.c.Engines.WriteParquet(ctx, w.relation, path); err != nil {
		// The engines give the system's reason only as text, amid their own details and the temporary file's name.
		for _, full := range []error{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG} {
			if strings.Contains(strings.ToLower(err.Error()), full.Error()) {
				return full
			}
		}
		return err
	}
	if w.table.Declarations != "" {
		if err := parquet.AddMetadata(path, formats.DeclarationsKey, w.table.Declarations); err != nil {
			return err
		}
	}
	_, footer, err := openParquet(source{path: path, format: datafile.Format{Kind: datafile.Parquet}})
	w.relation.Rows = footer.Rows
	return err
}
