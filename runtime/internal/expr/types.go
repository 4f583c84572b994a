package expr

import (
	"fmt"
	"time"
	"unique"
)

// Type is a column's type. Types can be compared with ==, and the zero one is no type.
// Each engine has its own way to spell and to hold them.
type Type struct {
	kind             kind
	precision, scale uint8
	// details are those of a list or an opaque type.
	details unique.Handle[details]
}

type kind uint8

const (
	noKind kind = iota
	booleanKind
	tinyIntKind
	smallIntKind
	integerKind
	bigIntKind
	hugeIntKind
	uTinyIntKind
	uSmallIntKind
	uIntegerKind
	uBigIntKind
	floatKind
	doubleKind
	decimalKind
	varcharKind
	dateKind
	timestampKind
	timestampTZKind
	timestampSKind
	timestampMSKind
	timestampNSKind
	timestampTZNSKind
	timeKind
	intervalKind
	blobKind
	nullKind
	untypedKind
	listKind
	opaqueKind
)

// The types that the language computes with. DecimalType makes the others.
var (
	Boolean     = Type{kind: booleanKind}
	TinyInt     = Type{kind: tinyIntKind}
	SmallInt    = Type{kind: smallIntKind}
	Integer     = Type{kind: integerKind}
	BigInt      = Type{kind: bigIntKind}
	HugeInt     = Type{kind: hugeIntKind}
	UTinyInt    = Type{kind: uTinyIntKind}
	USmallInt   = Type{kind: uSmallIntKind}
	UInteger    = Type{kind: uIntegerKind}
	UBigInt     = Type{kind: uBigIntKind}
	Float       = Type{kind: floatKind}
	Double      = Type{kind: doubleKind}
	Varchar     = Type{kind: varcharKind}
	Date        = Type{kind: dateKind}
	Timestamp   = Type{kind: timestampKind}
	TimestampTZ = Type{kind: timestampTZKind}
	TimestampS  = Type{kind: timestampSKind}
	TimestampMS = Type{kind: timestampMSKind}
	// The two that count nanoseconds reach only from 1677 to 2262.
	TimestampNS   = Type{kind: timestampNSKind}
	TimestampTZNS = Type{kind: timestampTZNSKind}
	// Exact is the declared type of integral arithmetic.
	Exact = DecimalType(MaxDigits, 0)
	// Null is the type of the null literal alone. No column has it.
	Null = Type{kind: nullKind}
)

var kindNames = [...]string{
	booleanKind: "BOOLEAN", tinyIntKind: "TINYINT", smallIntKind: "SMALLINT", integerKind: "INTEGER", bigIntKind: "BIGINT", hugeIntKind: "HUGEINT",
	uTinyIntKind: "UTINYINT", uSmallIntKind: "USMALLINT", uIntegerKind: "UINTEGER", uBigIntKind: "UBIGINT",
	floatKind: "FLOAT", doubleKind: "DOUBLE", varcharKind: "VARCHAR", dateKind: "DATE",
	timestampKind: "TIMESTAMP", timestampTZKind: "TIMESTAMP WITH TIME ZONE", timestampSKind: "TIMESTAMP_S", timestampMSKind: "TIMESTAMP_MS",
	timestampNSKind: "TIMESTAMP_NS", timestampTZNSKind: "TIMESTAMPTZ_NS",
	timeKind: "TIME", intervalKind: "INTERVAL", blobKind: "BLOB", nullKind: "NULL", untypedKind: `"NULL"`,
}

// String gives the name that describe shows.
func (t Type) String() string {
	switch t.kind {
	case decimalKind:
		return fmt.Sprintf("DECIMAL(%d,%d)", t.precision, t.scale)
	case listKind:
		item, length, _ := t.List()
		if length > 0 {
			return fmt.Sprintf("%s[%d]", item, length)
		}
		return item.String() + "[]"
	case opaqueKind:
		return t.details.Value().opaque.Name
	}
	return kindNames[t.kind]
}

// MarshalText gives the same name.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// MaxDigits is the precision of the widest exact number.
const MaxDigits = 38

// DecimalType gives an exact type with that many digits, of which scale follow the point.
func DecimalType(precision, scale int) Type {
	return Type{kind: decimalKind, precision: uint8(precision), scale: uint8(scale)}
}

// Decimal gives the precision and scale of a DECIMAL type.
func (t Type) Decimal() (precision, scale int, ok bool) {
	return int(t.precision), int(t.scale), t.kind == decimalKind
}

// Domain is a family of types whose values may be compared and assigned to one another.
type Domain string

// The domains, spelled as messages spell them.
const (
	Numeric  Domain = "numeric"
	Text     Domain = "text"
	Logical  Domain = "boolean"
	Temporal Domain = "a date"
	Missing  Domain = "null"
)

// Domain gives the type's domain. Each type outside the named domains is a domain of its own.
func (t Type) Domain() Domain {
	switch t {
	case Boolean:
		return Logical
	case Varchar:
		return Text
	case Date, Timestamp, TimestampTZ, TimestampS, TimestampMS, TimestampNS, TimestampTZNS:
		return Temporal
	case Null:
		return Missing
	}
	if _, _, decimal := t.Decimal(); decimal || t.Floating() || t.Integral() {
		return Numeric
	}
	return Domain(t.String())
}

// Integral reports whether the type holds whole numbers only.
func (t Type) Integral() bool {
	switch t {
	case TinyInt, SmallInt, Integer, BigInt, HugeInt, Exact:
		return true
	}
	_, scale, decimal := t.Decimal()
	return t.Unsigned() || decimal && scale == 0
}

// Unsigned reports whether the type is an unsigned integer.
func (t Type) Unsigned() bool {
	return t == UTinyInt || t == USmallInt || t == UInteger || t == UBigInt
}

// Floating reports whether the type can hold NaN and the infinities.
func (t Type) Floating() bool { return t == Float || t == Double }

// Nanoseconds reports whether the type is a timestamp that counts them.
func (t Type) Nanoseconds() bool { return t == TimestampNS || t == TimestampTZNS }

// Zoned reports whether the type is a timestamp with a time zone.
func (t Type) Zoned() bool { return t == TimestampTZ || t == TimestampTZNS }

// InMicroseconds gives the plain timestamp that has a zone if this type does.
func (t Type) InMicroseconds() Type { return TimestampType(t.Zoned(), false) }

// TimestampType gives one of the four timestamps.
func TimestampType(zoned, nanoseconds bool) Type {
	switch {
	case zoned && nanoseconds:
		return TimestampTZNS
	case nanoseconds:
		return TimestampNS
	case zoned:
		return TimestampTZ
	}
	return Timestamp
}

// Tick gives the unit in which a timestamp or a TIME counts, and 0 for any other type.
func (t Type) Tick() time.Duration {
	switch t {
	case TimestampS:
		return time.Second
	case TimestampMS:
		return time.Millisecond
	case Timestamp, TimestampTZ, Time:
		return time.Microsecond
	case TimestampNS, TimestampTZNS:
		return time.Nanosecond
	}
	return 0
}
