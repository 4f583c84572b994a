package duckdb

import (
	"fmt"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

func powerOfTen(exponent int, t expr.Type) string {
	if exponent < 0 {
		return fmt.Sprintf("'0.%s1'::%s", strings.Repeat("0", -exponent-1), typeSQL(t))
	}
	return fmt.Sprintf("'1%s'::%s", strings.Repeat("0", exponent), typeSQL(t))
}

// longSumTemplate is missing beyond 38 digits, where DuckDB's sum fails. Only the rare values
// that could take it there are added without a limit, which is slow.
func longSumTemplate(addend expr.Type) string {
	_, scale, _ := addend.Decimal()
	unscaled := func(value string) string { return "replace(" + value + "::VARCHAR, '.', '')::BIGNUM" }
	limit := powerOfTen(expr.SafeDigits-scale, addend)
	short := "sum(CASE WHEN abs($1) < " + limit + " THEN $1 END)$W"
	long := "sum(CASE WHEN abs($1) >= " + limit + " THEN " + unscaled("$1") + " END)$W"
	all := "TRY_CAST((" + long + " + " + unscaled("coalesce("+short+", 0)") + ")::VARCHAR AS DECIMAL(38,0)) * " +
		powerOfTen(-scale, expr.DecimalType(expr.MaxDigits, scale))
	return "CASE WHEN " + long + " IS NULL THEN CAST(" + short + " AS $T) ELSE CAST(" + all + " AS $T) END"
}
