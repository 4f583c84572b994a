package notebook

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

func (n *Notebook) sketchOf(text string) (s sketch) {
	blocks, malformed := syntax.ParseScript(text)
	if malformed != nil {
		return sketch{text: fingerprintOf(text), unclear: true}
	}
	for _, block := range blocks {
		f := foresight{Notebook: n, deed: deed{text: fingerprintOfBlock(block)}, called: map[string]bool{}}
		f.read(block, false)
		s.text, s.deeds, s.unclear = s.text.then(f.text), append(s.deeds, f.deed), s.unclear || f.unclear
	}
	return s
}

// learnPrograms takes those that no cell's text has shown, such as a script's.
func (n *Notebook) learnPrograms(present state.State) {
	for name, program := range state.Programs.All(present) {
		if _, seen := n.programs[name]; !seen {
			n.programs[name] = program.Definition
		}
	}
}

// foresight works out the deed of one top-level block from the Reach of its commands, and of those in the programs that it calls.
type foresight struct {
	*Notebook
	deed
	unclear bool
	called  map[string]bool
}

func (f *foresight) read(block syntax.Block, inProgram bool) {
	switch {
	case block.Kind == syntax.Program:
		f.programs[block.ProgramName()], f.changes = block, true
		return
	case block.Kind == syntax.Capture:
		f.changes = true
	case !block.Kind.IsPrefix():
		f.statement(block, inProgram)
	}
	for _, inner := range slices.Concat(block.Body, block.Else) {
		f.read(inner, inProgram)
	}
}

func (f *foresight) statement(block syntax.Block, inProgram bool) {
	// A macro most often stands for a name.
	_, parsed, _ := f.catalog.Parse(block.Head, func(name string) (syntax.Macro, bool) { return syntax.Macro{Text: name}, true })
	f.readsResults = f.readsResults || !f.setsResults && ReadsResults(block.Head.Text, parsed)
	switch program, isCall := f.programs[parsed.Name()]; {
	case isCall && parsed.Name() != "":
		if !f.called[parsed.Name()] {
			f.called[parsed.Name()] = true
			for _, inner := range program.Body {
				f.read(inner, true)
			}
		}
	case parsed.Command == nil:
		f.unclear = true
	default:
		endsWithProgram := inProgram && parsed.Command.MakesOnlyMacros
		f.changes = f.changes || parsed.Reach() == command.Changes && !endsWithProgram
		f.setsResults = f.setsResults || parsed.Command.Reach == command.Reports
	}
}
