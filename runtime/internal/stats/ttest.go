package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Moments summarizes a sample.
type Moments struct {
	// Count is the number of rows, or the total of their weights.
	Count float64
	// The mean is origin + offset. Kept apart, they give the gap between two means with all its digits.
	origin, offset float64
	// Squares is the sum of squares about the mean.
	Squares float64
}

// NewMoments describes a sample whose statistics are known.
func NewMoments(count, mean, stdDev float64) Moments {
	if count <= 1 {
		return Moments{Count: count, origin: mean}
	}
	return Moments{Count: count, origin: mean, Squares: stdDev * stdDev * (count - 1)}
}

// Mean gives the sample's mean.
func (m Moments) Mean() float64 { return m.origin + m.offset }

func (m Moments) less(other Moments) float64 {
	return (m.origin - other.origin) + (m.offset - other.offset)
}

// Merge gives the moments of two samples together (Chan, Golub and LeVeque 1983).
func (m Moments) Merge(other Moments) Moments {
	if m.Count == 0 {
		return other
	}
	count, gap := m.Count+other.Count, other.less(m)
	share := other.Count / count
	return Moments{count, m.origin, m.offset + gap*share, m.Squares + other.Squares + gap*gap*share*m.Count}
}

// StdDev divides by Count − 1.
func (m Moments) StdDev() float64 { return math.Sqrt(m.Squares / (m.Count - 1)) }

// Estimate gives the mean with its standard error and interval.
func (m Moments) Estimate() Estimate {
	return newEstimate(m.Mean(), m.StdDev()/math.Sqrt(m.Count), m.Count-1)
}

// Summarize gives each term's moments over the rows in which the term beside it in `where` is not 0.
func Summarize(ctx context.Context, data Rows, terms, where []Term) ([]Moments, error) {
	moments, err := sumMoments(ctx, data.rows().with(terms, nil), where)
	for j, m := range moments {
		if !finite(m.Mean() + m.Squares) {
			return nil, notFinite(terms[j])
		}
	}
	return moments, err
}

func sumMoments(ctx context.Context, f frame, where []Term) ([]Moments, error) {
	if f.reduces() {
		return reduceMoments(ctx, f.reducer, f.terms, where)
	}
	lanes, err := fold(ctx, f, oneLane,
		func() []Moments { return make([]Moments, len(f.terms)) },
		func(moments []Moments, b *block) {
			for j, column := range b.columns {
				where[j].evaluate(b.scratch(0), b.variables)
				values := column[:0]
				for i, in := range b.scratch(0) {
					if in != 0 {
						values = append(values, column[i])
					}
				}
				if len(values) > 0 {
					moments[j] = moments[j].Merge(momentsOf(values))
				}
			}
		})
	if err != nil {
		return nil, err
	}
	return lanes[0], nil
}

// momentsOf overwrites the values. Taking the first from each gives equal values no variance at all.
func momentsOf(values []float64) Moments {
	origin := values[0]
	floats.AddConst(-origin, values)
	mean := floats.Sum(values) / float64(len(values))
	floats.AddConst(-mean, values)
	return Moments{float64(len(values)), origin, mean, floats.Dot(values, values)}
}

// TTest is a test of a mean or of a difference of means. Its Statistic and P are two-sided,
// against the value under test.
type TTest struct {
	Estimate
	DF float64
	// Below and Above are the p-values against the alternatives that the value is lower, or higher.
	Below, Above float64
}

// OneSample is t = (mean − value)/(s/√n) on n − 1 degrees of freedom (Student 1908).
// On the differences of pairs, it is the paired test.
func OneSample(m Moments, value float64) (TTest, error) {
	if m.Count < 2 {
		return TTest{}, problem(TooFewRows, "too few rows: a t test needs at least 2, and has %g", m.Count)
	}
	return newTTest(m.Mean(), m.less(Moments{origin: value}), m.Estimate().StdErr, m.Count-1)
}

// TwoSample tests that two means are equal, with a pooled variance on n₁ + n₂ − 2 degrees of
// freedom or, if unequal is set, with each sample's own and the degrees of Satterthwaite (1946).
func TwoSample(a, b Moments, unequal bool) (TTest, error) {
	na, nb := a.Count, b.Count
	if !unequal {
		if na+nb < 3 {
			return TTest{}, problem(TooFewRows, "too few rows: a two-sample t test needs at least 3, and has %g", na+nb)
		}
		return newTTest(a.less(b), a.less(b), math.Sqrt((a.Squares+b.Squares)/(na+nb-2)*(1/na+1/nb)), na+nb-2)
	}
	if min(na, nb) < 2 {
		return TTest{}, problem(TooFewRows, "too few rows: unequal variances need at least 2 in each group")
	}
	va, vb := a.Squares/(na-1)/na, b.Squares/(nb-1)/nb
	return newTTest(a.less(b), a.less(b), math.Sqrt(va+vb), squared(va+vb)/(va*va/(na-1)+vb*vb/(nb-1)))
}

// newTTest takes the estimate, and its excess over the value under test.
func newTTest(estimate, excess, stdErr, df float64) (TTest, error) {
	if stdErr == 0 {
		return TTest{}, problem(NotTestable, "the values do not vary, so there is no t statistic")
	}
	t := TTest{Estimate: newEstimate(estimate, stdErr, df), DF: df}
	t.Statistic = excess / stdErr
	t.P = twoTails(t.Statistic, df)
	t.Below, t.Above = 1-t.P/2, t.P/2
	if t.Statistic < 0 {
		t.Below, t.Above = t.Above, t.Below
	}
	return t, nil
}
