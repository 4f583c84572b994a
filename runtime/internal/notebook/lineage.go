package notebook

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// fingerprint stands for some text, or for a sequence of fingerprints. The zero one stands for nothing at all.
type fingerprint [sha256.Size]byte

func fingerprintOf(text string) fingerprint { return sha256.Sum256([]byte(text)) }

func (f fingerprint) then(next fingerprint) fingerprint {
	return sha256.Sum256(slices.Concat(f[:], next[:]))
}

// lineage names a state by the statements that make it. The same statements give the same state, whichever cells hold
// them, so a state is a cell's to run from exactly when its lineage is that of the text above the cell.
type lineage struct {
	// made covers the blocks that changed the state, and results the one that saved r().
	made, results fingerprint
}

// deed is what a top-level block did, or is foreseen to do.
type deed struct {
	text fingerprint
	// readsResults is true when it reads the r() that it starts with.
	changes, readsResults, setsResults bool
}

// outcome stands for all that decides what a block does.
func (l lineage) outcome(text fingerprint, readsResults bool) fingerprint {
	if readsResults {
		return l.made.then(text).then(l.results)
	}
	return l.made.then(text)
}

func (l lineage) after(d deed) lineage {
	outcome := l.outcome(d.text, d.readsResults)
	if d.changes {
		l.made = outcome
	}
	if d.setsResults {
		l.results = outcome
	}
	return l
}

// sketch is what a cell's text tells without being run. Comments and blank lines are no part of it.
type sketch struct {
	text  fingerprint
	deeds []deed
	// unclear is true when some of the text is no command, as while it is being typed.
	unclear bool
}

func (s sketch) changes() bool {
	return slices.ContainsFunc(s.deeds, func(d deed) bool { return d.changes })
}

func (s sketch) setsResults() bool {
	return slices.ContainsFunc(s.deeds, func(d deed) bool { return d.setsResults })
}

func (s sketch) readsResults() bool {
	first := slices.IndexFunc(s.deeds, func(d deed) bool { return d.readsResults || d.setsResults })
	return first >= 0 && s.deeds[first].readsResults
}

// experience has what blocks were seen to do, by their outcome. It holds whichever cell has the block now, and tells
// what foresight cannot: which branch is taken, or what a script does.
type experience map[fingerprint]deed

func (e experience) correct(foreseen deed, from lineage) deed {
	for _, readsResults := range []bool{false, true} {
		if done, seen := e[from.outcome(foreseen.text, readsResults)]; seen {
			return done
		}
	}
	return foreseen
}

func (l lineage) through(s sketch, seen experience) lineage {
	for _, d := range s.deeds {
		l = l.after(seen.correct(d, l))
	}
	return l
}

var resultsPattern = regexp.MustCompile(`(?i)\br\s*\(`)

// ReadsResults reports whether a statement mentions r(), or its command reads that unasked.
func ReadsResults(statement string, parsed *command.Invocation) bool {
	return parsed.Command != nil && parsed.Command.ReadsResults || strings.Contains(statement, "(") && resultsPattern.MatchString(statement)
}

func fingerprintOfBlock(block syntax.Block) fingerprint {
	whole := fingerprintOf(fmt.Sprint(len(block.Body), " ", block.Head.OneLine()))
	for _, inner := range slices.Concat(block.Body, block.Else) {
		whole = whole.then(fingerprintOfBlock(inner))
	}
	return whole
}
