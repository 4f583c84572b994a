package models

import (
	"math"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

const zeroWeight = "zero or missing"

// maxFrequency keeps the total of millions of frequency weights a whole number that N can hold.
const maxFrequency = 1e12

var weightKinds = map[syntax.WeightKind]stats.WeightKind{
	syntax.FrequencyWeight: stats.Frequency, syntax.AnalyticWeight: stats.Analytic, syntax.SamplingWeight: stats.Sampling,
}

// weight adds the variable of that name as weights. A row whose weight is zero is no observation.
func (s *selection) weight(name syntax.Text, kind stats.WeightKind) *stats.Weight {
	term := s.measured(name)
	v := s.variables[term.Parts[0].Variable]
	v.value, v.lack = v.value.Only(expr.Relate(expr.NotEqual, v.value, expr.Real(0))), zeroWeight
	v.require(func(weight float64) error {
		switch quoted := lang.QuoteName(v.Name); {
		case !(weight > 0):
			return lang.Errorf(lang.ExecutionError, "a weight must be zero or more, but %s is %g in a row", quoted, weight).At(name.Span)
		case math.IsInf(weight, 1) || kind == stats.Frequency && weight > maxFrequency:
			return lang.Errorf(lang.ExecutionError, "%s is %g in a row, which is too large for a weight", quoted, weight).At(name.Span)
		case kind == stats.Frequency && weight != math.Floor(weight):
			return lang.Errorf(lang.ExecutionError, "an fweight counts rows, but %s is %g in one", quoted, weight).At(name.Span).
				Hintf("write [pweight=%s] for sampling weights, or [aweight=%[1]s] for precisions", quoted)
		}
		return nil
	})
	return &stats.Weight{Term: term, Kind: kind}
}

// inverseWeight adds weights that are 1 over the variable of that name.
func (s *selection) inverseWeight(name syntax.Text) *stats.Weight {
	variance := s.variables[s.measured(name).Parts[0].Variable]
	variance.require(func(value float64) error {
		if value > 0 && value < math.Inf(1) {
			return nil
		}
		return lang.Errorf(lang.ExecutionError, "a variance must be positive, but %s is %g in a row", lang.QuoteName(variance.Name), value).At(name.Span)
	})
	weight := s.made(variance.Name, raw(expr.Divide, expr.Real(1), variance.value))
	weight.Name = "1/" + weight.Name
	return &stats.Weight{Term: weight, Kind: stats.Analytic}
}

func (m *model) weightRemark() string {
	switch weight := m.spec.Weight; weight.Kind {
	case stats.Frequency:
		return "Frequency weights: " + weight.Name
	case stats.Sampling:
		return "Sampling weights: " + weight.Name
	}
	return "Weighted by " + m.spec.Weight.Name
}
