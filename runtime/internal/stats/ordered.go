package stats

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"
)

// Ordered is the family of ranked categories, with P(y ≤ j) = F(cutⱼ − xb) (McCullagh 1980).
// The outcome is a code, and the Link is Logistic or Normal.
type Ordered struct {
	Link   Link
	Levels []string
}

func (f Ordered) state(y *outcome) (statement, error) {
	if err := y.requireLevels(f.Levels); err != nil {
		return statement{}, err
	}
	shares, null := y.shares(len(f.Levels))
	likeliest := floats.Max(shares)
	s := statement{equations: []equation{{}}, cuts: true, kernel: f.kernel, row: f.row, predictions: f.predictions, null: null, typicalWeight: likeliest * (1 - likeliest)}
	for j, below := range floats.CumSum(shares, shares)[:len(shares)-1] {
		s.ancillary = append(s.ancillary, ancillary{name: "cut" + strconv.Itoa(j+1), start: f.Link.of(below)})
	}
	return s, nil
}

// kernel has L = F(upper cut − xb) − F(lower cut − xb). Cuts out of order make that negative, which the search backs away from.
func (f Ordered) kernel(cuts []float64) kernel {
	return func(d *derivatives) float64 {
		chances, byXB := d.column(), d.curvature(0, 0)
		var mixed, own, neighbours [][]float64
		for j := 1; j <= len(cuts); j++ {
			mixed, own = append(mixed, d.curvature(0, j)), append(own, d.curvature(j, j))
			if j > 1 {
				neighbours = append(neighbours, d.curvature(j-1, j))
			}
		}
		for i, xb := range d.xb[0] {
			level := int(d.y[i])
			lower, upper := linked{rest: 1}, linked{mean: 1}
			if level > 0 {
				lower = f.Link.at(cuts[level-1] - xb)
			}
			if level < len(cuts) {
				upper = f.Link.at(cuts[level] - xb)
			}
			chance := upper.mean - lower.mean
			if lower.mean > 0.5 {
				chance = lower.rest - upper.rest
			}
			up, down := upper.slope/chance, lower.slope/chance
			upUp, downDown, upDown := up*up-upper.bend/chance, down*down+lower.bend/chance, -up*down
			chances[i], d.scores[0][i], byXB[i] = math.Max(chance, 0), down-up, upUp+downDown+2*upDown
			if level > 0 {
				d.scores[level][i], mixed[level-1][i], own[level-1][i] = -down, -downDown-upDown, downDown
			}
			if level < len(cuts) {
				d.scores[level+1][i], mixed[level][i], own[level][i] = up, -upUp-upDown, upUp
			}
			if level > 0 && level < len(cuts) {
				neighbours[level-1][i] = upDown
			}
		}
		return d.sumLogs(chances)
	}
}

func (f Ordered) predictions(cuts []*Formula) []Prediction {
	below := func(cut int) *Formula { return f.Link.formula(Apply(Subtract, cuts[cut], indexOf(0))) }
	all := []Prediction{{LevelProbability, 0, below(0)}}
	for level := 1; level < len(cuts); level++ {
		all = append(all, Prediction{LevelProbability, level, Apply(Subtract, below(level), below(level-1))})
	}
	return append(all, Prediction{LevelProbability, len(cuts), f.Link.formula(Apply(Subtract, indexOf(0), cuts[len(cuts)-1]))})
}
