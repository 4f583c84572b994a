package models

import (
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
)

const noTimeAtRisk = "zero, negative or missing"

// survival adds the declared time, which is positive, and the failure, which is 0 or 1 and has no parts when all fail.
// A row whose failure is missing is left out, since nothing says that it was censored.
func (s *selection) survival() (time, failure stats.Term) {
	data := s.call.State.Data
	if data.Survival == nil {
		s.fail(lang.Errorf(lang.ExecutionError, "%s needs survival times, and none are declared", s.call.Name).Hintf("write stset TIME, failure(VAR) first"))
		return time, failure
	}
	column, _ := data.Declared(data.Survival.Time)
	at := s.position(column, false)
	v := s.variables[at]
	v.value, v.lack = v.value.Only(expr.Relate(expr.Greater, v.value, expr.Real(0))), noTimeAtRisk
	time = s.term(stats.Part{Variable: at})
	if column, named := data.Declared(data.Survival.Failure); named {
		failure = s.made(column.Name, data.Survival.Failed(column).Number().Stored())
	}
	return time, failure
}
