package feather

import (
	"encoding/binary"
	"io"

	"github.com/apache/arrow-go/v18/arrow/memory"
	flatbuffers "github.com/google/flatbuffers/go"
)

// The Arrow library allocates whatever a file's metadata ask for, and a Go program cannot recover from
// asking for too much. The functions here check those sizes first. Slots are those of Arrow's .fbs files.

const magic = "ARROW1"

// table is a flatbuffer table. Reading outside its bytes panics, as in the library.
type table struct{ flatbuffers.Table }

func root(data []byte) table {
	return table{flatbuffers.Table{Bytes: data, Pos: flatbuffers.GetUOffsetT(data)}}
}

func (t table) slot(n int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(flatbuffers.VOffsetT(4 + 2*n)))
}

func (t table) at(position flatbuffers.UOffsetT) table {
	return table{flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(position)}}
}

func (t table) child(slot int) table { return t.at(t.Pos + t.slot(slot)) }

// vector gives the start and length of a vector, and whether items of that size fit.
func (t table) vector(slot, size int) (start flatbuffers.UOffsetT, n int, fits bool) {
	if t.slot(slot) == 0 {
		return 0, 0, true
	}
	start, n = t.Vector(t.slot(slot)), t.VectorLen(t.slot(slot))
	return start, n, int(start)+n*size <= len(t.Bytes)
}

type checker struct {
	file io.ReaderAt
	size int64
	// budget ends a walk through fields that contain themselves.
	budget int
	// views and codedViews count the fields of a view type, outside and within dictionaries.
	views, codedViews int
}

// soundFields checks a Schema or a Field.
func (c *checker) soundFields(t table, fieldsSlot, metadataSlot, depth int, coded bool) bool {
	const binaryView, utf8View = 23, 24
	start, n, fits := t.vector(fieldsSlot, 4)
	_, _, metadataFits := t.vector(metadataSlot, 4)
	if c.budget -= n; !fits || !metadataFits || c.budget < 0 || depth > 64 {
		return false
	}
	for i := range flatbuffers.UOffsetT(n) {
		field := t.at(start + 4*i)
		coded, kind := coded || field.slot(4) != 0, field.GetByteSlot(4+2*2, 0)
		if view := kind == binaryView || kind == utf8View; view && coded {
			c.codedViews++
		} else if view {
			c.views++
		}
		if !c.soundFields(field, 5, 6, depth+1, coded) {
			return false
		}
	}
	return true
}

func (c *checker) soundSchema(t table) bool {
	c.budget = len(t.Bytes) / 4
	return c.soundFields(t, 1, 2, 0, false)
}

// soundBatch checks the counts of buffers, one of which the library reads for each view.
func (t table) soundBatch(views int) bool {
	_, buffers, buffersFit := t.vector(2, 16)
	start, n, fits := t.vector(4, 8)
	for i := 0; fits && i < n; i++ {
		fits = t.GetUint64(start+flatbuffers.UOffsetT(8*i)) <= uint64(buffers)
	}
	return fits && buffersFit && (t.slot(4) == 0 || n >= views)
}

// bytes gives nil for a stretch that is not within the file.
func (c *checker) bytes(at, n int64) []byte {
	if at < 0 || n < 0 || n > c.size || at > c.size-n {
		return nil
	}
	data := make([]byte, n)
	if read, _ := c.file.ReadAt(data, at); read < len(data) {
		return nil
	}
	return data
}

// message checks the message at an offset, and gives the next one's: 0 after the last, and -1 for a bad one.
func (c *checker) message(at int64) (next int64) {
	prefix := c.bytes(at, 4)
	if string(prefix) == "\xff\xff\xff\xff" {
		at += 4
		prefix = c.bytes(at, 4)
	}
	if prefix == nil {
		return -1
	}
	length := int64(binary.LittleEndian.Uint32(prefix))
	if length == 0 {
		return 0
	}
	data := c.bytes(at+4, length)
	if data == nil {
		return -1
	}
	message := root(data)
	header, body := message.child(2), message.GetInt64Slot(4+2*3, 0)
	_, _, sound := message.vector(4, 4)
	switch message.GetByteSlot(4+2*1, 0) {
	case 1:
		sound = sound && c.soundSchema(header)
	case 2:
		sound = sound && header.child(1).soundBatch(min(1, c.codedViews))
	default:
		sound = sound && header.soundBatch(c.views)
	}
	if next = at + 4 + length; !sound || body < 0 || body > c.size-next {
		return -1
	}
	return next + body
}

// soundStream wants the stream's end marker, without which a file cut between two batches would look whole.
func (c *checker) soundStream() bool {
	at := c.message(0)
	for at > 0 {
		at = c.message(at)
	}
	return at == 0
}

func (c *checker) soundFile() bool {
	tail := c.bytes(c.size-10, 10)
	if tail == nil || string(tail[4:]) != magic {
		return false
	}
	length := int64(binary.LittleEndian.Uint32(tail))
	footer := root(c.bytes(c.size-10-length, length))
	if !c.soundSchema(footer.child(1)) {
		return false
	}
	for _, slot := range []int{2, 3} {
		start, n, fits := footer.vector(slot, 24)
		for i := 0; fits && i < n; i++ {
			block := start + flatbuffers.UOffsetT(24*i)
			fits = c.message(footer.GetInt64(block)) > 0 &&
				int64(footer.GetUint32(block+8)) <= c.size && footer.GetUint64(block+16) <= uint64(c.size)
		}
		if !fits {
			return false
		}
	}
	return true
}

// boundedAllocator refuses a buffer larger than any codec could unpack from the file.
// Its interface has no error to return; the library turns the panic into one.
type boundedAllocator struct {
	memory.Allocator
	most int64
}

func newAllocator(fileSize int64) boundedAllocator {
	const bestRatio = 1 << 15 // zstd, on a run of one byte
	return boundedAllocator{memory.NewGoAllocator(), min(fileSize*bestRatio, fileSize+4<<30)}
}

func (a boundedAllocator) Allocate(size int) []byte {
	if int64(size) > a.most {
		panic("a buffer claims to be larger than its file allows")
	}
	return a.Allocator.Allocate(size)
}
