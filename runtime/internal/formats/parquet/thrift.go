package parquet

import (
	"encoding/binary"
	"slices"
)

// Footers are decoded here, into a tree that knows nothing of Parquet, because arrow-go's
// parquet/metadata (v18.5.1) cannot take every file that the engines can. It panics on a sound file
// with a GEOMETRY column, and it allocates 800 MB for a damaged footer of 9 bytes; footer_test.go has
// both. Linking it also takes the program from 128 MB to 149 MB.

// The types of Thrift's compact protocol.
const (
	trueType   = 1
	falseType  = 2
	byteType   = 3
	int16Type  = 4
	int64Type  = 6
	doubleType = 7
	binaryType = 8
	listType   = 9
	structType = 12
)

// value is any Thrift value that a footer has, kept so that it can be written again unchanged.
type value struct {
	// id is its field's number within a struct.
	id             uint64
	kind, itemKind byte
	// data holds a string's bytes, or a number as it was encoded.
	data []byte
	// parts are the fields of a struct or the items of a list.
	parts []value
}

// field gives an empty value, outside the tree, for a field that is absent.
func (v *value) field(id uint64) *value {
	if i := slices.IndexFunc(v.parts, func(part value) bool { return part.id == id }); i >= 0 {
		return &v.parts[i]
	}
	return &value{}
}

func (v *value) number() int64 {
	n, _ := binary.Varint(v.data)
	return n
}

// decoder reads values. Every value takes at least a byte, so their number is bounded by the footer's size.
type decoder struct {
	rest   []byte
	failed bool
}

func (d *decoder) take(n uint64) []byte {
	if d.failed = d.failed || n > uint64(len(d.rest)); d.failed {
		return []byte{0}
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) varint() (n uint64, encoded []byte) {
	n, size := binary.Uvarint(d.rest)
	d.failed = d.failed || size <= 0
	return n, d.take(uint64(size))
}

func (d *decoder) value(kind byte, depth int) value {
	v := value{kind: kind}
	switch {
	case depth > 32:
		d.failed = true
	case kind >= trueType && kind <= byteType:
		v.data = d.take(1)
	case kind >= int16Type && kind <= int64Type:
		_, v.data = d.varint()
	case kind == doubleType:
		v.data = d.take(8)
	case kind == binaryType:
		size, _ := d.varint()
		v.data = d.take(size)
	case kind == listType:
		header := d.take(1)[0]
		count := uint64(header >> 4)
		if v.itemKind = header & 15; count == 15 {
			count, _ = d.varint()
		}
		for ; count > 0 && !d.failed; count-- {
			v.parts = append(v.parts, d.value(v.itemKind, depth+1))
		}
	case kind == structType:
		v.parts = d.fields(depth)
	default:
		d.failed = true
	}
	return v
}

func (d *decoder) fields(depth int) (fields []value) {
	for id, header := uint64(0), d.take(1)[0]; header != 0; header = d.take(1)[0] {
		if id += uint64(header >> 4); header>>4 == 0 {
			id, _ = d.varint()
			id /= 2
		}
		// A boolean field's value is its type.
		field := value{kind: header & 15}
		if field.kind != trueType && field.kind != falseType {
			field = d.value(field.kind, depth+1)
		}
		field.id = id
		fields = append(fields, field)
	}
	return fields
}

func (v *value) encode(to []byte) []byte {
	switch v.kind {
	case binaryType:
		to = binary.AppendUvarint(to, uint64(len(v.data)))
	case listType:
		if to = append(to, byte(min(len(v.parts), 15))<<4|v.itemKind); len(v.parts) >= 15 {
			to = binary.AppendUvarint(to, uint64(len(v.parts)))
		}
		for i := range v.parts {
			to = v.parts[i].encode(to)
		}
	case structType:
		previous := uint64(0)
		for _, field := range v.parts {
			if step := field.id - previous; step >= 1 && step <= 15 {
				to = append(to, byte(step)<<4|field.kind)
			} else {
				to = binary.AppendUvarint(append(to, field.kind), 2*field.id)
			}
			to, previous = field.encode(to), field.id
		}
		return append(to, 0)
	}
	return append(to, v.data...)
}
