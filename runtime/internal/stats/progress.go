package stats

import "context"

type progressKey struct{}

// WithProgress gives a context under which long work tells how far it has come, in percent and from any goroutine.
func WithProgress(ctx context.Context, tell func(percent float64)) context.Context {
	return context.WithValue(ctx, progressKey{}, tell)
}

// silently is for a part of some work that reports on the whole.
func silently(ctx context.Context) context.Context { return WithProgress(ctx, func(float64) {}) }

func report(ctx context.Context, done, of int) {
	if tell, wanted := ctx.Value(progressKey{}).(func(float64)); wanted {
		tell(100 * float64(done) / float64(of))
	}
}
