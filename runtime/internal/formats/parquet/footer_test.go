package parquet

import (
	"bytes"
	"encoding/binary"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// DuckDB 1.5.1 wrote the file:
//
//	COPY (SELECT 1 id, 'POINT(1 2)'::GEOMETRY g) TO 'geometry.parquet' (GEOPARQUET_VERSION 'V2')
func TestFooterWithGeometryIsReadAndWrittenUnchanged(t *testing.T) {
	file, err := os.ReadFile("testdata/geometry.parquet")
	if err != nil {
		t.Fatal(err)
	}
	tree, offset, err := readTree(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	if rows := tree.field(rowsOfFile).number(); rows != 1 {
		t.Errorf("got %d rows, want 1", rows)
	}
	if !bytes.Equal(tree.encode(nil), file[offset:len(file)-8]) {
		t.Error("the footer changed")
	}
}

func TestDamagedCountTakesNoMemory(t *testing.T) {
	// A version, then a schema that claims 100 million elements.
	footer := []byte("\x15\x02\x19\xfc\x80\xc2\xd7\x2f\x00")
	file := slices.Concat([]byte(magic), footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), []byte(magic))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := ReadFooter(bytes.NewReader(file), int64(len(file)))
	runtime.ReadMemStats(&after)
	if err == nil || !strings.Contains(err.Error(), "its footer is damaged") {
		t.Errorf("got error %v", err)
	}
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1<<20 {
		t.Errorf("allocated %d bytes", allocated)
	}
}
