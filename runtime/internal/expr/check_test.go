package expr_test

import (
	"errors"
	"testing"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// FuzzCheck holds that any expression that parses gets a typed tree or an error that points into it.
func FuzzCheck(f *testing.F) {
	for _, family := range expr.FunctionFamilies() {
		for _, function := range family.Functions {
			f.Add(function.Example)
		}
	}
	for _, seed := range []string{"-u * 99999999999999999999999999999999999999", "1 / (1 / 0) == null", "d * 1.25 - f ^ .5e3", "!urban | b != b", "round(d * big, -15)"} {
		f.Add(seed)
	}
	scope := &expr.Scope{RandomKey: func() string { return "0:1" }}
	for name, t := range map[string]expr.Type{
		"id": expr.BigInt, "age": expr.Integer, "income": expr.Double, "hours": expr.Double, "name": expr.Varchar, "region": expr.Varchar,
		"urban": expr.Boolean, "opened": expr.Date, "u": expr.UBigInt, "big": expr.Exact, "d": expr.DecimalType(9, 2), "f": expr.Float,
		"t": expr.TimestampTZ, "b": expr.Blob,
	} {
		scope.Columns = append(scope.Columns, expr.NewColumn(name, t))
	}
	f.Fuzz(func(t *testing.T, text string) {
		p := syntax.NewParser(text)
		node := p.Expression()
		if p.Err() != nil {
			return
		}
		checked, err := scope.Check(node)
		if err != nil {
			mistake, isOurs := errors.AsType[*lang.Error](err)
			if !isOurs || mistake.Span.Start >= mistake.Span.End || mistake.Span.End > len(text) {
				t.Fatalf("%#v does not point into the expression", err)
			}
			return
		}
		checked.Concrete().Walk(func(part *expr.Expr) {
			if part.Type == (expr.Type{}) || part.Type == expr.Null {
				t.Fatalf("%s has the type %q", part.Op, part.Type)
			}
			if part.Type.Integral() && part.Bounds().Low.Cmp(part.Bounds().High) > 0 {
				t.Fatalf("%s has the empty range %v", part.Op, part.Bounds())
			}
		})
	})
}
