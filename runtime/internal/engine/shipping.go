package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// This file moves the small parts of a plan to and from a Remote.

// The most that one query may take from a Remote or send to it, unasked.
const (
	MaxShippedRows  = 1_000_000
	MaxShippedBytes = 64 << 20
)

const shippingLimit = "1,000,000 rows or 64 MiB"

var errTooMuch = errors.New("more than may be shipped")

// shipment is a copy, in another engine, of some fields of a part of a plan.
type shipment struct {
	node   plan.Node
	fields []expr.Field
}

// runRemotely sends up what is local. If the Remote declines, or that is too much, what it can compute comes home instead.
func (j *Job) runRemotely(ctx context.Context, remote Remote, work func(Engine, []plan.Relation) error, relations []plan.Relation) error {
	var cause error
	for _, relation := range relations {
		if cause == nil {
			cause = remote.Declines(relation)
		}
	}
	if cause == nil {
		var there []plan.Relation
		if there, cause = j.ship(ctx, relations, remote, j.isLocal); cause == nil {
			cause = work(remote, there)
		}
	}
	if !errors.Is(cause, ErrUnsupported) && !errors.Is(cause, errTooMuch) {
		return cause
	}
	atHome, err := j.ship(ctx, relations, j.Home(), func(part plan.Relation) bool {
		return j.soleOwner(part) == remote && (remote.Declines(part) == nil || plan.Inputs(part.Node) == nil)
	})
	switch {
	case errors.Is(err, errTooMuch) && errors.Is(cause, errTooMuch):
		return lang.Errorf(lang.LimitExceeded, "%s needs a local table on the cluster, and more than %s cannot be sent there", j.Command, shippingLimit).
			Hintf("make it smaller with keep, sample or collapse; or save it as Parquet where the cluster can read it, and name that file")
	case errors.Is(err, errTooMuch):
		return j.tooMuch(fmt.Sprintf("%s %v, so ", remote.Name(), cause))
	case errors.Is(err, ErrUnsupported):
		return errUnread(remote, err)
	case err != nil:
		return err
	}
	j.declined = cause
	return work(j.Home(), atHome)
}

func (j *Job) isLocal(part plan.Relation) bool {
	return sourcesOf(part) != nil && j.RemoteOf(part) == nil
}

// WhyHome says why rows last came from a Remote, after its name.
func (j *Job) WhyHome() string {
	if errors.Is(j.declined, errTooMuch) {
		return "cannot be sent more than " + shippingLimit
	}
	return fmt.Sprint(j.declined)
}

func (j *Job) tooMuch(because string) error {
	return lang.Errorf(lang.LimitExceeded, "%s%s would bring more than %s here from the cluster", because, j.Command, shippingLimit).
		Hintf("make the data smaller first, with sample, collapse or keep; or bring them all here with collect")
}

func errUnread(remote Remote, cause error) error {
	return lang.Errorf(lang.ExecutionError, "%s %v", remote.Name(), cause).Hintf("drop that variable, or use the data with engine=duckdb")
}

// ship gives the relations with a copy in the place of each of their highest parts that should go to an engine.
func (j *Job) ship(ctx context.Context, relations []plan.Relation, to Engine, goes func(plan.Relation) bool) ([]plan.Relation, error) {
	copies, seen := map[plan.Node]plan.Node{}, map[plan.Node]bool{}
	var pending []plan.Node
	for _, relation := range relations {
		pending = append(pending, relation.Node)
	}
	for len(pending) > 0 {
		node := pending[0]
		if pending = pending[1:]; seen[node] || !j.hasAnySourceOutside(node, to) {
			continue
		}
		seen[node] = true
		part := plan.Relation{Node: node, Columns: plan.ReadFrom(node, relations...), Rows: plan.UnknownRows}
		if !goes(part) {
			pending = append(pending, plan.Inputs(node)...)
			continue
		}
		var err error
		if copies[node], err = j.copyPart(ctx, part, to); err != nil {
			return nil, err
		}
	}
	shipped := slices.Clone(relations)
	for i := range shipped {
		shipped[i].Node = plan.Replacing(shipped[i].Node, copies)
	}
	return shipped, nil
}

func (j *Job) hasAnySourceOutside(node plan.Node, e Engine) bool {
	return slices.ContainsFunc(sourcesOf(plan.Relation{Node: node}), func(s source) bool { return s.owner != e })
}

// copyPart keeps the keys of any order among the fields, so the copy's own order does not matter.
func (j *Job) copyPart(ctx context.Context, part plan.Relation, to Engine) (plan.Node, error) {
	earlier, found := j.shipped[move{part.Node, to}]
	if found && !slices.ContainsFunc(part.Columns, func(column expr.Column) bool { return !slices.Contains(earlier.fields, column.Field) }) {
		return earlier.node, nil
	}
	from := j.Of(part)
	if err := requireMovable(part.Columns, from); err != nil {
		return nil, err
	}
	whole := part
	if len(part.Columns) == 0 {
		// An engine's table needs a column to have rows.
		whole = part.Project(plan.Named{Expr: expr.Bool(true)})
	}
	table, err := to.Load(ctx, whole.Columns, func(add func(*plan.Batch) error) error {
		remote, isRemote := from.(Remote)
		if !isRemote {
			return j.Stream(ctx, whole, bounded(add))
		}
		// A source that cannot be read is no matter of size.
		if err := remote.Declines(whole); err != nil {
			return err
		}
		return streamBounded(ctx, from, whole, add)
	})
	if err != nil {
		return nil, err
	}
	copied := &plan.ScanStored{Table: j.adopt(to, table)}
	j.shipped[move{part.Node, to}] = shipment{copied, part.Columns.Fields()}
	return copied, nil
}

// requireMovable refuses what leaves an engine only as the text that users see, from which another could not be sure to get the same value.
func requireMovable(columns expr.Schema, from Engine) error {
	for _, column := range columns {
		t := column.Type
		for item, _, isList := t.List(); isList; item, _, isList = t.List() {
			t = item
		}
		if _, isOpaque := t.Opaque(); isOpaque {
			return lang.Errorf(lang.ExecutionError, "a variable of type %s cannot leave %s", column.Type, from.Name()).Hintf("drop it first")
		}
	}
	return nil
}

func (j *Job) streamFew(ctx context.Context, from Engine, relation plan.Relation, each func(*plan.Batch) error) error {
	err := streamBounded(ctx, from, relation, each)
	if errors.Is(err, errTooMuch) {
		return j.tooMuch("")
	}
	return err
}

// streamBounded has the Remote stop at the limit too. Rows that are not groups are counted first, which is much quicker than to sort them.
func streamBounded(ctx context.Context, from Engine, relation plan.Relation, each func(*plan.Batch) error) error {
	most := int64(MaxShippedRows)
	if width := int64(len(relation.Columns)); width > 0 {
		most = min(most, MaxShippedBytes/bytesInValue/width)
	}
	switch source := rowsBeneathFilters(relation.Node).(type) {
	case *plan.Slice:
		if source.Limit <= most || source.Picks != nil {
			return from.Stream(ctx, relation, bounded(each))
		}
	case *plan.Aggregate:
		if len(source.Keys) > 0 {
			relation = relation.Slice(0, MaxShippedRows+1)
		}
		return from.Stream(ctx, relation, bounded(each))
	case *plan.ScanStored:
		if rows := source.Table.Rows; rows != plan.UnknownRows && rows <= most {
			relation.Rows = rows
		}
	}
	if relation.Rows == plan.UnknownRows {
		count := relation.Aggregate(nil, plan.Named{Expr: expr.RowCount()})
		if err := from.Stream(ctx, count, func(batch *plan.Batch) error {
			relation.Rows = batch.Vectors[0].Ints[0]
			return nil
		}); err != nil {
			return err
		}
	}
	if relation.Rows > most {
		return errTooMuch
	}
	return from.Stream(ctx, relation.Slice(0, relation.Rows), bounded(each))
}

func rowsBeneathFilters(node plan.Node) plan.Node {
	node = plan.RowSource(node)
	if filter, isFilter := node.(*plan.Filter); isFilter {
		return rowsBeneathFilters(filter.Input)
	}
	return node
}

// bytesInValue is what each value counts for, beside the letters of a text.
const bytesInValue = 8

func bounded(each func(*plan.Batch) error) func(*plan.Batch) error {
	rows, bytes := 0, 0
	return func(batch *plan.Batch) error {
		for i := range batch.Vectors {
			bytes += bytesOf(&batch.Vectors[i], batch.Rows)
		}
		if rows += batch.Rows; rows > MaxShippedRows || bytes > MaxShippedBytes {
			return errTooMuch
		}
		return each(batch)
	}
}

func bytesOf(v *plan.Vector, rows int) int {
	bytes := rows * bytesInValue
	for _, text := range v.Texts[:min(rows, len(v.Texts))] {
		bytes += len(text)
	}
	if v.Items != nil && rows > 0 {
		bytes += bytesOf(v.Items, v.Lists[rows-1].End)
	}
	return bytes
}
