package stats

import (
	"context"
	"math"
	"slices"
)

// NamedTest is a Test with the name that it goes by.
type NamedTest struct {
	Name string
	Test
}

func chi2Test(name string, statistic float64, df int) NamedTest {
	return NamedTest{name, newTest(statistic, df, math.Inf(1))}
}

func exactlyIdentified() error {
	return problem(NotTestable, "the model has no more instruments than it needs, so there is nothing to test")
}

// Overidentification tests that the instruments agree: by Sargan's (1958) and Basmann's (1960) statistics or, beside a sandwich,
// by Wooldridge's (1995) score test. That is the very number that is Hansen's J (Baum, Schaffer and Stillman 2003).
// Fixed effects are taken from N.
func (m TwoStage) Overidentification(ctx context.Context, data Rows) ([]NamedTest, error) {
	s, err := m.solve(ctx, data.rows())
	if err != nil {
		return nil, err
	}
	df := s.instruments.rank() - s.second.rank()
	if df == 0 {
		return nil, exactlyIdentified()
	}
	if m.sandwiched() {
		w, err := s.reweigh(ctx, m.Clusters)
		if err != nil {
			return nil, err
		}
		return []NamedTest{chi2Test("Score", w.criterion, df)}, nil
	}
	_, unexplained := s.second.split(s.projectedY)
	n := float64(s.r.observations - s.r.absorbed)
	sargan := n * squared(length(unexplained)) / s.residualSquares(s.coefficients)
	return []NamedTest{chi2Test("Sargan", sargan, df), chi2Test("Basmann", sargan*(n-float64(s.instruments.rank()))/(n-sargan), df)}, nil
}

// Overidentification gives Hansen's J.
func (m TwoStepGMM) Overidentification(ctx context.Context, data Rows) ([]NamedTest, error) {
	tests, err := m.TwoStage.Overidentification(ctx, data)
	if err == nil {
		tests[0].Name = "Hansen J"
	}
	return tests, err
}

// Endogeneity tests that the first stages' residuals add nothing to least squares: by Durbin's (1954) statistic,
// and by the F of Wu (1974) and Hausman (1978), with the model's kind of variance.
func (m TwoStage) Endogeneity(ctx context.Context, data Source) (durbin, wuHausman Test, err error) {
	s, err := m.solve(ctx, frame{source: data})
	if err != nil {
		return durbin, wuHausman, err
	}
	with := s.withControls()
	f, err := with.fit(ctx, s.Spec)
	if err != nil {
		return durbin, wuHausman, err
	}
	controls := slices.DeleteFunc(interval(s.exogenous(), s.exogenous()+len(s.endogenous())), func(j int) bool { return f.Omitted[j] })
	if len(controls) == 0 {
		return durbin, wuHausman, problem(NotTestable, "the instruments fit the endogenous terms exactly, so there is nothing to test")
	}
	left := with.solve(interval(0, with.width)).residual / s.r.solve(s.regressors).residual
	return newTest(float64(s.r.observations-s.r.absorbed)*(1-left), len(controls), math.Inf(1)), f.allZero(controls), nil
}
