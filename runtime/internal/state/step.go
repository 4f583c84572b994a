package state

import "github.com/tabdat/tabdat-jupyter/internal/zone"

// step is one command in the making of a dataset or of a value in a Slot.
type step struct {
	order int64
	text  string
	// zone is the session's as the command ran.
	zone zone.Zone
	// input made the data that the command read, and is nil when it read none.
	input *step
	// needs lists the other values that it read, and writes those that it set.
	needs     []need
	writes    []slotKey
	makesData bool
	outside
	// clears is true when the step leaves no data, and needsNoData when it would have built on any that it had found.
	clears, needsNoData bool
}

// need is a value that a step read. Its maker is nil when the value had never been set.
type need struct {
	key   slotKey
	maker *step
}
