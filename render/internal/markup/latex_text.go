package markup

import (
	"strings"
	"unicode"

	"github.com/tabdat/tabdat-jupyter/render/internal/display"
)

// script is a group of characters that need a font other than LaTeX's own.
type script string

const (
	latin      script = ""
	alphabetic script = `\tabdatAlphabetic`
	cjk        script = `\tabdatCJK`
)

func scriptOf(r rune) script {
	switch {
	case r <= 'ſ' || strings.ContainsRune("–—‘’“”…€−†‡", r):
		return latin
	case display.Width(string(r)) == 2 && !unicode.Is(unicode.So, r):
		return cjk
	}
	return alphabetic
}

// fontChoices defines each script that body uses as the first of its fonts that is
// installed. Without one, XeLaTeX leaves those characters out and only warns in its log.
func fontChoices(body string) string {
	var lines strings.Builder
	define := func(s script, fonts ...string) {
		if !strings.Contains(body, string(s)) {
			return
		}
		lines.WriteString(`\def` + string(s) + `{}\ifdefined\IfFontExistsTF`)
		for _, font := range fonts {
			lines.WriteString(`\IfFontExistsTF{` + font + `}{\def` + string(s) + `{\fontspec{` + font + `}[Scale=MatchLowercase]}}{`)
		}
		lines.WriteString(strings.Repeat("}", len(fonts)) + "\\fi\n")
	}
	define(alphabetic, "DejaVu Serif", "Times New Roman", "Liberation Serif")
	define(cjk, "Noto Serif CJK SC", "Noto Sans CJK SC", "Songti SC", "SimSun")
	return lines.String()
}

// longestUnbroken is how many characters may pass before a line is allowed to break.
const longestUnbroken = 20

func escapeLaTeX(text string) string {
	var out strings.Builder
	current, previous, unbroken := latin, ' ', 0
	for _, r := range text {
		if next := scriptOf(r); next != current {
			if current != latin {
				out.WriteString("}")
			}
			if next != latin {
				out.WriteString("{" + string(next) + " ")
			}
			current = next
		}
		if unbroken++; r == ' ' {
			unbroken = 0
		} else if unbroken > longestUnbroken || current == cjk {
			out.WriteString(`\allowbreak{}`)
		}
		out.WriteString(latexRune(r, previous))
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
