package display

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/bidi"
)

// A text that begins with one of these marks has that direction, whatever its letters.
const (
	LeftMark  = "\u200e"
	RightMark = "\u200f"
)

// Ordered puts these around what must be ordered by itself.
const (
	LeftIsolate  = "\u2066"
	RightIsolate = "\u2067"
	EndIsolate   = "\u2069"
)

const (
	// rightBlocks are the parts of Unicode that are kept for scripts written from the right.
	rightBlocks = `\x{0590}-\x{08FF}\x{FB1D}-\x{FDFF}\x{FE70}-\x{FEFC}\x{10800}-\x{10FFF}\x{1E800}-\x{1EFFF}`
	digits      = `[0-9۰-۹]+`
	figures     = `[-+−]?\.?` + digits + `(?:(?:[-–.,:/٫٬]|e[-+]?)` + digits + `)*%?`
	bracketed   = `\([^()]*\)|\[[^\[\]]*\]`
)

var (
	rightCharacter = regexp.MustCompile(`[` + rightBlocks + `]`)
	// Our titles and notes are English even when they begin with a label, and these words show it.
	english = regexp.MustCompile(` (?:against|and|are|at|by|for|from|has|in|is|of|on|over|to|was|were|with) |, (?:n|mean|median) `)
	// A label within a sentence ends before the next small letter, but takes along its unit or its year.
	rightLabel = regexp.MustCompile(`[` + rightBlocks + `](?:[^\p{Ll}()\[\]]*[` + rightBlocks + `]|\pM| ?(?:` + bracketed + `)|[- ]` + figures + `| %| [A-Z]{2,}\b)*`)
	quantity   = regexp.MustCompile(`[(\[][^()\[\]` + rightBlocks + `]+[)\]]|°[CF]|` + figures + `[A-Za-z°]*`)
)

func fromRight(r rune) bool { return r >= 0x590 && rightCharacter.MatchString(string(r)) }

// RightToLeft reports whether text as a whole is read from the right.
func RightToLeft(text string) bool {
	if strings.HasPrefix(text, LeftMark) || strings.HasPrefix(text, RightMark) {
		return strings.HasPrefix(text, RightMark)
	}
	for _, r := range text {
		if unicode.IsLetter(r) {
			return fromRight(r) && !english.MatchString(text)
		}
	}
	return false
}

// Phrase is a part of a line that has a direction of its own.
type Phrase struct {
	Text        string
	RightToLeft bool
}

// Phrases divides a line into parts that stand from left to right, and cannot reorder each other.
func Phrases(line string) []Phrase {
	right := RightToLeft(line)
	line = strings.TrimLeft(line, LeftMark+RightMark)
	if right || !strings.ContainsFunc(line, fromRight) {
		return []Phrase{{line, right}}
	}
	var phrases []Phrase
	done := 0
	for _, at := range rightLabel.FindAllStringIndex(line, -1) {
		phrases = append(phrases, Phrase{line[done:at[0]], false}, Phrase{line[at[0]:at[1]], true})
		done = at[1]
	}
	return append(phrases, Phrase{line[done:], false})
}

// Runs divides a phrase, in the order of reading, into parts whose characters all go one way.
func (p Phrase) Runs() []Phrase {
	if !p.RightToLeft {
		return []Phrase{p}
	}
	text := []rune(isolateNumbers(p.Text))
	found := new(bidi.Paragraph).Segment(text, bidi.RightToLeft)
	unmark := strings.NewReplacer(LeftIsolate, "", EndIsolate, "")
	runs := make([]Phrase, found.NumRuns())
	for i := range runs {
		run := found.Run(i)
		runs[i] = Phrase{unmark.Replace(string(text[run.Start:run.End])), !run.IsLeftToRight()}
	}
	return runs
}

// Ordered marks a line so that a browser orders it as Phrases and Runs do.
func Ordered(line string) string {
	var marked strings.Builder
	for _, p := range Phrases(line) {
		if p.RightToLeft {
			p.Text = RightIsolate + isolateNumbers(p.Text) + EndIsolate
		}
		marked.WriteString(p.Text)
	}
	return marked.String()
}

// isolateNumbers keeps each number, date, interval and unit in one piece. Among right-to-left
// letters, Unicode's own rules would show -3 as 3-, °C as C°, and 2024-03-10 as 10-03-2024.
func isolateNumbers(text string) string {
	var marked strings.Builder
	done, afterLeft := 0, false
	for _, at := range quantity.FindAllStringIndex(text, -1) {
		start, last := at[0], ' '
		for _, last = range text[done:start] {
			if fromRight(last) || unicode.In(last, unicode.Ps, unicode.Pe) {
				afterLeft = false
			} else if unicode.IsLetter(last) {
				afterLeft = true
			}
		}
		// Straight after a word it is a hyphen or a full stop, as in ב-2020.
		if unicode.In(last, unicode.L, unicode.M) && strings.ContainsRune("-.", rune(text[start])) {
			start++
		}
		marked.WriteString(text[done:start])
		// Those rules do well by a plain number, and by any that goes on from left-to-right words.
		if done = at[1]; afterLeft || text[start] != '.' && !strings.ContainsAny(text[start:done], "-+−–%°([") {
			marked.WriteString(text[start:done])
		} else {
			marked.WriteString(LeftIsolate + text[start:done] + EndIsolate)
		}
	}
	return marked.String() + text[done:]
}
