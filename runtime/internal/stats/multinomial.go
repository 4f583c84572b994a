package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Multinomial is the family of unranked categories, with P(y = j) proportional to exp(xbⱼ), where
// the base's xb is 0 (Cameron and Trivedi 2005, 15.4). The outcome is a code.
type Multinomial struct {
	Levels []string
	// Base is a code, or MostFrequent.
	Base int
}

// MostFrequent asks for the level with the most weight as the base, and the first of several.
const MostFrequent = -1

func (f Multinomial) state(y *outcome) (statement, error) {
	if err := y.requireLevels(f.Levels); err != nil {
		return statement{}, err
	}
	shares, null := y.shares(len(f.Levels))
	if f.Base == MostFrequent {
		f.Base = floats.MaxIdx(shares)
	}
	rarest := floats.Min(shares)
	s := statement{kernel: fixedKernel(f.kernel), row: f.row, predictions: f.predictions, null: null, typicalWeight: rarest * (1 - rarest)}
	for level, name := range f.Levels {
		if level != f.Base {
			s.equations = append(s.equations, equation{name: name, start: math.Log(shares[level] / shares[f.Base])})
		}
	}
	return s, nil
}

// equationOf gives the position of a level's equation, or -1 for the base.
func (f Multinomial) equationOf(level int) int {
	switch {
	case level == f.Base:
		return -1
	case level > f.Base:
		return level - 1
	}
	return level
}

func (f Multinomial) kernel(d *derivatives) float64 {
	// Less each row's largest xb, no exponential overflows.
	largest, totals, own := d.column(), d.column(), d.column()
	for _, xb := range d.xb {
		for i, value := range xb {
			largest[i] = max(largest[i], value)
		}
	}
	for i, value := range largest {
		totals[i], own[i] = math.Exp(-value), -value
	}
	chances := make([][]float64, len(d.xb))
	for e, xb := range d.xb {
		chances[e] = d.column()
		for i, value := range xb {
			chances[e][i] = math.Exp(value - largest[i])
		}
		floats.Add(totals, chances[e])
	}
	for e, chance := range chances {
		floats.Div(chance, totals)
		floats.ScaleTo(d.scores[e], -1, chance)
		for earlier, other := range chances[:e+1] {
			if products := floats.MulTo(d.curvature(earlier, e), d.scores[e], other); earlier == e {
				floats.Add(products, chance)
			}
		}
	}
	for i, y := range d.y {
		if e := f.equationOf(int(y)); e >= 0 {
			d.scores[e][i]++
			own[i] += d.xb[e][i]
		}
	}
	return d.sum(own) - d.sumLogs(totals)
}

// predictions has P(y = j) = 1/Σₖ exp(xbₖ − xbⱼ), in which an overflow gives 0.
func (f Multinomial) predictions([]*Formula) (all []Prediction) {
	indices := make([]*Formula, len(f.Levels)-1)
	for e := range indices {
		indices[e] = indexOf(e)
	}
	indices = slices.Insert(indices, f.Base, Constant(0))
	for level, own := range indices {
		total := Constant(1)
		for _, other := range indices {
			if other != own {
				total = Apply(Add, total, Apply(Exp, Apply(Subtract, other, own)))
			}
		}
		all = append(all, Prediction{LevelProbability, level, Apply(Divide, Constant(1), total)})
	}
	return all
}
