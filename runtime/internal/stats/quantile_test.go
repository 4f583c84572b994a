package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// The least loss is at a line through as many rows as it has coefficients, so trying every such set finds it.
func TestQuantileLossIsTheLeastAmongTies(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 2))
		d := sample("y a b w", 14, func(i int) []float64 {
			return []float64{float64(random.IntN(4)), float64(i % 3), float64(random.IntN(2) + i/13), float64(1 + random.IntN(3))}
		})
		m := QuantileRegression{Spec: d.spec("y a b"), Share: []float64{0.5, 0.25, 0.9}[seed%3]}
		m.Weight = d.weight("w", Frequency)
		y, a, b, w, least := d.columns[0], d.columns[1], d.columns[2], d.columns[3], math.Inf(1)
		for set := range 14 * 14 * 14 {
			i, j, k := set/196, set/14%14, set%14
			var line mat.VecDense
			if i >= j || j >= k || line.SolveVec(mat.NewDense(3, 3, []float64{1, a[i], b[i], 1, a[j], b[j], 1, a[k], b[k]}), mat.NewVecDense(3, []float64{y[i], y[j], y[k]})) != nil {
				continue
			}
			loss := 0.0
			for row := range y {
				e := y[row] - line.AtVec(0) - line.AtVec(1)*a[row] - line.AtVec(2)*b[row]
				loss += w[row] * max(m.Share*e, (m.Share-1)*e)
			}
			least = min(least, loss)
		}
		near(t, "the loss", d.fit(t, m).Details.(QuantileSummary).Loss, least, 1e-10)
	}
}

func TestQuantilesOfManyRowsAreThoseOfTheWholeSimplex(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 2))
	d := sample("smooth tied sorted x heavy rare level", 12_000, func(i int) []float64 {
		x, e := random.NormFloat64(), random.NormFloat64()/random.Float64()
		return []float64{1e6 + x + e, math.Floor(max(x+e, 0)), float64(i/100) + x*e, x, math.Exp(3 * random.NormFloat64()), indicator(i%5000 == 7), float64(i % 4)}
	})
	for _, names := range []string{"smooth x heavy rare", "tied level=1 level=2 rare", "tied x", "sorted x heavy level"} {
		for _, share := range []float64{0.001, 0.3, 0.5, 0.98} {
			m := QuantileRegression{Spec: d.spec(names), Share: share}
			columns, _ := holdColumns(t.Context(), frame{source: d.scan, terms: append(m.regressors(), m.Outcome, Term{})})
			k := len(columns) - 2
			s, _ := spanOver(t.Context(), columns, m.regressors())
			s.orthonormalize(columns[:k])
			rows := checkRows{x: columns[:k], y: columns[k], weights: columns[k+1]}
			rows.measure()
			whole, err := newSimplex(rows, share, make([]float64, k), make([]float64, k)).descend(t.Context())
			if err != nil || !whole.whole {
				t.Fatalf("%s at %g: %v", names, share, err)
			}
			near(t, names, d.fit(t, m).Details.(QuantileSummary).Loss, rows.loss(share, whole.at), 1e-9)
		}
	}
}
