package command

import "cmp"

// Purpose tells a program that drives TabDat what a command is for. Whatever it is, saving() writes a file and into() a named table.
type Purpose string

// Reads is for commands that leave the data and the disk alone, though they may save results. Writes is for those that
// change the data, their declarations, a named table or a file. Controls is for those that steer the session or the script.
const (
	Reads    Purpose = "read"
	Writes   Purpose = "write"
	Controls Purpose = "control"
	Plots    Purpose = "plot"
	// Unknown is for what depends on a script, a program or a query.
	Unknown Purpose = "unknown"
)

// PurposeOf takes nil for a command whose name is yet to come from a macro.
func (c *Catalog) PurposeOf(command *Command) Purpose {
	for _, family := range c.families {
		for i := range family.Commands {
			if command == &family.Commands[i] {
				return cmp.Or(command.Purpose, family.Purpose)
			}
		}
	}
	return Unknown
}
