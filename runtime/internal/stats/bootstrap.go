package stats

import (
	"context"
	"math"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Bootstrap is a Model whose variance is that of its estimates over resamples (Efron and Tibshirani 1993, 6.2 and 9.5).
// It draws the clusters of the Model's Spec, which may have one variable of them, or else the observations.
// That Spec should be Robust, so that the rest of the fit does not rest on the model's distribution either.
type Bootstrap struct {
	// Model embeds a Spec.
	Model        Model
	Replications int
	// Groups lists the variables whose codes only tell groups apart. A group that lies within
	// one cluster is a new group each time that the cluster is drawn.
	Groups []int
	// Stream gives the random numbers of a replicate, counted from 1, as a function of the draw, counted from 0.
	// A replicate thus does not depend on which core fits it, or when.
	Stream func(replicate int) func(draw int64) float64
}

// Replicates describes the resamples behind a variance.
type Replicates struct {
	Used, Failed int
	// FirstFailure says why the first that failed did.
	FirstFailure string
}

// Fit implements Model. It reads the data once, and holds them.
func (b Bootstrap) Fit(ctx context.Context, data Source) (*Fit, error) {
	var spec Spec
	model := respecified(b.Model, func(s *Spec) { spec, s.Robust, s.Clusters, s.estimatesOnly = *s, false, nil, true })
	if model == nil {
		return nil, problem(NotResampled, "this model cannot be bootstrapped")
	}
	held, err := holdSample(ctx, data)
	if err != nil {
		return nil, err
	}
	full, err := b.Model.Fit(silently(ctx), held.scan)
	if err != nil {
		return nil, err
	}
	from, err := newUrn(held, spec, b.Groups)
	if err != nil {
		return nil, err
	}
	if from.copies != nil {
		model = respecified(model, func(s *Spec) { s.Weight = from.drawnCopies() })
	}
	estimates, summary, err := b.replicate(ctx, from, withBaseOf(full, model), full)
	if err != nil {
		return nil, err
	}
	f := *full
	f.Replicates, f.DF, f.Errorless = summary, math.Inf(1), ""
	f.setCovarianceOf(estimates)
	if f.Predictor != nil && f.Predictor.Errorless == "" {
		f.Predictor = f.Predictor.withCovarianceOf(&f)
	}
	if f.Squares != nil && f.Squares.Exact {
		f.inner.Zero()
	}
	// Means have no overall test.
	if f.Overall = newTest(math.NaN(), 0, f.DF); full.Overall.DF1 > 0 {
		f.Overall = f.allZero(f.slopes())
	}
	return &f, nil
}

// respecified gives a copy of a model with a change to its Spec, or nil if it has none.
// Reflection spares every estimator a method that would say only this.
func respecified(m Model, change func(*Spec)) Model {
	copied := reflect.New(reflect.TypeOf(m)).Elem()
	if copied.Set(reflect.ValueOf(m)); copied.Kind() != reflect.Struct || !copied.FieldByName("Spec").IsValid() {
		return nil
	}
	change(copied.FieldByName("Spec").Addr().Interface().(*Spec))
	return copied.Interface().(Model)
}

// withBaseOf keeps a fit's base outcome, since another may be the most frequent in a resample.
func withBaseOf(full *Fit, m Model) Model {
	likelihood, _ := m.(Likelihood)
	family, hasBase := likelihood.Family.(Multinomial)
	if !hasBase {
		return m
	}
	family.Base = slices.IndexFunc(family.Levels, func(level string) bool {
		return !slices.ContainsFunc(full.Equations, func(e Equation) bool { return e.Name == level })
	})
	likelihood.Family = family
	return likelihood
}

// replicate gives the estimates of the replicates that could be fitted, in their order.
func (b Bootstrap) replicate(ctx context.Context, from *urn, model Model, full *Fit) ([][]float64, *Replicates, error) {
	estimates, failures := make([][]float64, b.Replications), make([]error, b.Replications)
	var done, failed atomic.Int64
	tooMany := func() bool { return int(failed.Load()) > min(b.Replications/2, b.Replications-2) }
	group, groupCtx := errgroup.WithContext(silently(ctx))
	// Some estimators hold their rows, so large samples go fewer at a time.
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4*MaxResampledValues/from.values))
	for r := 0; r < b.Replications && groupCtx.Err() == nil && !tooMany(); r++ {
		group.Go(func() error {
			f, err := model.Fit(groupCtx, from.resample(groupCtx, b.Stream(r+1)))
			if err == nil {
				err = f.requireTermsOf(full)
			}
			switch {
			case err == nil:
				estimates[r] = f.Coefficients
			case isProblem(err):
				failures[r] = err
				failed.Add(1)
			default:
				return err
			}
			report(ctx, int(done.Add(1)), b.Replications)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	} else if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	summary := &Replicates{Used: b.Replications - int(failed.Load()), Failed: int(failed.Load())}
	if first := slices.IndexFunc(failures, isProblem); first >= 0 {
		summary.FirstFailure = failures[first].Error()
	}
	if tooMany() {
		return nil, nil, problem(NotResampled, "too many of the %d bootstrap samples cannot be fitted; in the first of those, %s", b.Replications, summary.FirstFailure)
	}
	return slices.DeleteFunc(estimates, func(e []float64) bool { return e == nil }), summary, nil
}

// requireTermsOf checks that a replicate estimates what the full fit does. Where a level is absent, others change their meaning.
func (f *Fit) requireTermsOf(full *Fit) error {
	for j, term := range full.Terms {
		switch {
		case j >= len(f.Terms) || f.Terms[j].Name != term.Name || f.Omitted[j] && !full.Omitted[j] || !finite(f.Coefficients[j]):
			return problem(NotIdentified, "%s has no estimate", term.Name)
		case full.Omitted[j] && !f.Omitted[j]:
			return problem(NotIdentified, "%s is not collinear, as it is in all the rows", term.Name)
		}
	}
	return nil
}

// setCovarianceOf gives the fit Σ(b − b̄)(b − b̄)′/(R − 1) over R estimates, which it overwrites. They are first restated
// in the fit's basis, where they are nearly uncorrelated, so that their products lose no digits to an ill-conditioned design.
func (f *Fit) setCovarianceOf(estimates [][]float64) {
	scales, columns := f.scaledBasis()
	noise := make([]float64, len(columns))
	for i, column := range columns {
		noise[i] = 1e-14 * length(column)
	}
	s := newSpan(columns, noise, interval(0, len(columns)))
	if s.rank() == 0 {
		// No estimate has a standard error.
		return
	}
	f.basis = mat.NewDense(len(f.Terms), s.rank(), nil)
	for i, column := range pick(columns, s.kept) {
		f.basis.SetCol(i, floats.MulTo(column, column, scales))
	}
	mean, count := make([]float64, len(f.Terms)), float64(len(estimates))
	for i, b := range estimates {
		estimates[i] = b[:len(f.Terms)]
		floats.Sub(estimates[i], f.Coefficients)
		floats.AddScaled(mean, 1/count, estimates[i])
	}
	f.inner = mat.NewSymDense(s.rank(), nil)
	for _, b := range estimates {
		floats.Sub(b, mean)
		floats.Div(b, scales)
		inside, _ := s.split(b)
		f.inner.SymRankOne(f.inner, 1/(count-1), mat.NewVecDense(s.rank(), s.solve(inside)))
	}
}

// scaledBasis gives the basis's columns, with each row divided by its scale.
// A parameter on a boundary has no part in the basis, but may have left it in a resample, and so gets a column. So does one that is derived.
func (f *Fit) scaledBasis() (scales []float64, columns [][]float64) {
	_, width := f.basis.Dims()
	columns = newColumns(width, len(f.Terms))
	for j := range f.Terms {
		scale := length(f.basis.RawRowView(j))
		switch {
		case math.IsNaN(scale):
			// The estimator knows that this has no standard error. Times an infinite scale, its zeros are NaN again.
			scale = math.Inf(1)
		case scale > 0 && !f.Terms[j].derived:
			for i, value := range f.basis.RawRowView(j) {
				columns[i][j] = value / scale
			}
		case f.Omitted[j]:
			scale = 1
		default:
			scale, columns = 1, append(columns, f.Zero(j).Weights)
		}
		scales = append(scales, scale)
	}
	return scales, columns
}
