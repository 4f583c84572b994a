package feather

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
)

// decodedType gives the type of the values that a dictionary or a run-end encoding holds.
func decodedType(t arrow.DataType) arrow.DataType {
	switch t := t.(type) {
	case *arrow.DictionaryType:
		return decodedType(t.ValueType)
	case *arrow.RunEndEncodedType:
		return decodedType(t.Encoded())
	}
	return t
}

// decoded finds a row's value. Runs and unions do not mark missing rows themselves: their values do.
func decoded(from arrow.Array, row int) (values arrow.Array, place int, present bool) {
	switch from := from.(type) {
	case *array.Null:
		return nil, 0, false
	case *array.RunEndEncoded:
		return decoded(from.Values(), from.GetPhysicalIndex(row))
	case *array.Dictionary:
		if from.IsValid(row) {
			return decoded(from.Dictionary(), from.GetValueIndex(row))
		}
	case array.Union:
		return from, row, from.GetOneForMarshal(row) != nil
	}
	return from, row, from.IsValid(row)
}
