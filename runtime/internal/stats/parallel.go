package stats

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// sideBySide does so many pieces of work on all cores, and stops at the first error. No piece may depend on another.
func sideBySide(ctx context.Context, pieces int, work func(ctx context.Context, piece int) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for piece := 0; piece < pieces && groupCtx.Err() == nil; piece++ {
		group.Go(func() error { return work(groupCtx, piece) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
