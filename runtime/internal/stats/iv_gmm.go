package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// TwoStepGMM is Hansen's (1982) efficient estimator of a TwoStage model. Its variance is always a sandwich, with no factor.
type TwoStepGMM struct {
	TwoStage
	// By has the clusters of the weight matrix. They are the Spec's, but stay when a bootstrap takes those away.
	By []Grouping
}

// weighted is the second step, which minimizes (Z′e)′W(Z′e), where W is the inverse of the first step's Σe²zz′.
type weighted struct {
	*span
	coefficients []float64
	// combinations has each regressor's WZ′x.
	combinations [][]float64
	// criterion is the minimum, Hansen's J.
	criterion float64
}

// Fit implements Model.
func (m TwoStepGMM) Fit(ctx context.Context, data Source) (*Fit, error) {
	return m.fitOver(ctx, frame{source: data})
}

func (m TwoStepGMM) fitOver(ctx context.Context, rows frame) (*Fit, error) {
	s, err := m.solve(ctx, rows)
	if err != nil {
		return nil, err
	}
	w, err := s.reweigh(ctx, m.By)
	if err != nil {
		return nil, err
	}
	f, err := s.newFit(ctx, w.span, w.coefficients)
	if err != nil {
		return nil, err
	}
	if err := m.sandwich(ctx, f, s.moments(w.span, w.combinations, w.coefficients, noFactor)); err != nil {
		return nil, err
	}
	f.Overall = f.allZero(f.slopes())
	return f, nil
}

func (s *stages) reweigh(ctx context.Context, clusters []Grouping) (*weighted, error) {
	spec, count := s.Spec, s.instruments.rank()
	spec.Clusters = clusters
	stated := func() statedColumns { return s.statedMoments(s.coefficients) }
	meat, counts, err := spec.meat(ctx, moments{frame: s.r.frame, factor: noFactor, stated: stated, scores: func(b *block) [][]float64 {
		residuals, z := s.residuals(b.scratch(0), b.columns, s.coefficients), pick(b.columns, s.instruments.kept)
		s.instruments.orthonormalize(z)
		for _, column := range z {
			floats.Mul(column, residuals)
		}
		return z
	}}, count)
	if err != nil {
		return nil, err
	}
	root := inverseRoot(meat)
	switch {
	case len(root) == count:
	case len(counts) > 0 && counts[0] <= count:
		return nil, problem(NotTestable, "%d clusters are too few to weigh %d instruments, the exogenous terms among them", counts[0], count)
	default:
		return nil, problem(NotTestable, "the instruments cannot be weighed, since their covariance matrix is singular, as when one is zero in all rows or clusters but one")
	}
	whitened, noise := make([][]float64, len(s.projected)), make([]float64, len(s.projected))
	w := &weighted{combinations: newColumns(len(s.projected), count)}
	for j, column := range s.projected {
		whitened[j] = dots(column, root)
		combine(w.combinations[j], root, whitened[j])
		noise[j] = 1e-12 * length(whitened[j])
	}
	if w.span = newSpan(whitened, noise, s.second.kept); w.rank() < s.second.rank() {
		return nil, notIdentified()
	}
	// Collinear terms have their dependence from the data, whose noise is known.
	w.dependent = s.second.dependent
	inside, outside := w.split(dots(s.projectedY, root))
	w.coefficients, w.criterion = w.solve(inside), squared(length(outside))
	return w, nil
}

// inverseRoot gives vectors t whose Σtt′ is the inverse of a covariance matrix or, if they are fewer than its size, a generalized one.
func inverseRoot(covariance *mat.SymDense) (root [][]float64) {
	scales, correlations := standardize(covariance)
	values, vectors := eigen(correlations)
	for i, vector := range vectors {
		if values[i] <= 1e-13*values[len(values)-1] {
			continue
		}
		for j, scale := range scales {
			if vector[j] /= scale * math.Sqrt(values[i]); scale == 0 {
				vector[j] = 0
			}
		}
		root = append(root, vector)
	}
	return root
}
