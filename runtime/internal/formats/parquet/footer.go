// Package parquet reads and edits the footer of a Parquet file. Engines read and write the rows, under
// private names; the true names and the labels go into the footer afterwards.
package parquet

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/pandas"
)

const magic = "PAR1"

// Field numbers, from parquet.thrift.
const (
	schemaOfFile, rowsOfFile, groupsOfFile, metadataOfFile = 2, 3, 4, 5
	nameOfElement, childrenOfElement                       = 4, 5
	chunksOfGroup, detailsOfChunk, pathOfDetails           = 1, 3, 3
	writerOfFile, statisticsOfDetails                      = 6, 12
	mostOfStatistics, leastOfStatistics                    = 5, 6
	rowsOfGroup                                            = 3
	keyOfEntry, valueOfEntry                               = 1, 2
)

// Footer is what we need from a file's footer.
type Footer struct {
	// FirstGroupRows counts those of the first row group.
	Rows, FirstGroupRows int64
	// Schema is the same for two files only if their columns are.
	Schema string
	// Labels, Formats and Declarations are the values under the keys that package formats has for them.
	Labels, Formats, Declarations string
	// Pandas is the value under pandas.Key.
	Pandas string
	// Units has the columns that are durations, by name.
	Units map[string]time.Duration
	// Wide are the places of the columns with decimals that are too wide to hold, which are read as DOUBLE.
	Wide []int
	// Finite is true for each floating-point column that is known to hold neither NaN nor an infinity.
	// It is empty when nothing is known.
	Finite []bool
}

// KeepFiniteOf leaves Finite true only where it also is for another file with the same columns.
func (f *Footer) KeepFiniteOf(other Footer) {
	for i := range f.Finite {
		f.Finite[i] = f.Finite[i] && i < len(other.Finite) && other.Finite[i]
	}
}

// ReadFooter reads the footer of a file of that size.
func ReadFooter(file io.ReaderAt, size int64) (Footer, error) {
	tree, _, err := readTree(file, size)
	footer := Footer{Rows: tree.field(rowsOfFile).number(), Schema: string(tree.field(schemaOfFile).encode(nil))}
	if groups := tree.field(groupsOfFile).parts; len(groups) > 0 {
		footer.FirstGroupRows = groups[0].field(rowsOfGroup).number()
	}
	entries := metadataOf(tree)
	footer.Labels, footer.Formats, footer.Declarations = entries[formats.LabelsKey], entries[formats.FormatsKey], entries[formats.DeclarationsKey]
	if footer.Pandas = entries[pandas.Key]; entries["ARROW:schema"] != "" {
		footer.Units = durationUnits(entries["ARROW:schema"])
	}
	footer.Finite, footer.Wide = finiteColumns(tree), wideDecimals(tree.field(schemaOfFile).parts)
	return footer, err
}

// finiteColumns trusts only DuckDB's statistics, which give no finite bounds to rows that hold NaN.
// Most writers pass over it.
func finiteColumns(tree value) []bool {
	elements := tree.field(schemaOfFile).parts
	if !bytes.HasPrefix(tree.field(writerOfFile).data, []byte("DuckDB")) || elements[0].field(childrenOfElement).number() != int64(len(elements)-1) {
		return nil
	}
	finite := slices.Repeat([]bool{true}, len(elements)-1)
	for _, group := range tree.field(groupsOfFile).parts {
		chunks := group.field(chunksOfGroup).parts
		if len(chunks) != len(finite) {
			return nil
		}
		for i := range chunks {
			statistics := chunks[i].field(detailsOfChunk).field(statisticsOfDetails)
			finite[i] = finite[i] && isFinite(statistics.field(leastOfStatistics).data) && isFinite(statistics.field(mostOfStatistics).data)
		}
	}
	return finite
}

func isFinite(bound []byte) bool {
	switch len(bound) {
	case 4:
		return math.Abs(float64(math.Float32frombits(binary.LittleEndian.Uint32(bound)))) <= math.MaxFloat32
	case 8:
		return math.Abs(math.Float64frombits(binary.LittleEndian.Uint64(bound))) <= math.MaxFloat64
	}
	return false
}

func readTree(file io.ReaderAt, size int64) (tree value, offset int64, err error) {
	var head, length, tail [4]byte
	_, err = file.ReadAt(head[:], 0)
	if size >= 12 && err == nil {
		_, err = file.ReadAt(length[:], size-8)
		_, _ = file.ReadAt(tail[:], size-4)
	}
	offset = size - 8 - int64(binary.LittleEndian.Uint32(length[:]))
	switch {
	case err != nil && err != io.EOF:
		return tree, 0, err
	case size == 0:
		return tree, 0, formats.Errorf("it is empty")
	case string(tail[:]) == "PARE":
		return tree, 0, formats.Errorf("it is encrypted")
	case string(head[:]) != magic:
		return tree, 0, formats.Errorf("it is not a Parquet file")
	case string(tail[:]) != magic || offset < 4:
		return tree, 0, formats.Errorf("it is cut short, or still being written: its footer is missing")
	}
	d := decoder{rest: make([]byte, size-8-offset)}
	if _, err := file.ReadAt(d.rest, offset); err != nil {
		return tree, 0, err
	}
	if tree = d.value(structType, 0); d.failed || len(tree.field(schemaOfFile).parts) == 0 {
		return value{}, 0, formats.Errorf("its footer is damaged")
	}
	return tree, offset, nil
}

// Describe gives the columns of a file that an engine has just written their names and labels, by position.
func Describe(path string, columns expr.Schema) error {
	return editFooter(path, func(tree *value) error {
		// The engine's own metadata would describe the columns under their private names.
		tree.parts = slices.DeleteFunc(tree.parts, func(field value) bool { return field.id == metadataOfFile })
		keys, values := formats.Metadata(columns)
		for i, key := range keys {
			addEntry(tree, key, values[i])
		}
		return rename(tree, columns)
	})
}

// AddMetadata adds an entry to the metadata of a file that has none with that key.
func AddMetadata(path, key, text string) error {
	return editFooter(path, func(tree *value) error {
		addEntry(tree, key, text)
		return nil
	})
}

func editFooter(path string, edit func(tree *value) error) (err error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	tree, offset, err := readTree(file, info.Size())
	if err != nil {
		return err
	}
	if err := edit(&tree); err != nil {
		return err
	}
	footer := tree.encode(nil)
	footer = append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), magic...)
	if _, err := file.WriteAt(footer, offset); err != nil {
		return err
	}
	return file.Truncate(offset + int64(len(footer)))
}

func rename(tree *value, columns expr.Schema) error {
	names := map[string][]byte{}
	elements := tree.field(schemaOfFile).parts
	if elements[0].field(childrenOfElement).number() != int64(len(columns)) {
		return errors.New("the engine wrote another number of columns")
	}
	// The schema is a tree listed depth first, and only the root's children are columns.
	for i, next, pending := 1, 0, int64(0); i < len(elements); i++ {
		if name := elements[i].field(nameOfElement); pending == 0 {
			names[string(name.data)] = []byte(columns[next].Name)
			name.data, next, pending = names[string(name.data)], next+1, 1
		}
		pending += elements[i].field(childrenOfElement).number() - 1
	}
	for _, group := range tree.field(groupsOfFile).parts {
		for _, chunk := range group.field(chunksOfGroup).parts {
			if path := chunk.field(detailsOfChunk).field(pathOfDetails).parts; len(path) > 0 {
				path[0].data = names[string(path[0].data)]
			}
		}
	}
	return nil
}

func addEntry(tree *value, key, text string) {
	if !slices.ContainsFunc(tree.parts, func(field value) bool { return field.id == metadataOfFile }) {
		tree.parts = append(tree.parts, value{id: metadataOfFile, kind: listType, itemKind: structType})
		slices.SortFunc(tree.parts, func(a, b value) int { return cmp.Compare(a.id, b.id) })
	}
	entries := tree.field(metadataOfFile)
	entries.parts = append(entries.parts, value{kind: structType, parts: []value{
		{id: keyOfEntry, kind: binaryType, data: []byte(key)},
		{id: valueOfEntry, kind: binaryType, data: []byte(text)},
	}})
}
