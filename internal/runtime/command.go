// Package runtime runs TabDat. A Session holds one immutable State; each command works on a
// copy in its Call, and the Session takes that copy only when the command succeeds. Atomic
// failures, undo and safe re-runs all follow from that, and no command has rollback code.
package runtime

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
)

// Command declares a command once. Parsing, usage errors, help, completion, highlighting and
// the reference page all read this.
type Command struct {
	// Name is one word, or two for a subcommand such as "label variable".
	Name    string
	Aliases []string
	Summary string
	// Manual is plain paragraphs.
	Manual string
	// Examples are short scripts over the manual's example data. The tests run each.
	Examples []string
	// Declare adds the command's slots to a grammar, and gives the function that runs once they are filled.
	Declare func(*lang.Grammar) Run
	// By admits the prefix "by vars:".
	By bool
	// Across admits the command as the one that across applies.
	Across bool
	// Tables adds the option saving(), which writes the command's tables to a file.
	Tables bool
	// Script says how the command bears on the syntax check of those after it.
	Script ScriptRole
}

// Run is a command whose arguments are parsed.
type Run func(context.Context, *Call) error

// ScriptRole marks the commands that change how later ones read.
type ScriptRole int

const (
	// Ordinary commands leave the macros alone.
	Ordinary ScriptRole = iota
	// DefinesMacro is the role of let: it touches nothing else, so the syntax check runs it,
	// and a line "name = value" stands for it.
	DefinesMacro
	// RunsScript is the role of commands that may define any macro.
	RunsScript
	// OpensBlock is the role of if, foreach and forvalues.
	OpensBlock
)

// Family is a group of commands in the manual.
type Family struct {
	Title    string
	Commands []Command
	// Foreign maps commands of other programs, of one word or two, to advice on what to write here.
	Foreign map[string]string
}

// Catalog holds the commands that a Session knows.
type Catalog struct {
	families   []Family
	byName     map[string]*Command
	foreign    map[string]string
	assignment *Command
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
func (c *Catalog) Find(name string) *Command { return c.byName[strings.ToLower(name)] }

// Names lists the commands' names, without aliases, in alphabetical order.
func (c *Catalog) Names() []string {
	var names []string
	for name, command := range c.byName {
		if name == command.Name {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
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

// Advice gives what to write in place of another program's command, or "".
func (c *Catalog) Advice(name string) string { return c.foreign[strings.ToLower(name)] }

// Prefixes lists the words that may stand before a command.
func Prefixes() []string { return []string{"by", "bysort", "quietly"} }

// Grammar gives the command's syntax, for help.
func (c *Command) Grammar() *lang.Grammar { return c.instantiate().grammar }

// Usage gives the command's syntax in one line.
func (c *Command) Usage() string {
	usage := strings.TrimSpace(c.Name + " " + c.Grammar().Usage())
	if c.By {
		usage = "[by VARS:] " + usage
	}
	return strings.Replace(usage, " ,", ",", 1)
}
