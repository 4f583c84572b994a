package stats

// Formula is a function of a fit's coefficients and of a row's linear predictions. An estimator
// states each prediction once in this form, from which come both its values and its derivatives.
type Formula struct {
	Op   Op
	Args []*Formula
	// Value is a Number's.
	Value float64
	// Position is that of an Index's equation, of a Coefficient's term, or of a variable.
	Position int
}

// Op is the operation at the root of a Formula.
type Op int

// The first three have no arguments. An Index is an equation's xb, with the offset in the first.
// LogisticOf and NormalOf are the distribution functions.
const (
	Number Op = iota
	Index
	Coefficient
	Add
	Subtract
	Multiply
	Divide
	Power
	Exp
	Ln
	Abs
	LogisticOf
	NormalOf
	// LnGamma takes only a formula of the coefficients, and digamma is its derivative.
	LnGamma
	digamma
	// The rest are for a Reducer. A Variable is the Source's at that Position.
	Variable
	Floor
	// Equals and Below compare two arguments, and give 1 or 0. Choice is its second argument where such a comparison holds, and else its third.
	Equals
	Below
	Choice
	// SumWithin is the sum of its argument over the rows that share this one's level of the variable at that Position.
	// The formulas of one pass have it for one variable at most, and never within itself.
	SumWithin
	// independent is its argument, and is what derivativeBy holds fixed or differentiates by.
	independent
	// These are ln(1 + exp(x)), ln(1 + x), ln Φ(x) and φ(x)/Φ(x).
	softPlusOf
	lnOnePlus
	lnNormalOf
	millsOf
	// These are what Stirling's formula leaves of ln Γ(x), and its two derivatives.
	stirlingOf
	stirlingSlopeOf
	stirlingBendOf
)

// Constant gives the formula that is a number.
func Constant(value float64) *Formula { return &Formula{Op: Number, Value: value} }

// Apply gives an operation on formulas.
func Apply(op Op, args ...*Formula) *Formula { return &Formula{Op: op, Args: args} }

func indexOf(equation int) *Formula { return &Formula{Op: Index, Position: equation} }

func coefficientOf(term int) *Formula { return &Formula{Op: Coefficient, Position: term} }

// Prediction is what a model says of a row.
type Prediction struct {
	Kind PredictionKind
	// Level is the code of the value that a LevelProbability is of.
	Level int
	*Formula
}

// PredictionKind says what a Prediction means.
type PredictionKind int

// The kinds of prediction.
const (
	Mean PredictionKind = iota
	Probability
	ExpectedCount
	LevelProbability
	RelativeHazard
	Quantile
	// LatentMean is that of an outcome before it is censored, and CensoredMean after.
	LatentMean
	CensoredMean
	// SelectedMean is the mean among rows that are selected, Selection the chance of being so, and Mills the inverse Mills ratio.
	SelectedMean
	Selection
	Mills
	// ExcessZero is the chance of a zero that is not the count's own.
	ExcessZero
	MedianTime
	// ProbabilityWithoutEffect takes a row's fixed effect as 0.
	ProbabilityWithoutEffect
	ExpectedChange
)
