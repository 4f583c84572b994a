package stats

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestNearestAreThoseOfAFullSort(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 2))
	for _, side := range []int{1, 4, 30, 1 << 30} {
		d := sample("x y", 300, func(int) []float64 { return []float64{float64(random.IntN(side)), float64(random.IntN(side))} })
		x, y := d.columns[0], d.columns[1]
		w, err := Nearest(t.Context(), x, y, 6)
		if err != nil {
			t.Fatal(err)
		}
		tied := 0
		for i := range x {
			distance := func(j int32) float64 { return squared(x[i]-x[j]) + squared(y[i]-y[j]) }
			var others []int32
			for j := range int32(len(x)) {
				if int(j) != i {
					others = append(others, j)
				}
			}
			slices.SortStableFunc(others, func(a, b int32) int { return cmp.Compare(distance(a), distance(b)) })
			if got, _ := w.row(i); !slices.Equal(got, others[:6]) {
				t.Fatalf("on a side of %d, place %d has %v, want %v", side, i, got, others[:6])
			}
			tied += int(indicator(distance(others[5]) == distance(others[6])))
		}
		if w.Tied != tied {
			t.Errorf("on a side of %d, counted %d ties, want %d", side, w.Tied, tied)
		}
	}
}

func TestSparseFactorsAgreeWithDenseOnes(t *testing.T) {
	const n = 90
	random := rand.New(rand.NewPCG(6, 2))
	for name, neighboursOf := range map[string]func(place int) []int{
		"a ring":              func(place int) []int { return []int{(place + 1) % n} },
		"a star":              func(place int) []int { return []int{int(indicator(place == 0))} },
		"cliques and islands": func(place int) []int { return interval(place/10*10, place/10*10+10*(place/10%2)) },
		"no map at all":       func(int) []int { return random.Perm(n)[:4] },
	} {
		dense := mat.NewDense(n, n, nil)
		w := NewNeighbours(n, func(place int, link func(int, float64)) {
			for _, other := range neighboursOf(place) {
				if other != place {
					link(other, 1+random.Float64())
				}
			}
		})
		f, err := newFilter(t.Context(), w)
		if err != nil {
			t.Fatal(err)
		}
		for _, rho := range []float64{-0.95, 0.99} {
			v := make([]float64, n)
			for i := range n {
				clear(dense.RawRowView(i))
				w.addRowTo(dense.RawRowView(i), i, -rho)
				dense.Set(i, i, 1)
				v[i] = random.NormFloat64()
			}
			want, _ := mat.LogDet(dense)
			got, _ := f.logDeterminant(t.Context(), rho)
			near(t, name, got, want, 1e-10)
			spread, _ := w.Spread(t.Context(), rho, v)
			var back mat.VecDense
			if back.MulVec(dense, mat.NewVecDense(n, spread)); !mat.EqualApprox(&back, mat.NewVecDense(n, v), 1e-10) {
				t.Errorf("%s: Spread does not undo the filter at %g", name, rho)
			}
		}
	}
}

// Without a good order, the factor of a square of side s has s³ entries, and with one about 8s²·log₂s.
func TestTheFactorOfAMapStaysSparse(t *testing.T) {
	const side = 200
	w := NewNeighbours(side*side, func(place int, link func(int, float64)) {
		for _, other := range []int{place + 1, place + side} {
			if other < side*side && (other%side != 0 || other == place+side) {
				link(other, 1)
			}
		}
	})
	if f, err := newFilter(t.Context(), w); err != nil || len(f.rows) > side*side*side/5 {
		t.Errorf("%d entries, %v", len(f.rows), err)
	}
}

func TestLinksThatReachEverywhereAreRefused(t *testing.T) {
	const n = 20_000
	_, err := newFilter(t.Context(), NewNeighbours(n, func(place int, link func(int, float64)) {
		for i := range 6 {
			link((place+1+int(splitMix64(uint64(6*place+i))%(n-1)))%n, 1)
		}
	}))
	wantProblem(t, err, TooMuchWork, "links that reach too far")
}
