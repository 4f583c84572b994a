package dta

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// input reads a file from front to back. After its first error it reads nothing and gives zeros.
type input struct {
	file     io.ReaderAt
	size, at int64
	ahead    *bufio.Reader
	order    binary.ByteOrder
	// encoding is nil for UTF-8.
	encoding encoding.Encoding
	// decoded is set once the encoding has mattered.
	decoded bool
	// part names what is being read, for errors.
	part string
	err  error
}

func (in *input) fail(err error) {
	if in.err == nil {
		in.err = err
	}
}

func (in *input) damaged(format string, args ...any) {
	in.fail(formats.Errorf("it is damaged: "+format, args...))
}

// has reports whether count items of that size remain.
func (in *input) has(count uint64, size int) bool {
	if size > 0 && count > uint64(in.size-in.at)/uint64(size) {
		in.fail(formats.Errorf("it is cut short: its %d bytes end within its %s", in.size, in.part))
	}
	return in.err == nil
}

func (in *input) skip(count uint64, size int) {
	if in.has(count, size) {
		in.at += int64(count) * int64(size)
		in.ahead.Reset(io.NewSectionReader(in.file, in.at, in.size-in.at))
	}
}

func (in *input) bytes(n uint64) []byte {
	if !in.has(n, 1) {
		return nil
	}
	data := make([]byte, n)
	_, err := io.ReadFull(in.ahead, data)
	in.fail(err)
	in.at += int64(n)
	return data
}

func (in *input) number(size int) uint64 { return in.unsigned(in.bytes(uint64(size))) }

func (in *input) unsigned(data []byte) (n uint64) {
	for i := range data {
		if in.order == binary.LittleEndian {
			i = len(data) - 1 - i
		}
		n = n<<8 | uint64(data[i])
	}
	return n
}

// take consumes a tag if it comes next.
func (in *input) take(tag string) bool {
	next, _ := in.ahead.Peek(len(tag))
	return string(next) == tag && in.bytes(uint64(len(tag))) != nil
}

func (in *input) expect(tags string) {
	if at := in.at; string(in.bytes(uint64(len(tags)))) != tags {
		in.damaged("%s is not at byte %d", tags, at)
	}
}

// text decodes up to the first NUL. What follows it is whatever was in Stata's memory.
func (in *input) text(data []byte) string {
	if end := bytes.IndexByte(data, 0); end >= 0 {
		data = data[:end]
	}
	if in.encoding != nil && bytes.ContainsFunc(data, func(r rune) bool { return r >= utf8.RuneSelf }) {
		in.decoded = true
		var err error
		if data, err = in.encoding.NewDecoder().Bytes(data); err != nil || bytes.ContainsRune(data, utf8.RuneError) {
			in.fail(formats.Errorf("its %s cannot be read as %v; name its encoding with encoding()", in.part, in.encoding))
		}
	} else if !utf8.Valid(data) {
		in.fail(formats.BadText(formats.Excerpt(string(data))+" in its "+in.part, nil))
	}
	return string(data)
}
