package stats

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
)

// Mixing says how far some chains' draws of one parameter can be trusted (Vehtari, Gelman, Simpson, Carpenter and Bürkner 2021).
// What a chain that never moved leaves undefined is NaN.
type Mixing struct {
	// RHat is the greater split R̂ of the ranks of the draws, and of those of their distances from the median.
	RHat float64
	// Bulk is the effective sample size of the ranks, and Tail the lesser of those of the 5% and 95% quantiles.
	Bulk, Tail float64
	// Error is the Monte Carlo standard error of the mean.
	Error, Median float64
}

// mixingOf takes the chains' draws one after another.
func mixingOf(draws []float64, chains int) Mixing {
	sorted := slices.Sorted(slices.Values(draws))
	// halves drops the middle draw of an odd number.
	halves := func(of func(float64) float64) (values []float64) {
		for chain := range slices.Chunk(draws, len(draws)/chains) {
			for _, draw := range slices.Concat(chain[:len(chain)/2], chain[len(chain)-len(chain)/2:]) {
				values = append(values, of(draw))
			}
		}
		return values
	}
	below := func(share float64) float64 {
		limit := quantileOf(sorted, share)
		return effectiveSize(halves(func(draw float64) float64 {
			if draw <= limit {
				return 1
			}
			return 0
		}), 2*chains)
	}
	median, plain := quantileOf(sorted, 0.5), halves(func(draw float64) float64 { return draw })
	scores, folded := normalScores(plain), normalScores(halves(func(draw float64) float64 { return math.Abs(draw - median) }))
	return Mixing{
		RHat: max(scaleReduction(scores, 2*chains), scaleReduction(folded, 2*chains)), Bulk: effectiveSize(scores, 2*chains), Tail: min(below(0.05), below(0.95)),
		Error: stat.StdDev(draws, nil) / math.Sqrt(effectiveSize(plain, 2*chains)), Median: median,
	}
}

// normalScores gives Blom's, of ranks that ties share.
func normalScores(values []float64) []float64 {
	sorted, order, scores := slices.Clone(values), make([]int, len(values)), make([]float64, len(values))
	floats.Argsort(sorted, order)
	for from, to := 0, 1; from < len(sorted); from, to = to, to+1 {
		for to < len(sorted) && sorted[to] == sorted[from] {
			to++
		}
		score := mathext.NormalQuantile((float64(from+to+1)/2 - 0.375) / (float64(len(sorted)) + 0.25))
		for _, i := range order[from:to] {
			scores[i] = score
		}
	}
	return scores
}

// variances gives the mean of the chains' own, and the estimate of the posterior's that also has the spread of their means.
func variances(draws []float64, chains int) (within, whole float64) {
	var means []float64
	n := len(draws) / chains
	for chain := range slices.Chunk(draws, n) {
		mean, variance := stat.MeanVariance(chain, nil)
		means, within = append(means, mean), within+variance/float64(chains)
	}
	return within, within*float64(n-1)/float64(n) + stat.Variance(means, nil)
}

func scaleReduction(draws []float64, chains int) float64 {
	within, whole := variances(draws, chains)
	return math.Sqrt(whole / within)
}

// Autocovariances gives those of a chain at every lag from 0, with its length as their divisor.
func Autocovariances(chain []float64) []float64 {
	padded := make([]float64, 2<<bits.Len(uint(len(chain))))
	copy(padded, chain)
	floats.AddConst(-stat.Mean(chain, nil), padded[:len(chain)])
	transform := fourier.NewFFT(len(padded))
	spectrum := transform.Coefficients(nil, padded)
	for i, c := range spectrum {
		spectrum[i] = complex((real(c)*real(c)+imag(c)*imag(c))/float64(len(padded)*len(chain)), 0)
	}
	return transform.Sequence(padded, spectrum)[:len(chain)]
}

// effectiveSize adds up the autocorrelations in pairs, while those are positive and as far as they fall (Geyer 1992).
func effectiveSize(draws []float64, chains int) float64 {
	n, size := len(draws)/chains, float64(len(draws))
	within, whole := variances(draws, chains)
	if !(whole > 0) {
		return math.NaN()
	}
	correlations := slices.Repeat([]float64{1 - within/whole}, n)
	for chain := range slices.Chunk(draws, n) {
		floats.AddScaled(correlations, 1/(whole*float64(chains)), Autocovariances(chain))
	}
	correlations[0] = 1
	time, least, lag := -1.0, math.Inf(1), 0
	for ; lag < n-5 && correlations[lag]+correlations[lag+1] > 0; lag += 2 {
		least = min(least, correlations[lag]+correlations[lag+1])
		time += 2 * least
	}
	if last := correlations[lag]; last > 0 || last+correlations[lag+1] >= 0 {
		time += last
	}
	return size / max(time, 1/math.Log10(size))
}
