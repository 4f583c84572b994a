package stats

import (
	"context"
	"errors"
	"runtime"
	"testing"
)

func bootstrapOf(m Model, replications int) Bootstrap {
	return Bootstrap{Model: m, Replications: replications, Stream: func(replicate int) func(int64) float64 {
		return func(draw int64) float64 {
			return float64(splitMix64(uint64(replicate)<<32|uint64(draw))>>11) / (1 << 53)
		}
	}}
}

func TestBootstrapHasTheSameDigitsOnAnyCoresAndChunks(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	d, xs := simulate(10_000, 2)
	b := bootstrapOf(Likelihood{Spec: d.spec("yes " + xs), Family: Binary{Logistic}}, 12)
	want := d.fit(t, b).Coefficient(1)
	if d.passes != 1 {
		t.Errorf("read the data %d times", d.passes)
	}
	runtime.GOMAXPROCS(7)
	d.chunk = 5555
	if got := d.fit(t, b).Coefficient(1); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCancellingStopsABootstrap(t *testing.T) {
	d, xs := simulate(1000, 2)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	b := bootstrapOf(Linear{Spec: d.spec("y " + xs)}, 100_000)
	ctx = WithProgress(ctx, func(percent float64) {
		cancel()
		if done := int(percent * 1000); done > runtime.GOMAXPROCS(0)+1 {
			t.Errorf("went on to replicate %d", done)
		}
	})
	if _, err := b.Fit(ctx, d.scan); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
