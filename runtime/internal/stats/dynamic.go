package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Dynamic is Arellano and Bond's (1991) GMM for a panel whose outcome follows its own lags. It fits the differences, with earlier
// levels of the outcome as instruments, and has neither an intercept nor weights. It holds its rows.
type Dynamic struct {
	// Spec's first so many Terms are the Lags. Its Source has every row whose outcome is known.
	Spec
	Lags int
	Unit Grouping
	// Period numbers the periods. Used is 1 in the rows whose differences are fitted, each of which has a row in the period before.
	// The terms matter only in those two.
	Period, Used Term
	// FirstLag is that of the latest level that is an instrument. MostLevels, unless 0, bounds those of each period.
	FirstLag, MostLevels int
	TwoStep              bool
	// By, if it has a variable, takes the units' place in the second step's weights. It is the Spec's Clusters, but stays in a bootstrap.
	By []Grouping
}

// DynamicSummary is the Details of a Dynamic fit.
type DynamicSummary struct {
	Units, Instruments int
	// overidentification is Sargan's test after one step, and Hansen's after two.
	overidentification NamedTest
	// Serial has the z of Arellano and Bond's test for correlation of the differenced errors, at lags 1 and 2.
	Serial [2]Estimate
	// Singular says that the second step's weights are a generalized inverse.
	Singular bool
}

// MaxInstruments bounds those of a Dynamic model, whose work grows with the cube of their number.
const MaxInstruments = 1500

// MostRows implements Holder.
func (m Dynamic) MostRows() int { return MaxHeldValues / (3*len(m.Terms) + 14) }

// gmmStep is the estimate under one weight matrix W.
type gmmStep struct {
	// parameters are those of the orthonormal differences.
	parameters, residuals []float64
	// root has vectors t with Σtt′ = W. bread is (X′ZWZ′X)⁻¹, and gain that times X′ZW, by rows.
	root, gain [][]float64
	bread      *mat.SymDense
	// moments is Z′e, and criterion e′ZWZ′e.
	moments   []float64
	criterion float64
}

// Fit implements Model.
func (m Dynamic) Fit(ctx context.Context, data Source) (*Fit, error) {
	d, err := m.difference(ctx, data)
	if err != nil {
		return nil, err
	}
	covariance, err := d.errorsOfDifferences(ctx)
	if err != nil {
		return nil, err
	}
	first, err := d.step(inverseRoot(covariance))
	if err != nil {
		return nil, err
	}
	rows, k := len(d.y), len(d.x)
	if length(first.residuals) <= 1e-12*length(d.y) {
		return nil, exactFit(m.Outcome.Name)
	}
	variance, last := squared(length(first.residuals))/float64(2*(rows-k)), first
	summary := DynamicSummary{Units: d.units, Instruments: d.count, overidentification: chi2Test("Sargan", first.criterion/variance, len(first.root)-k)}
	if m.TwoStep || m.sandwiched() {
		if covariance, err = d.meat(ctx, first.residuals); err != nil {
			return nil, err
		}
	}
	if m.TwoStep {
		if last, err = d.step(inverseRoot(covariance)); err != nil {
			return nil, err
		}
		summary.overidentification, summary.Singular, variance = chi2Test("Hansen J", last.criterion, len(last.root)-k), len(last.root) < len(first.root), 1
	}
	f := newFit(slices.Clone(m.Terms), d.span, d.span.solve(last.parameters), rows)
	f.Predictions[0].Kind, f.inner = ExpectedChange, mat.NewSymDense(k, nil)
	if f.inner.ScaleSym(variance, last.bread); m.sandwiched() {
		if f.inner = sandwich(denseOf(first.gain), covariance); m.TwoStep {
			f.inner = d.windmeijer(first, last, f.inner)
		}
		f.ClusterCounts = []int{len(d.groups)}
		if f.noteClusters(); f.Clusters < 2 {
			return nil, oneCluster(append(slices.Clone(m.By), m.Unit)[0])
		}
	}
	for lag := range summary.Serial {
		summary.Serial[lag] = d.serialCorrelation(last, f.inner, lag+1)
	}
	f.Overall, f.Details = f.allZero(f.slopes()), summary
	return f, ctx.Err()
}

func denseOf(rows [][]float64) *mat.Dense {
	return mat.NewDense(len(rows), len(rows[0]), slices.Concat(rows...))
}

func (d *differences) step(root [][]float64) (*gmmStep, error) {
	k, all := len(d.x), stretch{to: len(d.y)}
	whitened := make([][]float64, k)
	for j, column := range d.x {
		whitened[j] = dots(d.total(column, all), root)
	}
	s := spanOfAll(whitened, 1e-10)
	if s.rank() < k {
		return nil, problem(NotIdentified, "the model is not identified: the panel has too few periods or too few ids for its instruments to tell the terms apart")
	}
	inside, outside := s.split(dots(d.total(d.y, all), root))
	g := &gmmStep{
		parameters: s.solve(inside), residuals: make([]float64, len(d.y)), root: root, gain: newColumns(k, d.count),
		bread: sandwich(s.inverse(), scaledIdentity(k, 1)), criterion: squared(length(outside)),
	}
	combine(g.residuals, d.x, g.parameters)
	g.moments = d.total(floats.SubTo(g.residuals, d.y, g.residuals), all)
	along := make([]float64, len(root))
	for j, row := range g.gain {
		combine(along, whitened, mat.Row(nil, j, g.bread))
		combine(row, root, along)
	}
	return g, nil
}

// windmeijer allows for the second step's weights having come from the first step's estimates (Windmeijer 2005).
// With D the derivative of the second estimates by the first, the variance is V₂ + DV₂ + V₂D′ + DV₁D′.
func (d *differences) windmeijer(first, second *gmmStep, firstVariance *mat.SymDense) *mat.SymDense {
	k, weighted := len(d.x), make([]float64, d.count)
	combine(weighted, second.root, dots(second.moments, second.root))
	along, changes := d.times(weighted), newColumns(k, len(d.y))
	derivative := mat.NewDense(k, k, nil)
	for j, column := range d.x {
		for _, g := range d.groups {
			floats.ScaleTo(changes[j][g.from:g.to], g.dot(along, first.residuals), column[g.from:g.to])
			floats.AddScaled(changes[j][g.from:g.to], g.dot(along, column), first.residuals[g.from:g.to])
		}
		derivative.SetCol(j, dots(d.total(changes[j], stretch{to: len(d.y)}), second.gain))
	}
	var cross mat.Dense
	cross.Mul(derivative, second.bread)
	variance := sandwich(derivative, firstVariance)
	for i := range k {
		for j := i; j < k; j++ {
			variance.SetSym(i, j, variance.At(i, j)+second.bread.At(i, j)+cross.At(i, j)+cross.At(j, i))
		}
	}
	return variance
}

// serialCorrelation is equation 8 of Arellano and Bond (1991).
func (d *differences) serialCorrelation(g *gmmStep, variance *mat.SymDense, lag int) Estimate {
	earlier, scaled := make([]float64, len(d.y)), make([]float64, len(d.y))
	for i := range earlier {
		for j := max(i-lag, 0); j < i; j++ {
			if d.apart(j, i) == lag {
				earlier[i] = g.residuals[j]
			}
		}
	}
	squares := 0.0
	for _, group := range d.groups {
		product := group.dot(earlier, g.residuals)
		squares += product * product
		floats.ScaleTo(scaled[group.from:group.to], product, g.residuals[group.from:group.to])
	}
	x := dots(earlier, d.x)
	squares += mat.Inner(mat.NewVecDense(len(x), x), variance, mat.NewVecDense(len(x), x)) - 2*floats.Dot(x, dots(d.total(scaled, stretch{to: len(d.y)}), g.gain))
	return newEstimate(floats.Dot(earlier, g.residuals), math.Sqrt(squares), math.Inf(1))
}

// Overidentified gives the test of the instruments, if they are more than the terms.
func (s DynamicSummary) Overidentified() ([]NamedTest, error) {
	if s.overidentification.DF1 == 0 {
		return nil, exactlyIdentified()
	}
	return []NamedTest{s.overidentification}, nil
}
