package columns

import (
	"context"
	"fmt"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Crew does one piece of work on so many goroutines, and stops when its context ends.
type Crew struct {
	Context context.Context
	Workers int
}

// Alone is the Crew with one worker, which takes the tasks in order.
func (crew Crew) Alone() Crew { return Crew{crew.Context, 1} }

// Tasks does tasks 0 to count - 1. Start is called once for each worker, before any starts, and gives what that one does with a task.
func (crew Crew) Tasks(count int, start func() func(task int) error) error {
	var next atomic.Int64
	work := func(do func(int) error) (err error) {
		defer func() {
			// On a goroutine of its own, a panic would end the session and not just the command.
			if panicked := recover(); panicked != nil {
				err = fmt.Errorf("%v, in a worker", panicked)
			}
			next.Store(int64(count))
		}()
		for task := int(next.Add(1)) - 1; task < count && err == nil; task = int(next.Add(1)) - 1 {
			if err = crew.Context.Err(); err == nil {
				err = do(task)
			}
		}
		return err
	}
	workers := make([]func(int) error, max(1, min(crew.Workers, count)))
	for i := range workers {
		workers[i] = start()
	}
	if len(workers) == 1 {
		return work(workers[0])
	}
	var group errgroup.Group
	for _, do := range workers {
		group.Go(func() error { return work(do) })
	}
	return group.Wait()
}

// Chunks is Tasks for the chunks of so many rows, as a Reader reads them. A worker takes a page of them at a time.
func (crew Crew) Chunks(rows int, start func() func(first, rows int) error) error {
	return crew.Tasks((rows+pageRows-1)>>pageBits, func() func(int) error {
		do := start()
		return func(page int) (err error) {
			for first := page << pageBits; first < min(rows, (page+1)<<pageBits) && err == nil; first += ChunkRows {
				err = do(first, min(ChunkRows, rows-first))
			}
			return err
		}
	})
}

// inTurn hands do the chunks of so many rows in their order.
func (crew Crew) inTurn(rows int, do func(first, end int)) error {
	return crew.Alone().Chunks(rows, func() func(first, rows int) error {
		return func(first, rows int) error {
			do(first, first+rows)
			return nil
		}
	})
}
