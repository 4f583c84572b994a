package delimited

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
)

// summary describes a block, or the blocks so far.
type summary struct {
	profiles []cells.Profile
	// Of the rows, separators hold nothing else, and trailing are those of them that come last.
	rows, separators, trailing int
	lines, blanks              int64
	// lastRecord is the last row that holds more than separators, as it is written.
	lastRecord string
	lastLine   int64
	foot       cells.Foot
}

func (f *file) newSummary() *summary {
	return &summary{profiles: make([]cells.Profile, f.width), lines: f.lines}
}

// add merges the next block into a summary, or gives the block's fault.
func (f *file) add(seen *summary, b *block) error {
	if b.badLine > 0 {
		return formats.BadText(fmt.Sprintf("line %d", seen.lines+b.badLine), f.options.Encoding)
	}
	if b.fault != nil {
		return b.fault.placed(seen.lines)
	}
	for i := range b.profiles {
		seen.profiles[i].Merge(&b.profiles[i], seen.lines)
	}
	seen.rows, seen.separators, seen.trailing = seen.rows+b.rows, seen.separators+b.separators, seen.trailing+b.trailing
	if b.rows > b.separators {
		seen.trailing, seen.lastRecord, seen.lastLine = b.trailing, strings.Clone(b.lastRecord), seen.lines+b.lastLine
	}
	seen.lines, seen.blanks = seen.lines+b.lines, seen.blanks+b.blanks
	return nil
}

// profileFirstBlock also tells whether that is the whole file.
func (f *file) profileFirstBlock() (seen *summary, whole bool, err error) {
	source, err := f.blocks()
	if err != nil {
		return nil, false, err
	}
	seen = f.newSummary()
	var b block
	b.bytes, err = source.next(nil)
	if seen.foot = source.foot; err == io.EOF {
		return seen, true, nil
	} else if err != nil {
		return nil, false, err
	}
	f.profileBlock(&b, nil)
	return seen, source.done(), f.add(seen, &b)
}

func (f *file) profile(ctx context.Context) (*summary, error) {
	source, err := f.blocks()
	if err != nil {
		return nil, err
	}
	seen := f.newSummary()
	err = source.each(ctx, func(b *block) { f.profileBlock(b, nil) }, func(b *block) error { return f.add(seen, b) })
	seen.foot = source.foot
	return seen, err
}
