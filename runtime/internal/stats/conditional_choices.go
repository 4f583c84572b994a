package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// subsets describes all the sets of so many of a unit's rows, each weighted by exp(s·b), where s is its total of x.
// It has the logarithm of their total weight, and the mean and the covariance of s, of which only the upper triangle counts.
type subsets struct {
	logTotal         float64
	mean, covariance []float64
}

// choices is room for the subsets of each size.
type choices struct {
	bySize            []subsets
	row, gap, outcome []float64
}

func newChoices(terms int) *choices {
	room := newColumns(3, terms)
	return &choices{row: room[0], gap: room[1], outcome: room[2]}
}

// choose gives the subsets that have as many rows as a unit has of its rarer outcome, and the total of x in the one that does have it.
// A set either lacks the next row or is a smaller one with it (Gail, Lubin and Rubinstein 1981). As a mixture of those two, nothing overflows.
func (c *conditional) choose(ctx context.Context, u unit, parameters []float64, room *choices) (subsets, []float64, error) {
	sign, wanted := c.rarer(u)
	k, rows := len(parameters), u.to-u.from
	for len(room.bySize) <= wanted {
		room.bySize = append(room.bySize, subsets{mean: make([]float64, k), covariance: make([]float64, k*k)})
	}
	for size := 1; size <= wanted; size++ {
		room.bySize[size].logTotal = math.Inf(-1)
		clear(room.bySize[size].mean)
		clear(room.bySize[size].covariance)
	}
	clear(room.outcome)
	for t := range rows {
		if err := interrupted(ctx, u.from+t); err != nil {
			return subsets{}, nil, err
		}
		for j, column := range c.x {
			room.row[j] = sign * column[u.from+t]
		}
		if (c.y[u.from+t] == 1) == (sign > 0) {
			floats.Add(room.outcome, room.row)
		}
		xb := floats.Dot(room.row, parameters)
		for size := min(t+1, wanted); size >= max(1, wanted-(rows-1-t)); size-- {
			room.bySize[size].mix(room.bySize[size-1], room.row, xb, room.gap)
		}
	}
	return room.bySize[wanted], room.outcome, nil
}

// mix adds the smaller subsets, each with one more row.
func (s *subsets) mix(smaller subsets, row []float64, xb float64, gap []float64) {
	odds := smaller.logTotal + xb - s.logTotal
	with, k := Logistic.at(odds), len(row)
	s.logTotal = max(s.logTotal, smaller.logTotal+xb) - math.Log(max(with.mean, with.rest))
	for j := range gap {
		gap[j] = smaller.mean[j] + row[j] - s.mean[j]
		s.mean[j] += with.mean * gap[j]
	}
	for j, own := range gap {
		for l := j; l < k; l++ {
			s.covariance[j*k+l] = with.rest*s.covariance[j*k+l] + with.mean*smaller.covariance[j*k+l] + with.slope*own*gap[l]
		}
	}
}
