package stats

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync/atomic"
	"testing"
)

// countdown is a context that is cancelled once it has been asked so many times.
type countdown struct {
	context.Context
	cancel func()
	left   atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		c.cancel()
	}
	return c.Context.Err()
}

func TestFitsThatAreCancelledMidwayGiveNoNumbers(t *testing.T) {
	likely := func(t *testing.T, random *rand.Rand) (*table, Model) {
		d, m := mapWorld(0.3)(t, random)
		spatial := m.(Spatial)
		spatial.Robust = false
		return d, spatial
	}
	conditional := func(t *testing.T, random *rand.Rand) (*table, Model) {
		d, _ := treatedWorld(t, random)
		d.generate("yes", 1600, func(int) float64 { return float64(random.IntN(2)) })
		return d, ConditionalLogit{Spec: d.spec("yes y"), Unit: d.groupings("id")[0]}
	}
	for name, w := range map[string]world{
		"heckman": selectedWorld(false, false), "cfregress": controlWorld(true), "qreg": quantileWorld(Spec{}), "xtabond": dynamicWorld(true), "drdid": treatedWorld,
		"dml": confoundedWorld, "moments": mapWorld(0.3), "likelihood": likely, "xtlogit": conditional, "gibbs": sampledWorld(false), "hamiltonian": sampledWorld(true),
	} {
		d, m := w(t, rand.New(rand.NewPCG(1, 1)))
		want := d.fit(t, m).Coefficient(0)
		for scans := 1; ; scans++ {
			ctx, cancel := context.WithCancel(t.Context())
			c := &countdown{Context: ctx, cancel: cancel}
			c.left.Store(int64(scans / 2))
			d.passes = 0
			f, err := m.Fit(WithProgress(c, func(percent float64) {
				if percent > float64(10*scans) {
					cancel()
				}
			}), func(ctx context.Context, yield func([][]float64) error) error {
				if d.passes+1 == scans {
					cancel()
				}
				return d.scan(ctx, yield)
			})
			if cancel(); err == nil && scans > 1 && f.Coefficient(0).Value == want.Value && f.Coefficient(0).StdErr == want.StdErr {
				break
			} else if !errors.Is(err, context.Canceled) {
				t.Fatalf("%s, cancelled at %d: got %v", name, scans, err)
			}
		}
	}
}
