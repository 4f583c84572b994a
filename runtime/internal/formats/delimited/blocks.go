package delimited

import (
	"context"
	"io"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

const (
	blockSize = 1 << 20
	// maxRecord stops a stray quote from pulling a whole file into memory.
	maxRecord = 256 << 20
)

// blocks cuts a stream into runs of whole records.
type blocks struct {
	*dialect
	from   io.Reader
	size   int
	buffer []byte
	ended  bool
}

// next gives io.EOF after the last block.
func (b *blocks) next() (string, error) {
	for want := b.size; ; want *= 2 {
		if err := b.fill(len(b.buffer) + want); err != nil {
			return "", err
		}
		if len(b.buffer) == 0 {
			return "", io.EOF
		}
		text := string(b.buffer)
		n := len(text)
		if !b.ended {
			n = b.wholeRecords(text)
		}
		if n > 0 {
			b.buffer = b.buffer[:copy(b.buffer, b.buffer[n:])]
			return text[:n], nil
		}
		if len(text) > maxRecord {
			return "", formats.Errorf("the row that starts %s is longer than %d MB", formats.Excerpt(text), maxRecord>>20).
				WithHint("it may open a quote that never closes").PastLimit()
		}
	}
}

// fill does not use io.ReadFull, which reports a short last read just as gzip reports a truncated file.
func (b *blocks) fill(size int) error {
	for !b.ended && len(b.buffer) < size {
		b.buffer = slices.Grow(b.buffer, 4096)
		n, err := b.from.Read(b.buffer[len(b.buffer):min(size, cap(b.buffer))])
		b.buffer = b.buffer[:len(b.buffer)+n]
		if b.ended = err == io.EOF; err != nil && !b.ended {
			return err
		}
	}
	return nil
}

// eachBlock runs work on blocks in parallel, and gives the results to use in the file's order, on the caller's goroutine.
func eachBlock[T any](ctx context.Context, b *blocks, work func(index int, text string) T, use func(T) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	pending := make(chan chan T, runtime.GOMAXPROCS(0)+1)
	var group errgroup.Group
	group.Go(func() error {
		defer close(pending)
		for index := 0; ctx.Err() == nil; index++ {
			text, err := b.next()
			if err == io.EOF {
				return nil
			} else if err != nil {
				return err
			}
			done := make(chan T, 1)
			pending <- done
			group.Go(func() error {
				done <- work(index, text)
				return nil
			})
		}
		return ctx.Err()
	})
	var failure error
	for done := range pending {
		if outcome := <-done; failure == nil {
			if failure = use(outcome); failure != nil {
				stop()
			}
		}
	}
	if err := group.Wait(); failure == nil {
		return err
	}
	return failure
}
