package resident

import (
	"context"
	"maps"
	"runtime/debug"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// shareOfMemory is how many times the columns go into the limit. The rest is for their garbage, and for DuckDB.
const shareOfMemory = 3

// mostRemembered bounds what a look at files may bring into memory. Past it they are read as a stream each time.
const mostRemembered = 1 << 30

func (e *Engine) budget() int { return int(e.limits.MemoryBytes / shareOfMemory) }

// held gives the bytes of all columns. It counts shared ones once only where that could matter.
func (e *Engine) held() int {
	apart := e.memory.bytes
	for table := range e.tables {
		apart += int(table.Bytes)
	}
	if apart < e.budget()/4 {
		return apart
	}
	return int(plan.BytesOf(append(slices.Collect(maps.Keys(e.tables)), &plan.Table{Shares: e.memory.shares()})))
}

// afford fails unless there is room for so many bytes more.
func (x *evaluation) afford(bytes int) error {
	if bytes > x.room {
		return errNoRoom
	}
	return nil
}

// spend is afford for bytes that stay in use.
func (x *evaluation) spend(bytes int) error {
	err := x.afford(bytes)
	if err == nil {
		m := &x.engine.memory
		x.room, m.bytes, m.clutter = x.room-bytes, m.bytes+bytes, m.clutter+bytes
	}
	return err
}

// leaveRoom gives DuckDB the memory that the columns do not take, in steps of a sixteenth.
func (e *Engine) leaveRoom(ctx context.Context) error {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	step := max(1, e.limits.MemoryBytes/16)
	taken := int64(min(e.held(), e.budget())) / step * step
	if taken == e.taken {
		return nil
	}
	err := e.Engine.Limit(ctx, engine.Limits{MemoryBytes: e.limits.MemoryBytes - taken})
	if err == nil {
		e.taken = taken
	}
	return err
}

// Limit moves tables to DuckDB, which can spill them, until the rest fit in their share.
func (e *Engine) Limit(ctx context.Context, limits engine.Limits) error {
	if err := e.Engine.Limit(ctx, limits); err != nil {
		return err
	}
	for _, table := range e.adopt(limits) {
		if err := e.lending(ctx, func(lend func(plan.Relation) plan.Relation) error {
			moved, err := e.Engine.Store(ctx, lend(plan.FromStored(table, table.Columns)))
			if err == nil {
				e.mutex.Lock()
				defer e.mutex.Unlock()
				table.Handle, table.Bytes, table.Shares, table.Files = moved.Handle, moved.Bytes, nil, nil
				delete(e.tables, table)
			}
			return err
		}); err != nil {
			return err
		}
	}
	if limits.MemoryBytes > 0 {
		debug.FreeOSMemory()
	}
	return e.leaveRoom(ctx)
}

// adopt takes on new limits, and gives the tables for which there is then no room, the largest first.
func (e *Engine) adopt(limits engine.Limits) (surplus []*plan.Table) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if limits.Threads > 0 {
		e.limits.Threads = limits.Threads
	}
	if limits.MemoryBytes == 0 {
		return nil
	}
	e.limits.MemoryBytes, e.taken = limits.MemoryBytes, 0
	e.memory.forget()
	staying := slices.SortedFunc(maps.Keys(e.tables), func(a, b *plan.Table) int { return int(b.Bytes - a.Bytes) })
	for ; int(plan.BytesOf(staying)) > e.budget(); staying = staying[1:] {
		surplus = append(surplus, staying[0])
	}
	return surplus
}
