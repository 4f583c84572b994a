package database

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// A batch ends at either limit.
const (
	batchCells = 1 << 17
	batchBytes = 16 << 20
)

// Spool is a file of rows, whose cells are bytes or nil.
type Spool struct {
	path string
	rows int64
}

// Fill writes a Spool with the rows that produce gives to add.
func Fill(path string, produce func(add func(row [][]byte) error) error) (Spool, error) {
	file, err := os.Create(path)
	if err != nil {
		return Spool{}, err
	}
	spool, to := Spool{path: path}, bufio.NewWriterSize(file, 1<<18)
	err = produce(func(row [][]byte) (err error) {
		spool.rows++
		for _, cell := range row {
			length := int64(len(cell))
			if cell == nil {
				length = -1
			}
			// The writer keeps its first error.
			_, _ = to.Write(binary.AppendVarint(to.AvailableBuffer(), length))
			_, err = to.Write(cell)
		}
		return err
	})
	return spool, cmp.Or(err, to.Flush(), file.Close())
}

// Decoder sets the last row of a vector from a cell that is not nil.
type Decoder func(v *plan.Vector, row int, cell []byte) error

// Rows gives the rows, with a decoder for each column.
func (s Spool) Rows(ctx context.Context, schema expr.Schema, decoders []Decoder) plan.Rows {
	return func(yield func(*plan.Batch) error) error {
		file, err := os.Open(s.path)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		from := cellReader{from: bufio.NewReaderSize(file, 1<<18), room: []byte{}}
		for done := int64(0); done < s.rows; {
			batch := plan.Batch{Vectors: make([]plan.Vector, len(schema))}
			for size := 0; done < s.rows && size < batchBytes && batch.Rows*len(schema) < batchCells; done, batch.Rows = done+1, batch.Rows+1 {
				for i := range schema {
					cell, err := from.next()
					if size += len(cell); err == nil {
						err = Append(&batch.Vectors[i], schema[i].Type, cell, decoders[i])
					}
					if fault, inValue := errors.AsType[*formats.Error](err); inValue {
						return formats.Errorf("in row %d, %s %s", done+1, schema[i].Name, fault.Message).WithHint("%s", fault.Hint)
					} else if err != nil {
						return err
					}
				}
			}
			for i := range batch.Vectors {
				if v := &batch.Vectors[i]; !slices.Contains(v.Missing, true) {
					v.Missing = nil
				}
			}
			if err := cmp.Or(ctx.Err(), yield(&batch)); err != nil {
				return err
			}
		}
		return nil
	}
}

type cellReader struct {
	from *bufio.Reader
	room []byte
}

// next gives a cell that is valid until the next one.
func (r *cellReader) next() ([]byte, error) {
	length, err := binary.ReadVarint(r.from)
	if err != nil || length < 0 {
		return nil, err
	}
	r.room = slices.Grow(r.room[:0], int(length))[:length]
	_, err = io.ReadFull(r.from, r.room)
	return r.room, err
}

// Append adds a row to a vector of that type, which is missing if the cell is nil.
func Append(v *plan.Vector, t expr.Type, cell []byte, decode Decoder) error {
	v.Missing = append(v.Missing, cell == nil)
	switch plan.LayoutOf(t) {
	case plan.InBools:
		v.Bools = append(v.Bools, false)
	case plan.InInts:
		v.Ints = append(v.Ints, 0)
	case plan.InWides:
		v.Wides = append(v.Wides, plan.Wide{})
	case plan.InFloats:
		v.Floats = append(v.Floats, 0)
	case plan.InTexts:
		v.Texts = append(v.Texts, "")
	case plan.InLists:
		if v.Items == nil {
			v.Items = &plan.Vector{}
		}
		v.Lists = append(v.Lists, plan.Range{Start: len(v.Items.Missing), End: len(v.Items.Missing)})
	}
	if cell == nil {
		return nil
	}
	return decode(v, len(v.Missing)-1, cell)
}

// AsText is the Decoder of text and of bytes.
func AsText(v *plan.Vector, row int, cell []byte) error {
	v.Texts[row] = string(cell)
	return nil
}
