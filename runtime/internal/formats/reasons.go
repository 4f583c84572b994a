package formats

import (
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// A variable of reasons is known by its label, which it keeps in the files that it is saved to.
const reasonLabel = "Reason for missing "

// ExplainedBy gives the variable whose reasons a column holds, if it holds any.
func ExplainedBy(column expr.Column) (variable string, holdsReasons bool) {
	return strings.CutPrefix(column.Label, reasonLabel)
}

// NameReasons gives VAR_reason, or else VAR_reason_2 and so on, and adds that to the names that are taken.
func NameReasons(variable string, taken map[string]bool) string {
	name := variable + "_reason"
	for n := 2; taken[name]; n++ {
		name = variable + "_reason_" + strconv.Itoa(n)
	}
	taken[name] = true
	return name
}

// OfferReasons notes that the marked columns had codes, such as ".a to .z", that were read as missing.
func (t *Table) OfferReasons(codes string, marked []bool) {
	var names []string
	for i, has := range marked {
		if has {
			names = append(names, t.Schema[i].Name)
		}
	}
	if names != nil {
		t.Note("Read %s as missing in %s; use's option reasons keeps what they stood for.", codes, List(names))
	}
}

// AddReasons puts a column of text after each marked one, for the reader to fill.
func (t *Table) AddReasons(codes string, marked []bool) {
	taken := map[string]bool{}
	for _, column := range t.Schema {
		taken[column.Name] = true
	}
	var schema expr.Schema
	var added []string
	for i, column := range t.Schema {
		if schema = append(schema, column); !marked[i] {
			continue
		}
		reasons := expr.NewColumn(NameReasons(column.Name, taken), expr.Varchar)
		if reasons.Label = reasonLabel + column.Name; !strings.HasSuffix(reasons.Name, "_reason") {
			t.Warn("%s_reason is a variable of the file, so the reasons for %[1]s are in %s.", column.Name, reasons.Name)
		}
		schema, added = append(schema, reasons), append(added, reasons.Name)
	}
	if t.Schema = schema; added != nil {
		t.Note("Read %s as missing, and kept what they stood for in %s.", codes, List(added))
	}
}

// FillReasons gives each row of a vector its reason. Those for which it is "" are missing.
func FillReasons(to *plan.Vector, reason func(row int) string) {
	for row := range to.Texts {
		if to.Texts[row] = reason(row); to.Texts[row] == "" {
			SetMissing(to, row, len(to.Texts))
		}
	}
}
