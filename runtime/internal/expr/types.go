package expr

import (
	"fmt"
	"strings"
)

// Type is a column's type under the name that describe shows, which is its SQL name.
// Types without a constant here, such as TIME or INTEGER[], are carried but not computed with.
type Type string

// The types that the language computes with. DecimalType makes the others.
const (
	Boolean     Type = "BOOLEAN"
	TinyInt     Type = "TINYINT"
	SmallInt    Type = "SMALLINT"
	Integer     Type = "INTEGER"
	BigInt      Type = "BIGINT"
	HugeInt     Type = "HUGEINT"
	UTinyInt    Type = "UTINYINT"
	USmallInt   Type = "USMALLINT"
	UInteger    Type = "UINTEGER"
	UBigInt     Type = "UBIGINT"
	Float       Type = "FLOAT"
	Double      Type = "DOUBLE"
	Varchar     Type = "VARCHAR"
	Date        Type = "DATE"
	Timestamp   Type = "TIMESTAMP"
	TimestampTZ Type = "TIMESTAMP WITH TIME ZONE"
	// The two that count nanoseconds reach only from 1677 to 2262.
	TimestampNS   Type = "TIMESTAMP_NS"
	TimestampTZNS Type = "TIMESTAMPTZ_NS"
	// Exact is the declared type of integral arithmetic.
	Exact Type = "DECIMAL(38,0)"
	// Null is the type of the null literal alone. No column has it.
	Null Type = "NULL"
)

// MaxDigits is the precision of the widest exact number.
const MaxDigits = 38

// DecimalType names an exact type with that many digits, of which scale follow the point.
func DecimalType(precision, scale int) Type {
	return Type(fmt.Sprintf("DECIMAL(%d,%d)", precision, scale))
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
	case Date, Timestamp, TimestampTZ, "TIMESTAMP_S", "TIMESTAMP_MS", TimestampNS, TimestampTZNS:
		return Temporal
	case Null:
		return Missing
	}
	if _, _, decimal := t.Decimal(); decimal || t.Floating() || t.Integral() {
		return Numeric
	}
	return Domain(t)
}

// Decimal gives the precision and scale of a DECIMAL type.
func (t Type) Decimal() (precision, scale int, ok bool) {
	if !strings.HasPrefix(string(t), "DECIMAL(") || !strings.HasSuffix(string(t), ")") {
		return 0, 0, false
	}
	_, err := fmt.Sscanf(string(t), "DECIMAL(%d,%d)", &precision, &scale)
	return precision, scale, err == nil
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

// Usable maps the types that only files and queries have to ones that the language computes with.
func (t Type) Usable() Type {
	switch {
	case t == `"NULL"`:
		return Integer
	case t == HugeInt || t == "UHUGEINT" || t == "BIGNUM":
		return Exact
	case strings.HasPrefix(string(t), "ENUM(") && strings.HasSuffix(string(t), ")"):
		return Varchar
	}
	return t
}
