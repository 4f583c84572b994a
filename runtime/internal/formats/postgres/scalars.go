package postgres

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/database"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// scalar is a type that is fetched in its binary form, which no setting of the server changes.
type scalar struct {
	oid, arrayOID uint32
	// ours and decode are unset for numeric, where they depend on the values.
	ours   expr.Type
	decode database.Decoder
}

// These are the types that the same columns have in a Parquet file.
var (
	uuidType = expr.OpaqueType(expr.Opaque{Name: "UUID"})
	jsonType = expr.OpaqueType(expr.Opaque{Name: "JSON", Unquoted: true})
)

var scalars = []scalar{
	{pgtype.BoolOID, pgtype.BoolArrayOID, expr.Boolean, func(v *plan.Vector, row int, cell []byte) error {
		v.Bools[row] = cell[0] != 0
		return nil
	}},
	{pgtype.Int2OID, pgtype.Int2ArrayOID, expr.SmallInt, asInteger},
	{pgtype.Int4OID, pgtype.Int4ArrayOID, expr.Integer, asInteger},
	{pgtype.Int8OID, pgtype.Int8ArrayOID, expr.BigInt, asInteger},
	{pgtype.Float4OID, pgtype.Float4ArrayOID, expr.Float, func(v *plan.Vector, row int, cell []byte) error {
		v.Floats[row] = float64(math.Float32frombits(binary.BigEndian.Uint32(cell)))
		return nil
	}},
	{pgtype.Float8OID, pgtype.Float8ArrayOID, expr.Double, func(v *plan.Vector, row int, cell []byte) error {
		v.Floats[row] = math.Float64frombits(binary.BigEndian.Uint64(cell))
		return nil
	}},
	{oid: pgtype.NumericOID, arrayOID: pgtype.NumericArrayOID},
	{pgtype.TextOID, pgtype.TextArrayOID, expr.Varchar, database.AsText},
	{pgtype.VarcharOID, pgtype.VarcharArrayOID, expr.Varchar, database.AsText},
	{pgtype.NameOID, pgtype.NameArrayOID, expr.Varchar, database.AsText},
	// PostgreSQL ignores the padding of char(n) when it compares, and drops it when it casts.
	{pgtype.BPCharOID, pgtype.BPCharArrayOID, expr.Varchar, func(v *plan.Vector, row int, cell []byte) error {
		return database.AsText(v, row, bytes.TrimRight(cell, " "))
	}},
	{pgtype.ByteaOID, pgtype.ByteaArrayOID, expr.Blob, database.AsText},
	{pgtype.DateOID, pgtype.DateArrayOID, expr.Date, since2000(daysTo2000, math.MaxInt32)},
	{pgtype.TimestampOID, pgtype.TimestampArrayOID, expr.Timestamp, since2000(daysTo2000*formats.MicrosPerDay, math.MaxInt64)},
	{pgtype.TimestamptzOID, pgtype.TimestamptzArrayOID, expr.TimestampTZ, since2000(daysTo2000*formats.MicrosPerDay, math.MaxInt64)},
	{pgtype.TimeOID, pgtype.TimeArrayOID, expr.Time, asInteger},
	{pgtype.IntervalOID, pgtype.IntervalArrayOID, expr.Interval, func(v *plan.Vector, row int, cell []byte) error {
		micros, days, months := integer(cell[:8]), integer(cell[8:12]), integer(cell[12:])
		if micros == math.MaxInt64 || micros == math.MinInt64 {
			return pastRange()
		}
		v.Wides[row] = plan.Interval(int32(months), int32(days), micros)
		return nil
	}},
	{pgtype.UUIDOID, pgtype.UUIDArrayOID, uuidType, func(v *plan.Vector, row int, cell []byte) error {
		v.Texts[row] = uuid.UUID(cell).String()
		return nil
	}},
	{pgtype.JSONOID, pgtype.JSONArrayOID, jsonType, database.AsText},
	// The first byte is the form's version.
	{pgtype.JSONBOID, pgtype.JSONBArrayOID, jsonType, func(v *plan.Vector, row int, cell []byte) error { return database.AsText(v, row, cell[1:]) }},
}

// integer reads a signed number of any length.
func integer(cell []byte) int64 {
	n := int64(int8(cell[0]))
	for _, next := range cell[1:] {
		n = n<<8 | int64(next)
	}
	return n
}

func asInteger(v *plan.Vector, row int, cell []byte) error {
	v.Ints[row] = integer(cell)
	return nil
}

const daysTo2000 = 10957

// since2000 gives the Decoder of counts from PostgreSQL's epoch, whose extremes stand for the infinities.
func since2000(epoch, infinity int64) database.Decoder {
	return func(v *plan.Vector, row int, cell []byte) error {
		switch count := integer(cell); {
		case count == infinity || count < -infinity:
			v.Ints[row] = max(count, -infinity)
		case count >= infinity-epoch:
			return pastRange()
		default:
			v.Ints[row] = count + epoch
		}
		return nil
	}
}

const castHint = "cast it with ::text in a query()"

func pastRange() error {
	return formats.Errorf("is past the range of its type here").WithHint(castHint)
}
