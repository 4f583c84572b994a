package expr

import (
	"cmp"
	"unique"
)

// Types that files and queries bring, and that the language carries but does not compute with. ListOf and OpaqueType make more.
var (
	// Time is a time of day.
	Time = Type{kind: timeKind}
	// Interval is months, days and microseconds.
	Interval = Type{kind: intervalKind}
	Blob     = Type{kind: blobKind}
	// Untyped is that of a file's column, or of a list's items, where all are missing.
	Untyped = Type{kind: untypedKind}
)

type details struct {
	item   Type
	length int
	opaque Opaque
}

// ListOf gives the type of lists that have that many items each or, with a length of 0, any number.
func ListOf(item Type, length int) Type {
	return Type{kind: listKind, details: unique.Make(details{item: item, length: length})}
}

// List gives what ListOf was given.
func (t Type) List() (item Type, length int, isList bool) {
	if t.kind != listKind {
		return Type{}, 0, false
	}
	return t.details.Value().item, t.details.Value().length, true
}

// Opaque describes a type that only the engine which brought it understands, such as a struct, a map
// or a UUID. Its values stay whole within that engine, and outside it are the text that users see.
type Opaque struct {
	Name string
	// Unquoted is true when a value's text stands as it is within a list, as one in brackets of its own can.
	Unquoted bool
	// AlteredByParquet is true when Parquet has no type that keeps every value.
	AlteredByParquet bool
	// Becomes, if set, is the type to which a column is converted as it is loaded.
	Becomes Type
}

// OpaqueType gives the type with that description.
func OpaqueType(opaque Opaque) Type {
	return Type{kind: opaqueKind, details: unique.Make(details{opaque: opaque})}
}

// Opaque gives what OpaqueType was given.
func (t Type) Opaque() (opaque Opaque, isOpaque bool) {
	if t.kind != opaqueKind {
		return Opaque{}, false
	}
	return t.details.Value().opaque, true
}

// Usable gives the type that a column of a file or a query has once it is loaded.
func (t Type) Usable() Type {
	switch t {
	case Untyped:
		return Integer
	case HugeInt:
		return Exact
	}
	opaque, _ := t.Opaque()
	return cmp.Or(opaque.Becomes, t)
}

// AlteredByParquet reports whether values would lose something in a Parquet file: an interval
// its microseconds, or a 128-bit number in a list its last digits.
func (t Type) AlteredByParquet() bool {
	if item, _, isList := t.List(); isList {
		return item.AlteredByParquet()
	}
	opaque, _ := t.Opaque()
	return t == Interval || t == HugeInt || opaque.AlteredByParquet
}
