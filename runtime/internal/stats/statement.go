package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Family is a distribution of the outcome. It states a likelihood, and Likelihood does all the rest.
type Family interface {
	// state refuses an outcome that the family cannot have.
	state(y *outcome) (statement, error)
}

// classifier is a Family whose rows are of a few kinds, which the outcome then counts.
type classifier interface {
	// classify writes each row's kind, from 0 to 2, to out.
	classify(out, y []float64, variables [][]float64)
}

// statement is a row's log likelihood, as a function of some linear predictions and some ancillary parameters.
type statement struct {
	equations []equation
	ancillary []ancillary
	// kernel gives the log likelihood at those values of the ancillary parameters.
	kernel func(ancillary []float64) kernel
	// row is the same for one row, as a formula. A family that is reducible has it.
	row func(statedRow) *Formula
	// predictions may refer to the ancillary parameters, on their natural scale. Unless they are of levels, all but the first are alternatives.
	predictions func(ancillary []*Formula) []Prediction
	// cuts says that the ancillary parameters are points on the scale of xb, which take the intercept's place.
	cuts bool
	// constant is the part of the log likelihood that the kernel leaves out.
	constant float64
	// null is the kernel's total at the starting values, if those are the maximum of the model with only constants. Otherwise
	// it is NaN, and that model is fitted. noNull says that the two are not to be compared at all.
	null   float64
	noNull bool
	// typicalWeight is the curvature in any direction when the terms explain nothing.
	typicalWeight float64
	// unit, unless 0, is the size of a large change in xb, which is otherwise 1.
	unit float64
	// bends says that the likelihood may be convex in the coefficients, or undefined where they are zero.
	bends bool
	// edge, if the kernel is NaN beyond one, says what happens there.
	edge string
	// starts, when set, gives the parameters from which to search. The highest of the maxima that they lead to wins.
	starts func(context.Context, *likelihoodSearch) ([][]float64, error)
	// runaway, when set, words the error for coefficients that have no finite estimate. It is given no terms if only constants run away.
	runaway func(terms string) error
	// further, when set, goes on from the maximum to that of a wider likelihood.
	further func(context.Context, *likelihoodSearch) error
	// finish, when set, adds what only this family has to the fit, before any test.
	finish func(context.Context, *likelihoodSearch, *Fit) error
}

// equation is one linear prediction.
type equation struct {
	name string
	// design is 0 for the main terms, and otherwise counts the Likelihood's Others from 1.
	design int
	// start is its value in every row when the search begins.
	start float64
}

// ancillary is a parameter that is the same in every row. One on the Positive scale is searched for, and
// handed to the kernel, as its logarithm, and a Correlation as its atanh.
type ancillary struct {
	name  string
	scale Scale
	start float64
}

// kernel fills in a block's derivatives, and returns its log likelihood.
type kernel func(d *derivatives) float64

// derivatives are those of each row's log likelihood by its arguments: the linear predictions, and then the
// ancillary parameters. A kernel knows nothing of weights, so long as it totals with sum and sumLogs.
type derivatives struct {
	y  []float64
	xb [][]float64
	// scores has a column of first derivatives for each argument, which starts as zeros.
	scores     [][]float64
	curvatures []curvature
	// weights average 1, and are nil if all are.
	weights []float64
	block   *block
	used    int
}

// curvature is minus the second derivative by two arguments, of which the first is not the later.
type curvature struct {
	first, second int
	values        []float64
}

// column gives a working column of zeros.
func (d *derivatives) column() []float64 {
	column := d.block.scratch(d.used)
	d.used++
	clear(column)
	return column
}

// values gives a working column with a term's value in each row.
func (d *derivatives) values(t Term) []float64 {
	column := d.column()
	t.evaluate(column, d.block.variables)
	return column
}

// curvature gives a column of zeros to fill in. Those that are never asked for cost nothing.
func (d *derivatives) curvature(first, second int) []float64 {
	d.curvatures = append(d.curvatures, curvature{first, second, d.column()})
	return d.curvatures[len(d.curvatures)-1].values
}

func (d *derivatives) sum(values []float64) float64 {
	if d.weights == nil {
		return floats.Sum(values)
	}
	return floats.Dot(d.weights, values)
}

// sumLogs is the sum of the logarithms. Without weights, one logarithm serves many rows.
func (d *derivatives) sumLogs(values []float64) float64 {
	sum, product := 0.0, 1.0
	if d.weights != nil {
		for i, value := range values {
			sum += d.weights[i] * math.Log(value)
		}
		return sum
	}
	for _, value := range values {
		if next := product * value; next > 1e-200 && next < 1e200 {
			product = next
		} else {
			sum, product = sum+math.Log(product)+math.Log(value), 1
		}
	}
	return sum + math.Log(product)
}

// weigh multiplies the derivatives by the weights.
func (d *derivatives) weigh() {
	if d.weights == nil {
		return
	}
	for _, column := range d.scores {
		floats.Mul(column, d.weights)
	}
	for _, c := range d.curvatures {
		floats.Mul(c.values, d.weights)
	}
}

// fixedKernel is for a likelihood without ancillary parameters.
func fixedKernel(k kernel) func([]float64) kernel { return func([]float64) kernel { return k } }

// predicts is for a likelihood whose one prediction is a link of its one xb.
func predicts(kind PredictionKind, link Link) func([]*Formula) []Prediction {
	return func([]*Formula) []Prediction { return []Prediction{{Kind: kind, Formula: link.formula(indexOf(0))}} }
}
