package delimited

import (
	"context"
	"io"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sync/errgroup"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
)

const (
	blockSize = 1 << 20
	// maxRecord stops a stray quote from pulling a whole file into memory.
	maxRecord = 256 << 20
)

// blocks cuts a stream into runs of whole records.
type blocks struct {
	*dialect
	from io.Reader
	size int
	// rest has been read, and follows the latest block.
	rest  []byte
	ended bool
	// reserve is how many bytes are held back until findFooter, unless nil, has seen the end.
	reserve    int
	findFooter func(end string) (int, cells.Foot, error)
	foot       cells.Foot
}

// view gives bytes as a text without copying them. Whatever outlives their next change must be cloned.
func view(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }

// next reads a block into the memory of an earlier one, and gives io.EOF after the last.
func (b *blocks) next(spare []byte) ([]byte, error) {
	buffer := append(spare[:0], b.rest...)
	for want := b.size; ; want *= 2 {
		var err error
		if buffer, err = b.fill(buffer, want+b.reserve); err != nil {
			return nil, err
		}
		if b.ended && b.findFooter != nil {
			length := 0
			if length, b.foot, err = b.findFooter(view(buffer)); err != nil {
				return nil, err
			}
			buffer, b.findFooter = buffer[:length], nil
		}
		if len(buffer) == 0 {
			return nil, io.EOF
		}
		n := len(buffer)
		if n > want {
			n = b.wholeRecords(view(buffer[:want]))
		}
		if n > 0 {
			b.rest = append(b.rest[:0], buffer[n:]...)
			return buffer[:n], nil
		}
		if len(buffer) > maxRecord {
			return nil, formats.Errorf("the row that starts %s is longer than %d MB", formats.Excerpt(view(buffer)), maxRecord>>20).
				WithHint("it may open a quote that never closes").PastLimit()
		}
	}
}

// done reports whether the latest block was the last.
func (b *blocks) done() bool { return b.ended && len(b.rest) == 0 }

// fill does not use io.ReadFull, which reports a short last read just as gzip reports a truncated file.
func (b *blocks) fill(buffer []byte, size int) ([]byte, error) {
	for !b.ended && len(buffer) < size {
		if len(buffer) == cap(buffer) {
			// A small file gets little memory, and a large one is seldom copied. The excess is for the rest of a later block.
			buffer = slices.Grow(buffer, min(max(64<<10, 15*len(buffer)), size+size/16-len(buffer)))
		}
		n, err := b.from.Read(buffer[len(buffer):min(size, cap(buffer))])
		buffer = buffer[:len(buffer)+n]
		if b.ended = err == io.EOF; err != nil && !b.ended {
			return nil, err
		}
	}
	return buffer, nil
}

// each runs work on blocks in parallel, and gives them to use in the file's order, on the caller's goroutine.
// A block's memory is reused once use returns.
func (b *blocks) each(ctx context.Context, work func(*block), use func(*block) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	type task struct {
		block
		done chan struct{}
	}
	most := runtime.GOMAXPROCS(0) + 2
	idle, pending := make(chan *task, most), make(chan *task, most)
	for range most {
		idle <- &task{done: make(chan struct{}, 1)}
	}
	var group errgroup.Group
	group.Go(func() (err error) {
		defer close(pending)
		for t := <-idle; ctx.Err() == nil; t = <-idle {
			if t.bytes, err = b.next(t.bytes); err == io.EOF {
				return nil
			} else if err != nil {
				return err
			}
			pending <- t
			group.Go(func() error {
				work(&t.block)
				t.done <- struct{}{}
				return nil
			})
		}
		return ctx.Err()
	})
	var failure error
	for t := range pending {
		if <-t.done; failure == nil {
			if failure = use(&t.block); failure != nil {
				stop()
			}
		}
		idle <- t
	}
	if err := group.Wait(); failure == nil {
		return err
	}
	return failure
}
