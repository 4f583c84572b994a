package duckdb

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// plainTypes pairs our types that have no parts with DuckDB's names and numbers for them.
var plainTypes = []plainType{
	{expr.Boolean, "BOOLEAN", capi.TypeBoolean}, {expr.Varchar, "VARCHAR", capi.TypeVarchar}, {expr.Blob, "BLOB", capi.TypeBlob},
	{expr.TinyInt, "TINYINT", capi.TypeTinyInt}, {expr.UTinyInt, "UTINYINT", capi.TypeUTinyInt},
	{expr.SmallInt, "SMALLINT", capi.TypeSmallInt}, {expr.USmallInt, "USMALLINT", capi.TypeUSmallInt},
	{expr.Integer, "INTEGER", capi.TypeInteger}, {expr.UInteger, "UINTEGER", capi.TypeUInteger},
	{expr.BigInt, "BIGINT", capi.TypeBigInt}, {expr.UBigInt, "UBIGINT", capi.TypeUBigInt}, {expr.HugeInt, "HUGEINT", capi.TypeHugeInt},
	{expr.Float, "FLOAT", capi.TypeFloat}, {expr.Double, "DOUBLE", capi.TypeDouble},
	{expr.Date, "DATE", capi.TypeDate}, {expr.Time, "TIME", capi.TypeTime}, {expr.Interval, "INTERVAL", capi.TypeInterval},
	{expr.Timestamp, "TIMESTAMP", capi.TypeTimestamp}, {expr.TimestampTZ, "TIMESTAMP WITH TIME ZONE", capi.TypeTimestampTZ},
	{expr.TimestampS, "TIMESTAMP_S", capi.TypeTimestampS}, {expr.TimestampMS, "TIMESTAMP_MS", capi.TypeTimestampMS},
	{expr.TimestampNS, "TIMESTAMP_NS", capi.TypeTimestampNS}, {expr.TimestampTZNS, "TIMESTAMPTZ_NS", capi.TypeTimestampTZNS},
	{expr.Untyped, `"NULL"`, capi.TypeSQLNull}, {expr.Null, "NULL", capi.TypeInvalid},
}

type plainType struct {
	ours expr.Type
	name string
	id   capi.Type
}

func findPlain(matches func(plainType) bool) (plain plainType, found bool) {
	if at := slices.IndexFunc(plainTypes, matches); at >= 0 {
		return plainTypes[at], true
	}
	return plain, false
}

func plainTypeOf(t expr.Type) (plain plainType, found bool) {
	return findPlain(func(plain plainType) bool { return plain.ours == t })
}

// typeSQL spells a type.
func typeSQL(t expr.Type) string {
	if plain, found := plainTypeOf(t); found {
		return plain.name
	}
	if precision, scale, decimal := t.Decimal(); decimal {
		return fmt.Sprintf("DECIMAL(%d,%d)", precision, scale)
	}
	if item, length, isList := t.List(); isList && length > 0 {
		return fmt.Sprintf("%s[%d]", typeSQL(item), length)
	} else if isList {
		return typeSQL(item) + "[]"
	}
	opaque, _ := t.Opaque()
	return opaque.Name
}

var (
	listName    = regexp.MustCompile(`(?s)^(.+)\[([0-9]*)\]$`)
	decimalName = regexp.MustCompile(`^DECIMAL\(([0-9]+),([0-9]+)\)$`)
	// unquotedName matches the types whose values DuckDB does not quote within a list.
	unquotedName = regexp.MustCompile(`^((STRUCT|TUPLE|MAP|UNION)\(|JSON$|VARIANT$)`)
	// alteredByParquet matches what a type must not have anywhere in it.
	alteredByParquet = regexp.MustCompile(`\b(INTERVAL|TIME WITH TIME ZONE|U?HUGEINT|BIGNUM|UNION|BIT)\b`)
)

// typeNamed reads a type as DESCRIBE spells it.
func typeNamed(name string) expr.Type {
	if plain, found := findPlain(func(plain plainType) bool { return plain.name == name }); found {
		return plain.ours
	}
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits)
		return n
	}
	if parts := decimalName.FindStringSubmatch(name); parts != nil {
		return expr.DecimalType(number(parts[1]), number(parts[2]))
	}
	if parts := listName.FindStringSubmatch(name); parts != nil {
		return expr.ListOf(typeNamed(parts[1]), number(parts[2]))
	}
	opaque := expr.Opaque{Name: name, Unquoted: unquotedName.MatchString(name), AlteredByParquet: alteredByParquet.MatchString(name)}
	if name == "UHUGEINT" || name == "BIGNUM" {
		opaque.Becomes = expr.Exact
	} else if strings.HasPrefix(name, "ENUM(") {
		opaque.Becomes = expr.Varchar
	}
	return expr.OpaqueType(opaque)
}

// outgoing gives the type to which values are cast as they leave DuckDB. It has the same plan.Layout, and chunkReader reads it.
func outgoing(t expr.Type) expr.Type {
	if item, _, isList := t.List(); isList {
		return expr.ListOf(outgoing(item), 0)
	}
	if _, isOpaque := t.Opaque(); isOpaque {
		return expr.Varchar
	}
	if t == expr.Untyped {
		return expr.Integer
	}
	return t
}

// incoming gives the type in which values enter DuckDB, to be cast from there. Its numbers are as wide as those of a plan.Vector.
func incoming(t expr.Type) expr.Type {
	if item, _, isList := t.List(); isList {
		return expr.ListOf(incoming(item), 0)
	}
	switch _, scale, decimal := t.Decimal(); {
	case decimal:
		return expr.DecimalType(expr.MaxDigits, scale)
	case t == expr.UBigInt:
		return expr.HugeInt
	case t.Floating():
		return expr.Double
	case t.Integral() && t != expr.HugeInt || t == expr.Untyped:
		return expr.BigInt
	}
	return outgoing(t)
}

// logicalType gives one of the incoming types to the C interface. The caller destroys it.
func logicalType(t expr.Type) capi.LogicalType {
	if item, _, isList := t.List(); isList {
		inner := logicalType(item)
		defer capi.DestroyLogicalType(&inner)
		return capi.CreateListType(inner)
	}
	if precision, scale, decimal := t.Decimal(); decimal {
		return capi.CreateDecimalType(uint8(precision), uint8(scale))
	}
	plain, _ := plainTypeOf(t)
	return capi.CreateLogicalType(plain.id)
}

// takeType gives the outgoing type that the C interface describes, and destroys the description.
func takeType(logical capi.LogicalType) (t expr.Type, known bool) {
	defer capi.DestroyLogicalType(&logical)
	switch id := capi.GetTypeId(logical); id {
	case capi.TypeDecimal:
		return expr.DecimalType(int(capi.DecimalWidth(logical)), int(capi.DecimalScale(logical))), true
	case capi.TypeList:
		item, known := takeType(capi.ListTypeChildType(logical))
		return expr.ListOf(item, 0), known
	default:
		plain, found := findPlain(func(plain plainType) bool { return plain.id == id })
		return plain.ours, found && plain.ours == outgoing(plain.ours)
	}
}
