package postgres

import (
	"slices"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/database"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// column is one of a query's, with what its values have shown so far.
type column struct {
	name string
	// scalar is nil for a type that is fetched as text.
	scalar   *scalar
	isArray  bool
	modifier int32

	digits database.Digits
	// depth is the number of dimensions of its arrays, and shifted is true once one has not been numbered from 1.
	depth   int
	shifted bool
}

func columnOf(field pgconn.FieldDescription) *column {
	c := &column{name: field.Name, modifier: field.TypeModifier}
	if at := slices.IndexFunc(scalars, func(s scalar) bool { return s.oid == field.DataTypeOID || s.arrayOID == field.DataTypeOID }); at >= 0 {
		c.scalar, c.isArray = &scalars[at], scalars[at].arrayOID == field.DataTypeOID
	}
	return c
}

func (c *column) survey(cell []byte) error {
	if cell == nil || !c.isArray {
		return c.surveyScalar(cell)
	}
	a := arrayOf(cell)
	if len(a.lengths) == 0 {
		return nil
	}
	if c.depth != 0 && c.depth != len(a.lengths) {
		return formats.Errorf("the arrays of %s differ in their number of dimensions", c.name).WithHint(castHint)
	}
	c.depth, c.shifted = len(a.lengths), c.shifted || a.shifted
	for len(a.items) > 0 {
		if err := c.surveyScalar(a.next()); err != nil {
			return err
		}
	}
	return nil
}

func (c *column) surveyScalar(cell []byte) error {
	if cell == nil || c.scalar == nil || c.scalar.oid != pgtype.NumericOID {
		return nil
	}
	number, err := numericText(cell)
	if err == nil {
		c.digits.Add(number)
	}
	return err
}

var numericScanner = pgtype.NumericCodec{}.PlanScan(nil, pgtype.NumericOID, pgtype.BinaryFormatCode, &pgtype.Text{})

func numericText(cell []byte) (string, error) {
	var text pgtype.Text
	err := numericScanner.Scan(cell, &text)
	return text.String, err
}

// settle gives the column's type, once all its values have been surveyed.
func (c *column) settle(table *formats.Table) (expr.Type, database.Decoder) {
	if c.scalar == nil {
		return expr.Varchar, database.AsText
	}
	t, decode := c.scalar.ours, c.scalar.decode
	if c.scalar.oid == pgtype.NumericOID {
		t, decode = c.settleNumeric(table)
	}
	if !c.isArray {
		return t, decode
	}
	if c.shifted {
		table.Warn("Some arrays of %s are not numbered from 1. Their items are kept, and their bounds are not.", c.name)
	}
	for range max(1, c.depth) {
		t = expr.ListOf(t, 0)
	}
	return t, func(v *plan.Vector, row int, cell []byte) error {
		a := arrayOf(cell)
		return a.fill(v, row, t, a.lengths, decode)
	}
}

func (c *column) settleNumeric(table *formats.Table) (expr.Type, database.Decoder) {
	// The modifier of numeric(p, s) is 4 more than p in the high half and s in the low one, or -1 without them.
	t, precision, scale := c.digits.Type(), int(c.modifier-4)>>16, int(c.modifier-4)&0xffff
	switch {
	case c.digits.Fit(precision, scale):
		t = expr.DecimalType(precision, scale)
	case t == expr.Double:
		table.Note("%s is DOUBLE, which holds each of its numbers, since a DECIMAL has no NaN, no infinity and at most %d digits.", c.name, expr.MaxDigits)
	case t == expr.Varchar:
		table.Warn("%s is text, since no numeric type holds all its values with all their digits. To round them, cast it with ::float8 in a query().",
			lang.QuoteName(c.name))
	}
	decode := database.AsNumber(t)
	return t, func(v *plan.Vector, row int, cell []byte) error {
		number, err := numericText(cell)
		if err != nil {
			return err
		}
		return decode(v, row, []byte(number))
	}
}

// array is the binary form of one: a count of dimensions, two more words, each dimension's length and first index, and the items.
type array struct {
	lengths []int
	shifted bool
	items   []byte
}

func arrayOf(cell []byte) (a array) {
	a.items = cell[12:]
	for range integer(cell[:4]) {
		a.lengths, a.shifted, a.items = append(a.lengths, int(integer(a.items[:4]))), a.shifted || integer(a.items[4:8]) != 1, a.items[8:]
	}
	return a
}

// next takes an item, which is nil for NULL.
func (a *array) next() (item []byte) {
	length := integer(a.items[:4])
	if a.items = a.items[4:]; length >= 0 {
		item, a.items = a.items[:length], a.items[length:]
	}
	return item
}

// fill takes the items of those dimensions into the last row of a vector of lists.
func (a *array) fill(v *plan.Vector, row int, t expr.Type, lengths []int, decode database.Decoder) (err error) {
	item, _, _ := t.List()
	inner := func(v *plan.Vector, row int, _ []byte) error { return a.fill(v, row, item, lengths[1:], decode) }
	for i := 0; len(lengths) > 0 && i < lengths[0] && err == nil; i++ {
		if v.Lists[row].End++; len(lengths) == 1 {
			err = database.Append(v.Items, item, a.next(), decode)
		} else {
			err = database.Append(v.Items, item, a.items, inner)
		}
	}
	return err
}
