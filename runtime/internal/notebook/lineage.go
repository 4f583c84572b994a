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

func (l lineage) after(d deed) lineage {
	outcome := l.made.then(d.text)
	if d.readsResults {
		outcome = outcome.then(l.results)
	}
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

func (l lineage) through(s sketch) lineage {
	for _, d := range s.deeds {
		l = l.after(d)
	}
	return l
}

func sketchOf(catalog *command.Catalog, text string) (s sketch) {
	blocks, malformed := syntax.ParseScript(text)
	if malformed != nil {
		return sketch{text: fingerprintOf(text), unclear: true}
	}
	for _, block := range blocks {
		d := deed{text: fingerprintOfBlock(block)}
		s.foresee(catalog, block, &d)
		s.text, s.deeds = s.text.then(d.text), append(s.deeds, d)
	}
	return s
}

func (s *sketch) foresee(catalog *command.Catalog, block syntax.Block, d *deed) {
	if block.Kind != syntax.Quietly {
		d.readsResults = d.readsResults || !d.setsResults && ReadsResults(block.Head.Text)
		// A macro most often stands for a name.
		_, parsed, _ := catalog.Parse(block.Head, func(name string) (string, bool) { return name, true })
		switch {
		case parsed.Command == nil:
			s.unclear = true
		case parsed.Reach() == command.Changes:
			d.changes = true
		case parsed.Reach() == command.Reports:
			d.setsResults = true
		}
	}
	for _, inner := range slices.Concat(block.Body, block.Else) {
		s.foresee(catalog, inner, d)
	}
}

var resultsPattern = regexp.MustCompile(`(?i)\br\s*\(`)

// ReadsResults reports whether a statement mentions r().
func ReadsResults(statement string) bool {
	return strings.Contains(statement, "(") && resultsPattern.MatchString(statement)
}

func fingerprintOfBlock(block syntax.Block) fingerprint {
	whole := fingerprintOf(fmt.Sprint(len(block.Body), " ", block.Head.OneLine()))
	for _, inner := range slices.Concat(block.Body, block.Else) {
		whole = whole.then(fingerprintOfBlock(inner))
	}
	return whole
}
