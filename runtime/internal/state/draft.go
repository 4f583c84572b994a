package state

import (
	"slices"
	"sync/atomic"
)

// Draft is one command's own copy of the State. It notes what the command reads and writes, from which history is told.
type Draft struct {
	State
	before   State
	step     *step
	usedData bool
	// rewound is set by undo, whose change of the data is no new step.
	rewound bool
}

var stepCount atomic.Int64

// Begin starts the draft of a command, which history will show as that text.
func (s State) Begin(text string) *Draft {
	return &Draft{State: s, before: s, step: &step{order: stepCount.Add(1), text: text, zone: s.Settings.Zone}}
}

// Commit gives the state that follows a command of that name.
func (d *Draft) Commit(command string) State {
	next := d.State
	if d.usedData {
		next.LastOperation = command
	}
	if !next.SameData(d.before) && d.before.Data != nil && !d.rewound {
		next.Past = next.remembering(d.before.Data)
	}
	return next
}

// UsedData reports whether the command has read or changed the active data.
func (d *Draft) UsedData() bool { return d.usedData }

// ReadData notes that the command depends on the active data, which must exist.
func (d *Draft) ReadData() *Dataset {
	if d.usedData = true; d.Data.step != d.step {
		d.step.input = d.Data.step
	}
	return d.Data
}

// Advance makes a new version of the data the active one.
func (d *Draft) Advance(data Dataset) {
	data.step, d.step.makesData = d.step, true
	d.Restore(&data)
}

// Restore makes a version of the data that has been active the active one again. Changing how
// they are held, or what they carry, makes no new version.
func (d *Draft) Restore(data *Dataset) { d.Data, d.usedData = data, true }

// Undo takes back that many changes to the data, which Past must hold.
func (d *Draft) Undo(steps int) {
	kept := len(d.Past) - steps
	d.Restore(d.Past[kept])
	d.Past, d.rewound = slices.Clone(d.Past[:kept]), true
}

// KeepTable makes a named table of a dataset that no longer depends on any file of the user's.
func (d *Draft) KeepTable(name string, data Dataset) *Dataset {
	data.Table, data.Lazy, data.Reason, data.step = name, false, "", nil
	Tables.Set(d, name, &data)
	return &data
}
