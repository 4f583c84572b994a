package stats

import "math"

// WeightKind says what a Weight stands for.
type WeightKind int

const (
	// Frequency weights count identical rows.
	Frequency WeightKind = iota
	// Analytic weights are inversely proportional to the rows' variances. Their scale does not matter.
	Analytic
	// Sampling weights are the inverses of the rows' chances of being sampled. Variances are then sandwiches.
	Sampling
)

// Weight is a term that is positive in every row. Its methods take nil for no weight.
type Weight struct {
	Term
	Kind WeightKind
}

func (w *Weight) is(kind WeightKind) bool { return w != nil && w.Kind == kind }

// evaluate writes each row's weight to out.
func (w *Weight) evaluate(out []float64, variables [][]float64) {
	if w == nil {
		fill(out, 1)
		return
	}
	w.Term.evaluate(out, variables)
}

// observations gives N for so many rows of that total weight.
func (w *Weight) observations(rows int, total float64) int {
	if w.is(Frequency) {
		return int(math.Round(total))
	}
	return rows
}

// Offset is a term of the main equation whose coefficient is 1.
type Offset struct {
	Term
	// Logged says that it is the term's logarithm that enters, as that of an exposure does.
	Logged bool
}

func (o *Offset) evaluate(out []float64, variables [][]float64) {
	o.Term.evaluate(out, variables)
	for i := 0; o.Logged && i < len(out); i++ {
		out[i] = math.Log(out[i])
	}
}
