package command

import (
	"maps"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// Family is a group of commands in the manual.
type Family struct {
	Title    string
	Commands []Command
	// Purpose is that of its commands, but for those that state their own.
	Purpose Purpose
	// Foreign maps commands of other programs, of one word or two, to advice on what to write here.
	Foreign map[string]string
}

// Catalog holds the commands that a session knows.
type Catalog struct {
	families   []Family
	byName     map[string]*Command
	foreign    map[string]string
	assignment *Command
	// defined holds the programs that it knows.
	defined state.State
}

// NewCatalog indexes families of commands.
func NewCatalog(families ...Family) *Catalog {
	catalog := &Catalog{families: families, byName: map[string]*Command{}, foreign: map[string]string{}}
	for _, family := range families {
		maps.Copy(catalog.foreign, family.Foreign)
		for i := range family.Commands {
			command := &family.Commands[i]
			for _, name := range append([]string{command.Name}, command.Aliases...) {
				catalog.byName[name] = command
			}
			if command.Script == DefinesMacro {
				catalog.assignment = command
			}
		}
	}
	return catalog
}

// Families gives the commands in the manual's order.
func (c *Catalog) Families() []Family { return c.families }

// Find gives the command of that name or alias, in any case, or nil.
func (c *Catalog) Find(name string) *Command {
	name = strings.ToLower(name)
	first, second, _ := strings.Cut(name, " ")
	if program, defined := state.Programs.Peek(c.defined, first); defined && second == "" {
		return commandFor(program)
	} else if defined {
		return nil
	}
	return c.byName[name]
}

// Names lists the names of the commands and programs, without aliases, in alphabetical order.
func (c *Catalog) Names() []string {
	names := state.Programs.Names(c.defined)
	for name, command := range c.byName {
		if name == command.Name {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Subcommands lists the second words of the commands that start with that word.
func (c *Catalog) Subcommands(first string) []string {
	var seconds []string
	for _, name := range c.Names() {
		if second, found := strings.CutPrefix(name, strings.ToLower(first)+" "); found {
			seconds = append(seconds, second)
		}
	}
	return seconds
}

// Settings lists the keys of the settings file.
func (c *Catalog) Settings() []string {
	return slices.DeleteFunc(c.Subcommands("set"), func(name string) bool { return !c.Find("set " + name).Setting })
}

// Advice gives what to write in place of another program's command, or "".
func (c *Catalog) Advice(name string) string { return c.foreign[strings.ToLower(name)] }

// Prefixes lists the words that may stand before a command.
func Prefixes() []string { return append(ReservedPrefixes(), syntax.SurveyWord) }

// ReservedPrefixes lists those that no program may be called. A program wins over the others, as it does over a command.
func ReservedPrefixes() []string { return []string{"by", "bysort", "quietly"} }

// Surveying lists the commands that take the prefix svy, in the manual's order.
func (c *Catalog) Surveying() (names []string) {
	for _, family := range c.families {
		for _, command := range family.Commands {
			if command.Survey {
				names = append(names, command.Name)
			}
		}
	}
	return names
}
