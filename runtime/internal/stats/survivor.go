package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Survivor is Kaplan and Meier's (1958) estimate for one group, up to some time.
type Survivor struct {
	// AtRisk counts the subjects whose times are still to come.
	AtRisk float64
	// Share is S = Π(1 − d/n), over the times so far, at each of which d of n subjects failed.
	Share float64
	// greenwood is Σ d/(n(n − d)), the variance of ln S.
	greenwood float64
}

// NewSurvivor starts at time 0.
func NewSurvivor(subjects float64) Survivor { return Survivor{AtRisk: subjects, Share: 1} }

// Pass takes in the next time. Those who are censored at it were still at risk.
func (s *Survivor) Pass(failed, censored float64) {
	s.Share *= (s.AtRisk - failed) / s.AtRisk
	s.greenwood += failed / (s.AtRisk * (s.AtRisk - failed))
	s.AtRisk -= failed + censored
}

// StdErr is Greenwood's (1926), and NaN once all have failed.
func (s *Survivor) StdErr() float64 { return s.Share * math.Sqrt(s.greenwood) }

// Interval, at a level in percent, is made on ln(−ln S), so it is NaN where S is 0 or 1.
func (s *Survivor) Interval(level float64) (lower, upper float64) {
	if s.Share == 0 || s.Share == 1 {
		return math.NaN(), math.NaN()
	}
	factor := math.Exp(criticalAt(level, math.Inf(1)) * math.Sqrt(s.greenwood) / -math.Log(s.Share))
	return math.Pow(s.Share, factor), math.Pow(s.Share, 1/factor)
}

// LogRank compares the failures of some groups with those expected if all had one hazard (Mantel 1966).
type LogRank struct {
	Observed, Expected []float64
	// Test has a degree of freedom for each group but one, less any for groups that were never at risk together.
	Test Test

	covariance     *mat.SymDense
	atRisk, shares []float64
	// failed counts the failures at the time that is being read.
	failed float64
}

// NewLogRank reads counts whose variables are a group's code, a time, the subjects who have both, those of them
// who fail, and then any strata. They come stratum by stratum, and from the last time back, so the risk sets only grow.
func NewLogRank(ctx context.Context, counts Source, groups int) (*LogRank, error) {
	zeros := func() []float64 { return make([]float64, groups) }
	l := &LogRank{Observed: zeros(), Expected: zeros(), atRisk: zeros(), shares: zeros(), covariance: mat.NewSymDense(groups, nil)}
	time, stratum := math.NaN(), map[int]float64{}
	err := counts(ctx, func(chunk [][]float64) error {
		codes, times, subjects, failures, strata := chunk[0], chunk[1], chunk[2], chunk[3], chunk[4:]
		for i, code := range codes {
			for j, values := range strata {
				if values[i] != stratum[j] {
					l.closeTime()
					clear(l.atRisk)
					stratum[j] = values[i]
				}
			}
			if times[i] != time {
				l.closeTime()
				time = times[i]
			}
			l.atRisk[int(code)] += subjects[i]
			l.Observed[int(code)] += failures[i]
			l.failed += failures[i]
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	l.closeTime()
	if l.Test = l.test(); l.Test.DF1 == 0 {
		return nil, problem(NotTestable, "the groups cannot be compared: no subject fails while one of another group outlasts it")
	}
	return l, nil
}

// closeTime adds the hypergeometric mean d·p and covariance d(n − d)/(n − 1)·(diag p − pp′), where p is the groups' shares of the n at risk.
func (l *LogRank) closeTime() {
	d := l.failed
	if l.failed = 0; d == 0 {
		return
	}
	n := floats.Sum(l.atRisk)
	for g, count := range l.atRisk {
		l.shares[g] = count / n
	}
	floats.AddScaled(l.Expected, d, l.shares)
	scale, upper := d*(n-d)/max(n-1, 1), l.covariance.RawSymmetric()
	for g, share := range l.shares {
		row := upper.Data[g*upper.Stride:][g:upper.N]
		row[0] += scale * share * (1 - share)
		floats.AddScaled(row[1:], -scale*share, l.shares[g+1:])
	}
}

// test gives (O − E)′V⁻(O − E) on the rank of V, which is judged on its correlations so that a small group still counts.
func (l *LogRank) test() Test {
	stdDevs, correlations := standardize(l.covariance)
	gaps := make([]float64, len(stdDevs))
	for g, stdDev := range stdDevs {
		if stdDev > 0 {
			gaps[g] = (l.Observed[g] - l.Expected[g]) / stdDev
		}
	}
	chi2, rank := 0.0, 0
	values, vectors := eigen(correlations)
	for i, value := range values {
		if value > 1e-9 {
			chi2, rank = chi2+squared(floats.Dot(vectors[i], gaps))/value, rank+1
		}
	}
	return newTest(chi2, rank, math.Inf(1))
}
