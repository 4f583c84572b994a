package stats

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// subjects is a block as the partial likelihood sees it. A row that is in no risk set has zeros for x and xb.
type subjects struct {
	sets []int32
	x    [][]float64
	// weights average 1 over the sample.
	xb, failed, weights []float64
	// risks is w·exp(xb), in the unit of the row's set.
	risks []float64
}

// subjectColumns is how many of a block's working columns its subjects take.
const subjectColumns = 4

// centred takes from the block's columns, which are those terms, their means among the failures of each row's stratum.
// That changes nothing but rounding: at the maximum, those are also the means of the risk sets' means.
// It leaves the offset in xb.
func (p *partial) centred(b *block, terms []int) subjects {
	s := subjects{sets: p.sets.locate(b, p.Outcome), x: b.columns, xb: b.scratch(0), failed: b.scratch(1), weights: b.scratch(2), risks: b.scratch(3)}
	p.Failure.evaluate(s.failed, b.variables)
	p.Weight.evaluate(s.weights, b.variables)
	floats.Scale(1/p.meanWeight, s.weights)
	var room [blockRows]int32
	strata := room[:0]
	for i := 0; len(p.Strata) > 0 && i < b.rows; i++ {
		strata = append(strata, p.sets.stratumOf[s.sets[i]])
	}
	centre := func(column []float64, term int) {
		if len(strata) == 0 {
			floats.AddConst(-p.centres.sums[term], column)
		}
		for i, stratum := range strata {
			column[i] -= p.centres.sums[int(stratum)*p.centres.width+term]
		}
	}
	for j, column := range s.x {
		centre(column, terms[j])
	}
	if p.evaluateOffset(s.xb, b); p.Offset != nil {
		centre(s.xb, len(p.Terms))
	}
	for i, set := range s.sets {
		if set == 0 {
			s.xb[i] = 0
			for _, column := range s.x {
				column[i] = 0
			}
		}
	}
	return s
}

// predicted also orthonormalizes the terms, and completes xb.
func (p *partial) predicted(b *block, parameters []float64) subjects {
	s := p.centred(b, p.span.kept)
	p.span.orthonormalize(s.x)
	for j, column := range s.x {
		floats.AddScaled(s.xb, parameters[j], column)
	}
	return s
}

// atRisk also gives the risks, and takes the logarithm of its set's unit from each xb.
func (p *partial) atRisk(b *block, parameters []float64) subjects {
	s := p.predicted(b, parameters)
	for i := 0; p.units != nil && i < b.rows; i++ {
		s.xb[i] -= p.units[s.sets[i]]
	}
	for i, xb := range s.xb {
		s.risks[i] = s.weights[i] * math.Exp(xb)
	}
	return s
}

// expected gives each row's weight times its expected failures, which is its risk times its cumulative baseline hazard.
func (p *partial) expected(s subjects, out []float64) []float64 {
	for i, set := range s.sets {
		out[i] = s.risks[i] * p.hazards[set][int(s.failed[i])]
	}
	return out
}
