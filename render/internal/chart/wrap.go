package chart

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/segmenter"

	"github.com/tabdat/tabdat-jupyter/render/internal/display"
)

// wrap breaks text into lines no wider than width, in the order of reading. It breaks where
// Unicode allows, or else between clusters. A line that alone would be read in the other
// direction begins with a mark of the text's.
func (s *scene) wrap(text string, width float64, st style) []string {
	right, mark := display.RightToLeft(text), display.LeftMark
	if right {
		mark = display.RightMark
	}
	finished := func(line string) string {
		line = cmp.Or(strings.TrimRight(line, " "), line)
		if display.RightToLeft(line) != right {
			return mark + line
		}
		return line
	}
	// Letters change their width as they join, so a line is measured whole.
	fits := func(line string) bool { return s.measure(finished(line), st) <= width }
	if text = legible(text); text == "" {
		return nil
	}
	if fits(text) {
		return []string{finished(text)}
	}
	var lines []string
	line := ""
	add := func(part string) {
		if line != "" && part != " " && !fits(line+part) {
			lines, line = append(lines, finished(line)), ""
		}
		line += part
	}
	var breaks segmenter.Segmenter
	breaks.Init([]rune(text))
	for words := breaks.LineIterator(); words.Next(); {
		word := words.Line().Text
		if fits(string(word)) {
			add(string(word))
			continue
		}
		if line != "" {
			lines, line = append(lines, finished(line)), ""
		}
		for _, part := range unbreakable(word) {
			add(part)
		}
	}
	return append(lines, finished(line))
}

// unbreakable divides a word into clusters. Thai and Lao also have vowels that stand
// before or after their consonant as clusters of their own, and these stay with it.
func unbreakable(word []rune) []string {
	var breaks segmenter.Segmenter
	breaks.Init(word)
	var parts []string
	for clusters := breaks.GraphemeIterator(); clusters.Next(); {
		cluster := clusters.Grapheme().Text
		if last := len(parts) - 1; last >= 0 {
			before, _ := utf8.DecodeLastRuneInString(parts[last])
			if unicode.Is(unicode.Logical_Order_Exception, before) || strings.ContainsRune("ะาๅๆະາໆ", cluster[0]) {
				parts[last] += string(cluster)
				continue
			}
		}
		parts = append(parts, string(cluster))
	}
	return parts
}
