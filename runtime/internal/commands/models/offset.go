package models

import (
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// offsetSyntax is "[, offset(VAR) exposure(VAR)]".
type offsetSyntax struct{ offset, exposure *syntax.Arg[syntax.Text] }

// withOffset declares offset() and, for a model of rates, exposure().
func (s *modelSyntax) withOffset(g *syntax.Grammar, ofRates bool) *modelSyntax {
	s.offsetSyntax = &offsetSyntax{syntax.Option(g, "offset|off", syntax.Variable, "a term whose coefficient is 1"), &syntax.Arg[syntax.Text]{}}
	if ofRates {
		s.exposure = syntax.Option(g, "exposure|exp|e", syntax.Variable, "the time or the number at risk, whose logarithm is the offset")
	}
	g.Check(func() error {
		if s.offset.Given && s.exposure.Given {
			return lang.Errorf(lang.SyntaxError, "give offset() or exposure(), not both").At(s.exposure.Span)
		}
		return nil
	})
	return s
}

func (e *estimation) offset(s *offsetSyntax) *stats.Offset {
	if s == nil || !s.offset.Given && !s.exposure.Given {
		return nil
	}
	name := s.offset.Or(s.exposure.Value)
	offset := &stats.Offset{Term: e.measured(name), Logged: s.exposure.Given}
	if offset.Logged {
		e.variables[offset.Parts[0].Variable].require(func(exposure float64) error {
			if exposure > 0 {
				return nil
			}
			return lang.Errorf(lang.ExecutionError, "an exposure must be positive, but %s is %g in a row", lang.QuoteName(name.Text), exposure).
				At(name.Span).Hintf("leave such rows out with if %s > 0", lang.QuoteName(name.Text))
		})
	}
	return offset
}
