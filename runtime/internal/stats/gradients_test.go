package stats

import "testing"

// The system is that of a chain of three firms. No effects give a target that does not add up to zero.
func TestDescentAcceptsOnlyRoundingErrorInATarget(t *testing.T) {
	chain := func(out, v []float64) { out[0], out[1], out[2] = v[0]-v[1], 2*v[1]-v[0]-v[2], v[2]-v[1] }
	for excess, want := range map[float64]bool{0: true, 1e-11: true, 1e-4: false} {
		d := &descent{multiply: chain, x: make([]float64, 3), residual: []float64{1, 2, -3 + excess}, squares: 14}
		converged, err := d.run(t.Context(), func(out, v []float64) { copy(out, v) }, func(step int, _ float64) bool { return step < 100 })
		if err != nil || converged != want {
			t.Fatalf("with an excess of %g, converged is %v, and the error %v", excess, converged, err)
		}
		if converged {
			near(t, "first step of the chain", d.x[0]-d.x[1], 1, 1e-10)
			near(t, "second step of the chain", d.x[1]-d.x[2], 3, 1e-10)
		}
	}
}
