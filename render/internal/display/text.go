// Package display turns values into the characters that a reader sees, for tables and
// charts alike. Its text is on one line and holds no control character; it is not yet
// escaped for any markup.
package display

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// Ellipsis marks the place where text was cut.
const Ellipsis = "…"

// ruler ignores the locale, so that output is the same on every machine.
func ruler() *runewidth.Condition { return &runewidth.Condition{StrictEmojiNeutral: true} }

// Width counts the terminal cells that text takes.
func Width(text string) int { return ruler().StringWidth(text) }

// Cut shortens text to at most width terminal cells, and marks the cut.
func Cut(text string, width int) string { return ruler().Truncate(text, width, Ellipsis) }

// Line spells out, as in "\n", each character that would break the line, command a
// terminal or reverse the text around it.
func Line(text string) string {
	text = strings.ToValidUTF8(text, string(unicode.ReplacementChar))
	if !strings.ContainsFunc(text, disruptive) {
		return text
	}
	var line strings.Builder
	for _, r := range text {
		if disruptive(r) {
			line.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			line.WriteRune(r)
		}
	}
	return line.String()
}

// Lines splits a passage into lines, each made harmless as by Line, with tabs as spaces.
func Lines(text string) []string {
	lines := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	for i, line := range lines {
		lines[i] = Line(strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "    "))
	}
	return lines
}

func disruptive(r rune) bool {
	if r < unicode.MaxLatin1 {
		return unicode.IsControl(r)
	}
	return unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point)
}
