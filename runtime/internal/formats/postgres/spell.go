package postgres

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

var typeNames = map[expr.Type]string{
	expr.Boolean: "boolean", expr.Varchar: "text", expr.Blob: "bytea", expr.Float: "real", expr.Double: "double precision",
	expr.TinyInt: "smallint", expr.UTinyInt: "smallint", expr.SmallInt: "smallint", expr.USmallInt: "integer", expr.Integer: "integer", expr.Untyped: "integer",
	expr.UInteger: "bigint", expr.BigInt: "bigint", expr.UBigInt: "numeric(20,0)", expr.HugeInt: "numeric(39,0)",
	expr.Date: "date", expr.Time: "time", expr.Interval: "interval",
	expr.Timestamp: "timestamp", expr.TimestampS: "timestamp", expr.TimestampMS: "timestamp", expr.TimestampTZ: "timestamptz",
	// jsonb would reorder keys and drop repeated ones.
	uuidType: "uuid", jsonType: "json",
}

// typeSQL gives PostgreSQL's type for every value of ours, or "" if it has none.
func typeSQL(t expr.Type) string {
	if precision, scale, decimal := t.Decimal(); decimal {
		return fmt.Sprintf("numeric(%d,%d)", precision, scale)
	}
	if item, _, isList := t.List(); isList && typeSQL(item) != "" {
		return typeSQL(item) + "[]"
	}
	return typeNames[t]
}

var (
	lineEscaper = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`)
	itemEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
)

// appendLines spells a batch as COPY's text format does. So many rows are done before it.
func appendLines(to []byte, schema expr.Schema, batch *plan.Batch, done int64) ([]byte, error) {
	spellers := make([]func(*plan.Vector, int, expr.Type) (string, bool), len(schema))
	for i, column := range schema {
		if spellers[i] = spell; typeSQL(column.Type) == "" {
			spellers[i] = func(v *plan.Vector, row int, t expr.Type) (string, bool) { return v.Text(row, t), true }
		}
	}
	for row := range batch.Rows {
		for i := range schema {
			v, column := &batch.Vectors[i], &schema[i]
			if v.IsMissing(row) {
				to = append(to, `\N`+"\t"...)
				continue
			}
			switch text, regular := spellers[i](v, row, column.Type); {
			case !regular:
				return nil, formats.CannotHold(column.Name, done+int64(row), v.Text(row, column.Type), "the lists within a PostgreSQL array are all of one length, and not empty")
			case strings.Contains(text, "\x00"):
				return nil, formats.CannotHold(column.Name, done+int64(row), text, "PostgreSQL's text cannot hold the NUL character")
			default:
				to = append(append(to, lineEscaper.Replace(text)...), '\t')
			}
		}
		to[len(to)-1] = '\n'
	}
	return to, nil
}

// spell gives a value that is not missing, in a form that no setting of the server reads otherwise, and false for lists that make no array.
func spell(v *plan.Vector, row int, t expr.Type) (text string, regular bool) {
	switch {
	case t == expr.Blob:
		return `\x` + hex.EncodeToString([]byte(v.Texts[row])), true
	case t.Floating():
		return strconv.FormatFloat(v.Floats[row], 'g', -1, 64), true
	case t == expr.Interval:
		months, days, micros := plan.IntervalParts(v.Wides[row])
		return fmt.Sprintf("%+d months %+d days %+d microseconds", months, days, micros), true
	case t.Domain() == expr.Temporal:
		if day, clock, early := strings.Cut(v.Text(row, t), " (BC)"); early {
			return day + clock + " BC", true
		}
	case plan.LayoutOf(t) == plan.InLists:
		return spellArray(v.Items, v.Lists[row], t)
	}
	return v.Text(row, t), true
}

func spellArray(items *plan.Vector, list plan.Range, t expr.Type) (text string, regular bool) {
	item, _, _ := t.List()
	nested := plan.LayoutOf(item) == plan.InLists
	length := func(row int) int { return items.Lists[row].End - items.Lists[row].Start }
	var spelled []string
	for row := list.Start; row < list.End; row++ {
		if nested && (items.IsMissing(row) || length(row) == 0 || length(row) != length(list.Start)) {
			return "", false
		}
		if items.IsMissing(row) {
			text = "NULL"
		} else if text, regular = spell(items, row, item); !regular {
			return "", false
		} else if !nested {
			text = `"` + itemEscaper.Replace(text) + `"`
		}
		spelled = append(spelled, text)
	}
	return "{" + strings.Join(spelled, ",") + "}", true
}
