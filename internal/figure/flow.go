package figure

// Flow is a sample's flow diagram: stages from top to bottom, the last of which may split into arms.
type Flow struct {
	Stages []Stage
	Arms   []Card
}

// Stage is a box of a Flow. Its Sides stand beside the arrow that leads to it.
type Stage struct {
	Card
	Sides []Side
}

// Side is a box beside the line of flow.
type Side struct {
	Card
	Way Way
}

// Way is how a Side bears on the sample.
type Way int

const (
	// Out is for rows that left, and In for those that came.
	Out Way = iota
	In
	// Along is for a table that took part, whose rows are not simply added.
	Along
)

// Card is the text of a box: lines that head it, and a list beneath them.
type Card struct {
	Heading []string
	Items   []string
}
