package markup

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/tabdat/tabdat-jupyter/render/internal/display"
)

// longestUnbroken is how many characters may pass before a line is allowed to break.
const longestUnbroken = 20

// XeTeX turns the letters of a word by itself, but the words only when told. These need no package, which a fragment could not load.
const (
	fromRight, fromLeft = `\tabdatFromRight`, `\tabdatFromLeft`

	directions = `\ifdefined\TeXXeTstate\TeXXeTstate=1 ` +
		`\def` + fromRight + `#1{\leavevmode\beginR#1\endR}\def` + fromLeft + `#1{\beginL#1\endL}\else` +
		`\def` + fromRight + `#1{\leavevmode{\textdir TRT\relax#1}}\def` + fromLeft + `#1{{\textdir TLT\relax#1}}\fi` + "\n"
)

var mirrored = strings.NewReplacer("(", ")", ")", "(", "[", "]", "]", "[", "{", "}", "}", "{", "<", ">", ">", "<", "«", "»", "»", "«", "≤", "≥", "≥", "≤")

func escapeLaTeX(text string) string {
	var out strings.Builder
	// LaTeX's own font has accented letters, but few accents by themselves.
	for _, phrase := range display.Phrases(norm.NFC.String(text)) {
		if !phrase.RightToLeft {
			out.WriteString(runLaTeX(phrase))
			continue
		}
		out.WriteString(fromRight + "{")
		for _, run := range phrase.Runs() {
			if run.RightToLeft {
				out.WriteString(runLaTeX(run))
			} else {
				out.WriteString(fromLeft + "{" + runLaTeX(run) + "}")
			}
		}
		out.WriteString("}")
	}
	return out.String()
}

func runLaTeX(run display.Phrase) string {
	var out strings.Builder
	current, previous, unbroken := latin, ' ', 0
	for _, r := range run.Text {
		// A mark or a joiner belongs to the letter before it, and so to its font.
		attached := unicode.In(r, unicode.M, unicode.Join_Control)
		if next := scriptOf(r); next != current && (!attached || current == latin) {
			if current != latin {
				out.WriteString("}")
			}
			if next != latin {
				out.WriteString("{" + string(next) + " ")
			}
			current = next
		}
		// A break, even one that is not taken, would part letters that join.
		joined := attached || current == arabic || current == hebrew || current == devanagari
		if unbroken++; r == ' ' {
			unbroken = 0
		} else if !joined && (unbroken > longestUnbroken || current == cjk) {
			out.WriteString(`\allowbreak{}`)
		}
		if run.RightToLeft && r != ' ' && !unicode.IsLetter(r) && !joined {
			// In a box of its own, punctuation is no word whose order XeTeX would keep.
			out.WriteString(`\mbox{` + latexRune([]rune(mirrored.Replace(string(r)))[0], 0) + "}")
		} else {
			out.WriteString(latexRune(r, previous))
		}
		previous = r
	}
	if current != latin {
		out.WriteString("}")
	}
	return out.String()
}

func latexRune(r, previous rune) string {
	switch r {
	case '&', '%', '$', '#', '_', '{', '}':
		return `\` + string(r)
	case '[', ']', '*': // After \\ these would be read as its arguments.
		return "{" + string(r) + "}"
	case '-', ',': // Two in a row would join into another character.
		if previous == r {
			return `\kern0pt` + string(r)
		}
	case ' ':
		if previous == r {
			return `\ `
		}
	case '−':
		return "$-$"
	case '"':
		return `{\ttfamily\char34}`
	}
	if name, special := map[rune]string{
		'\\': "backslash", '~': "asciitilde", '^': "asciicircum", '<': "less", '>': "greater",
		'|': "bar", '`': "asciigrave", '\'': "quotesingle",
	}[r]; special {
		return `\text` + name + "{}"
	}
	return string(r)
}

// points estimates the width of text in a 10-point serif font, erring on the wide side.
func points(text string) int {
	width := 0
	for _, r := range text {
		switch {
		case strings.ContainsRune(" .,:;ijlt", r):
			width += 3
		case strings.ContainsRune("()[]fr", r):
			width += 4
		case strings.ContainsRune("MW@%—…", r) || r > unicode.MaxLatin1 && display.Width(string(r)) == 2:
			width += 10
		case unicode.IsUpper(r) || strings.ContainsRune("mw_<>&#+=-−×", r):
			width += 8
		case unicode.IsDigit(r) || strings.ContainsRune("*acegosz", r):
			width += 5
		default:
			width += 6
		}
	}
	return width
}
