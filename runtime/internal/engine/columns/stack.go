package columns

import "github.com/tabdat/tabdat-jupyter/runtime/internal/plan"

// Stack gives the rows of columns of one layout in turn. It shares the first one's pages where it can,
// so that adding to a table again and again costs only what is added.
func (crew Crew) Stack(parts ...Column) (Column, error) {
	b, shared := continuing(parts[0])
	if shared {
		parts = parts[1:]
	}
	return crew.copyTo(b, parts...)
}

// Copy gives a column that keeps no more in memory than its own rows.
func (crew Crew) Copy(c Column) (Column, error) { return crew.copyTo(NewBuilder(c.values.layout), c) }

// IsSparse reports whether a column picks so few of its Base's rows that a Copy is better.
func (c Column) IsSparse() bool { return c.Source == nil && !c.values.counting && c.Len() < c.rows/8 }

func (crew Crew) copyTo(b *Builder, parts ...Column) (Column, error) {
	for _, part := range parts {
		offset := b.rows
		if err := crew.Chunks(part.Len(), func() func(first, rows int) error {
			reader := part.Reader()
			return func(first, rows int) error {
				b.Write(offset+first, rows, reader.Read(first, rows))
				return nil
			}
		}); err != nil {
			return Column{}, err
		}
	}
	return b.Column(), nil
}

// continuing gives a Builder that already has a column's rows, if that is laid out as a Builder would do it, and else an empty one.
func continuing(c Column) (b *Builder, shared bool) {
	from, isText := c.values, c.values.layout == plan.InTexts
	if b = NewBuilder(from.layout); c.picks != nil || from.counting || isText != (c.codes != nil) || c.rows < pageRows {
		return b, false
	}
	b.rows, b.values.share = c.rows, from.share
	if isText {
		b.codes = Index{places: c.codes.places.continued(c.rows), holes: c.codes.holes, share: c.codes.share}
		b.dictionary = dictionary{
			texts: from.texts.continued(from.count), missing: from.missing.continued(from.count),
			count: from.count, bytes: max(0, int(from.share.Bytes)-16*from.count),
		}
		return b, true
	}
	to := &b.values
	to.missing, to.bools, to.floats = from.missing.continued(c.rows), from.bools.continued(c.rows), from.floats.continued(c.rows)
	to.wides, to.ints, to.low, to.high = from.wides.continued(c.rows), from.ints.continued(c.rows), from.low, from.high
	return b, true
}
