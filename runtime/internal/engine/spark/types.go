package spark

import (
	"fmt"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Spark holds each of our types in one of its own. Timestamps and times of day are BIGINT counts of their ticks,
// since it has no nanoseconds. Unsigned numbers are the signed ones that it reads them as. Opaque values are as it read them.

const widest = "DECIMAL(38,0)"

var heldTypes = map[expr.Type]string{
	expr.Boolean: "BOOLEAN", expr.TinyInt: "TINYINT", expr.SmallInt: "SMALLINT", expr.Integer: "INT", expr.BigInt: "BIGINT", expr.HugeInt: widest,
	expr.UTinyInt: "SMALLINT", expr.USmallInt: "INT", expr.UInteger: "BIGINT", expr.UBigInt: "DECIMAL(20,0)",
	expr.Float: "FLOAT", expr.Double: "DOUBLE", expr.Varchar: "STRING", expr.Date: "DATE", expr.Blob: "BINARY", expr.Untyped: "INT", expr.Null: "INT",
}

// typeSQL spells the type in which one of ours is held. It is "" if there is none, or if only Spark knows it.
func typeSQL(t expr.Type) string {
	if precision, scale, isDecimal := t.Decimal(); isDecimal {
		return fmt.Sprintf("DECIMAL(%d,%d)", precision, scale)
	}
	if t.Tick() > 0 {
		return "BIGINT"
	}
	if item, _, isList := t.List(); isList && typeSQL(item) != "" {
		return "ARRAY<" + typeSQL(item) + ">"
	}
	return heldTypes[t]
}

func innermost(t expr.Type) expr.Type {
	if item, _, isList := t.List(); isList {
		return innermost(item)
	}
	return t
}

// isNested reports whether a type has a struct or a map in it.
func isNested(t expr.Type) bool {
	opaque, _ := innermost(t).Opaque()
	return strings.HasPrefix(opaque.Name, "STRUCT") || strings.HasPrefix(opaque.Name, "MAP")
}

func isJSON(t expr.Type) bool {
	opaque, _ := t.Opaque()
	return opaque.Name == "JSON"
}

// fileTypeSQL spells the type as which a Parquet file's column is read, or is "" if Spark cannot be told.
func fileTypeSQL(t expr.Type) string {
	switch item, _, isList := t.List(); {
	case isList && fileTypeSQL(item) != "":
		return "ARRAY<" + fileTypeSQL(item) + ">"
	case isJSON(t):
		return "STRING"
	case t == expr.Timestamp || t == expr.TimestampTZ:
		return "TIMESTAMP"
	case isList || t == expr.Untyped || t.Tick() > 0 && !t.Nanoseconds():
		return ""
	}
	return typeSQL(t)
}

// inEach converts a value or, in lists, each of their items.
func inEach(sql string, t expr.Type, convert func(sql string, t expr.Type) string) string {
	item, _, isList := t.List()
	if !isList {
		return convert(sql, t)
	}
	name := fmt.Sprint("item", len(t.String()))
	return "transform(" + sql + ", " + name + " -> " + inEach(name, item, convert) + ")"
}

// asHeld converts a column of a file or a table.
func asHeld(sql string, t expr.Type) string {
	return inEach(sql, t, func(sql string, t expr.Type) string {
		switch {
		case t == expr.Timestamp || t == expr.TimestampTZ:
			return "unix_micros(CAST(" + sql + " AS TIMESTAMP))"
		case t.Floating():
			// Most writers leave NaN out of a row group's largest value, so x > 5 must not skip groups by it. Spark knows nothing of a product.
			return "(" + sql + " * CAST(1 AS " + typeSQL(t) + "))"
		case t == expr.Varchar:
			// A table's column may have a collation, and ours compare by code point.
			return "CAST(" + sql + " AS STRING)"
		}
		return sql
	})
}

// outgoing converts a value to the type that readVector takes for the layout of t.
func outgoing(sql string, t expr.Type) string {
	return inEach(sql, t, func(sql string, t expr.Type) string {
		_, scale, _ := t.Decimal()
		switch layout := plan.LayoutOf(t); {
		case t == expr.Date:
			return "CAST(unix_date(" + sql + ") AS BIGINT)"
		case isNested(t):
			return "CAST(to_json(" + sql + ", map('ignoreNullFields', 'false')) AS BINARY)"
		case layout == plan.InTexts && t != expr.Blob:
			return "CAST(CAST(" + sql + " AS STRING) AS BINARY)"
		case layout == plan.InInts:
			return "CAST(" + sql + " AS BIGINT)"
		case layout == plan.InFloats:
			return "CAST(" + sql + " AS DOUBLE)"
		case layout == plan.InWides:
			return fmt.Sprintf("CAST(%s AS DECIMAL(38,%d))", sql, scale)
		}
		return sql
	})
}

// incoming undoes outgoing.
func incoming(sql string, t expr.Type) string {
	return inEach(sql, t, func(sql string, t expr.Type) string {
		if t == expr.Date {
			return "date_from_unix_date(CAST(" + sql + " AS INT))"
		}
		return "CAST(" + sql + " AS " + typeSQL(t) + ")"
	})
}

// Written implements engine.Remote. Spark writes no unsigned numbers, no times of day, and timestamps only in microseconds.
func (*Engine) Written(t expr.Type) expr.Type {
	switch {
	case t.Domain() == expr.Temporal && t != expr.Date:
		return t.InMicroseconds()
	case isJSON(t) || t == expr.Time:
		return expr.Varchar
	case t.Unsigned():
		return map[expr.Type]expr.Type{expr.UTinyInt: expr.SmallInt, expr.USmallInt: expr.Integer, expr.UInteger: expr.BigInt, expr.UBigInt: expr.DecimalType(20, 0)}[t]
	}
	return t
}

// asWritten converts a value whose type is its own Written one.
func asWritten(sql string, t expr.Type) string {
	return inEach(sql, t, func(sql string, t expr.Type) string {
		switch {
		case t == expr.TimestampTZ:
			return "timestamp_micros(" + sql + ")"
		case t == expr.Timestamp:
			return "CAST(timestamp_micros(" + sql + ") AS TIMESTAMP_NTZ)"
		case typeSQL(t) == "":
			return sql
		}
		return "CAST(" + sql + " AS " + typeSQL(t) + ")"
	})
}

var catalogueTypes = map[string]expr.Type{
	"boolean": expr.Boolean, "byte": expr.TinyInt, "short": expr.SmallInt, "integer": expr.Integer, "long": expr.BigInt,
	"float": expr.Float, "double": expr.Double, "string": expr.Varchar, "char": expr.Varchar, "var_char": expr.Varchar, "binary": expr.Blob,
	"date": expr.Date, "timestamp": expr.TimestampTZ, "timestamp_ntz": expr.Timestamp, "null": expr.Untyped,
}

// typeOf reads one of Spark's own.
func typeOf(described reply) expr.Type {
	switch kind := described.choice("kind"); {
	case kind == "decimal":
		return expr.DecimalType(int(described.part(kind).value("precision").Int()), int(described.part(kind).value("scale").Int()))
	case kind == "array":
		return expr.ListOf(typeOf(described.part(kind).part("element_type")), 0)
	case catalogueTypes[kind] != expr.Type{}:
		return catalogueTypes[kind]
	default:
		return expr.OpaqueType(expr.Opaque{Name: strings.ToUpper(strings.ReplaceAll(kind, "_", " ")), Unquoted: true})
	}
}
