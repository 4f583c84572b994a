package figure

// Flow is a sample's flow diagram: stages from top to bottom, the last of which may split into arms.
type Flow struct {
	Stages []Stage
	Arms   []Card
}

// Stage is a box of a Flow. In and Out stand beside the arrow that leads to it, for the rows that came and went.
type Stage struct {
	Card
	In, Out []Card
}

// Card is the text of a box: lines that head it, and a list beneath them.
type Card struct {
	Heading []string
	Items   []string
}
