package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
)

// Posterior is the draws of some chains of one length.
type Posterior struct {
	Chains int
	// Draws has each chain's in turn, with a value for each of the fit's Terms.
	Draws [][]float64
	// Mixing has one for each term that was not omitted.
	Mixing []Mixing
	// The first so many terms make xb. The outcome is binary, or else the next is its variance.
	terms  int
	binary bool
}

// Of gives the draws of one term.
func (p *Posterior) Of(term int) []float64 {
	return p.each(func(draw []float64) float64 { return draw[term] })
}

func (p *Posterior) each(of func(draw []float64) float64) []float64 {
	values := make([]float64, len(p.Draws))
	for n, draw := range p.Draws {
		values[n] = of(draw)
	}
	return values
}

// summarize gives the mean, the standard deviation and the central interval of a function of the draws.
func (p *Posterior) summarize(level float64, of func(draw []float64) float64) Estimate {
	return summarizeDraws(level, p.each(of))
}

// summarizeDraws sorts them.
func summarizeDraws(level float64, values []float64) Estimate {
	mean, sd := stat.MeanStdDev(values, nil)
	slices.Sort(values)
	return Estimate{mean, sd, math.NaN(), math.NaN(), quantileOf(values, (100-level)/200), quantileOf(values, (100+level)/200)}
}

// quantileOf interpolates in sorted values, of which the first is at 0 and the last at 1. gonum's LinInterp puts the first at 1/n.
func quantileOf(sorted []float64, share float64) float64 {
	place, fraction := math.Modf(share * float64(len(sorted)-1))
	if fraction == 0 {
		return sorted[int(place)]
	}
	return sorted[int(place)] + fraction*(sorted[int(place)+1]-sorted[int(place)])
}

// Predictive draws new outcomes: one for each row and each draw of a posterior.
type Predictive struct {
	*Posterior
	// Uniform gives the random number of row i and draw s, of S in all, for i·S + s.
	Uniform func(int64) float64
}

// Terms counts those that make xb.
func (p Predictive) Terms() int { return p.terms }

// Draw fills out with a row's outcomes.
func (p Predictive) Draw(out []float64, row int64, terms []float64) {
	for s, draw := range p.Draws {
		xb, u := floats.Dot(terms, draw[:p.terms]), p.Uniform(row*int64(len(p.Draws))+int64(s))
		switch {
		case !p.binary:
			out[s] = xb + math.Sqrt(draw[p.terms])*mathext.NormalQuantile(u)
		case u < Logistic.at(xb).mean:
			out[s] = 1
		default:
			out[s] = 0
		}
	}
}

// Summarize gives the mean and the standard deviation of the outcomes of some rows, whose terms are columns. With a level, it gives their intervals too.
func (p Predictive) Summarize(ctx context.Context, rows []int64, terms [][]float64, level float64) ([]Estimate, error) {
	const piece = 16
	all := make([]Estimate, len(rows))
	return all, sideBySide(ctx, (len(rows)+piece-1)/piece, func(ctx context.Context, n int) error {
		outcomes, own := make([]float64, len(p.Draws)), make([]float64, len(terms))
		for i := n * piece; i < min((n+1)*piece, len(rows)); i++ {
			for j, column := range terms {
				own[j] = column[i]
			}
			if p.Draw(outcomes, rows[i], own); level > 0 {
				all[i] = summarizeDraws(level, outcomes)
			} else {
				all[i].Value, all[i].StdErr = stat.MeanStdDev(outcomes, nil)
			}
		}
		report(ctx, n*piece, len(rows))
		return nil
	})
}

// Density gives that of some draws at some places, by a normal kernel whose width is Silverman's (1986) rule of thumb.
func Density(draws, places []float64) []float64 {
	sorted, density := slices.Sorted(slices.Values(draws)), make([]float64, len(places))
	n := float64(len(draws))
	width := 0.9 * min(stat.StdDev(draws, nil), (quantileOf(sorted, 0.75)-quantileOf(sorted, 0.25))/1.34) * math.Pow(n, -0.2)
	for i, place := range places {
		from, _ := slices.BinarySearch(sorted, place-8*width)
		to, _ := slices.BinarySearch(sorted, place+8*width)
		for _, draw := range sorted[from:to] {
			density[i] += normalDensity((place-draw)/width) / (n * width)
		}
	}
	return density
}
