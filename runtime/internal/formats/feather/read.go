// Package feather reads Arrow IPC files and streams, and writes IPC files, which are Feather version 2.
package feather

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/pandas"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

type batches interface {
	Schema() *arrow.Schema
	Read() (arrow.RecordBatch, error)
}

// guarded turns the library's panics on damaged data into an error.
func guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = formats.Errorf("it is damaged: %v", cause)
		}
	}()
	return work()
}

// Read reads the schema of a file of that size. The table's rows read the rest.
func Read(ctx context.Context, from io.ReaderAt, size int64) (*formats.Table, error) {
	c := checker{file: from, size: size}
	isFile := string(c.bytes(0, int64(len(magic)))) == magic
	unsound := formats.Errorf("it is not a Feather or Arrow file, or is cut short")
	if guarded(func() error {
		if isFile && c.soundFile() || !isFile && c.soundStream() {
			return nil
		}
		return unsound
	}) != nil {
		return nil, unsound
	}
	open := func() (batches, error) {
		section, allocator := io.NewSectionReader(from, 0, size), ipc.WithAllocator(newAllocator(size))
		if isFile {
			return ipc.NewFileReader(section, allocator)
		}
		return ipc.NewReader(section, allocator)
	}
	table := &formats.Table{}
	table.Rows = func(yield func(*plan.Batch) error) error { return stream(ctx, open, table.Schema, yield) }
	return table, guarded(func() error { return describe(ctx, open, table) })
}

func describe(ctx context.Context, open func() (batches, error), table *formats.Table) error {
	source, err := open()
	if err != nil {
		return err
	}
	fields := source.Schema().Fields()
	if len(fields) == 0 {
		return formats.Errorf("it has no columns")
	}
	var asText, wide []string
	fine := false
	for _, field := range fields {
		t, exact := typeOf(field.Type)
		column := expr.NewColumn(strings.ToValidUTF8(field.Name, "?"), t)
		column.Unit = unitOf(field.Type)
		if table.Schema = append(table.Schema, column); isWideDecimal(field.Type) {
			wide = append(wide, column.Name)
		} else if !exact {
			asText = append(asText, column.Name)
		}
		fine = fine || countsNanoseconds(field.Type)
	}
	table.SettleNames()
	table.NoteDurations()
	table.Pandas, _ = source.Schema().Metadata().GetValue(pandas.Key)
	table.Declarations, _ = source.Schema().Metadata().GetValue(formats.DeclarationsKey)
	labels, _ := source.Schema().Metadata().GetValue(formats.LabelsKey)
	table.DecodeLabels(labels)
	displayFormats, _ := source.Schema().Metadata().GetValue(formats.FormatsKey)
	table.DecodeFormats(displayFormats)
	if len(asText) > 0 {
		table.Note("Nested or unusual values in %s were read as text.", formats.List(asText))
	}
	if len(wide) > 0 {
		table.Warn("The decimals in %s are wider than the %d digits that a number holds, so they were read as text, with every digit. "+
			"real(%s) gives the nearest number.", formats.List(wide), expr.MaxDigits, lang.QuoteName(wide[0]))
	}
	// pandas writes nanoseconds whether or not it has any, so the values decide.
	for fine && ctx.Err() == nil {
		record, err := source.Read()
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		for i, values := range record.Columns() {
			if hasNanoseconds(values) {
				table.Schema[i].Type = expr.TimestampType(table.Schema[i].Type.Zoned(), true)
			}
		}
	}
	return cmp.Or(ctx.Err(), formats.CheckWidth(len(fields)))
}

func stream(ctx context.Context, open func() (batches, error), schema expr.Schema, yield func(*plan.Batch) error) error {
	source, err := open()
	for step := 1 + (1<<18)/len(schema); err == nil; {
		var record arrow.RecordBatch
		err = guarded(func() (err error) {
			record, err = source.Read()
			return err
		})
		if err == io.EOF {
			return nil
		}
		for first := 0; err == nil && first < int(record.NumRows()); first += step {
			batch := formats.NewBatch(schema, min(step, int(record.NumRows())-first))
			err = guarded(func() error {
				for i := range schema {
					if err := copyValues(&batch.Vectors[i], schema[i].Type, record.Column(i), first, batch.Rows); err != nil {
						return formats.Errorf("%s %v", schema[i].Name, err)
					}
				}
				return ctx.Err()
			})
			if err == nil {
				err = yield(batch)
			}
		}
	}
	return err
}
