package markup

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"golang.org/x/text/unicode/bidi"
)

// wordParagraph is a line of text in a style. Its lengths are in twentieths of a point, and its sides are those of the page.
type wordParagraph struct {
	style, text string
	align       alignment
	keepNext    bool
	left, right int
	// decimalTab needs no tab in the text: within a table, Word goes to it unasked.
	decimalTab int
}

func (p wordParagraph) String() string {
	var out strings.Builder
	runs, backwards := runsOf(p.text)
	fmt.Fprintf(&out, `<w:p><w:pPr><w:pStyle w:val="%s"/>`, p.style)
	if p.keepNext {
		out.WriteString(`<w:keepNext/>`)
	}
	if p.decimalTab > 0 {
		fmt.Fprintf(&out, `<w:tabs><w:tab w:val="decimal" w:pos="%d"/></w:tabs>`, p.decimalTab)
	}
	// An indented level stays a paragraph from left to right, so that its indent is on the same side as the others'.
	if backwards && p.style != "TableLevel" {
		// Word's left is then the side where the text starts.
		out.WriteString(`<w:bidi/>`)
		p.left, p.right = p.right, p.left
		p.align = map[alignment]alignment{"": flushRight, flushLeft: flushRight, centred: centred}[p.align]
	}
	if p.left > 0 || p.right > 0 {
		fmt.Fprintf(&out, `<w:ind w:left="%d" w:right="%d"/>`, p.left, p.right)
	}
	if p.align == flushRight || p.align == centred {
		fmt.Fprintf(&out, `<w:jc w:val="%s"/>`, p.align)
	}
	out.WriteString(`</w:pPr>`)
	for _, run := range runs {
		properties := ""
		if run.backwards {
			properties = `<w:rPr><w:rtl/></w:rPr>`
		}
		fmt.Fprintf(&out, `<w:r>%s<w:t xml:space="preserve">%s</w:t></w:r>`, properties, html.EscapeString(run.text))
	}
	return out.String() + `</w:p>`
}

// run is text of one direction. Word takes that of spaces and punctuation from the run, and not from the letters around them.
type run struct {
	text      string
	backwards bool
}

// runsOf also reports whether the first letter, and so the whole, reads from right to left.
// What stands between letters of unlike directions goes with the whole.
func runsOf(text string) (runs []run, backwards bool) {
	add := func(text string, backwards bool) {
		if last := len(runs) - 1; last >= 0 && runs[last].backwards == backwards {
			runs[last].text += text
		} else if text != "" {
			runs = append(runs, run{text, backwards})
		}
	}
	isBackwards := func(r rune) bool { return hasClass(r, bidi.R, bidi.AL) }
	if !strings.ContainsFunc(text, isBackwards) {
		add(text, false)
		return runs, false
	}
	isLetter := func(r rune) bool { return hasClass(r, bidi.L, bidi.R, bidi.AL) }
	backwards = strings.IndexFunc(text, isLetter) == strings.IndexFunc(text, isBackwards)
	isOther := func(r rune) bool { return isLetter(r) && isBackwards(r) != backwards }
	for text != "" {
		// An insert reaches from a letter of the other direction to the last such before one of the whole's.
		start := indexOrEnd(text, isOther)
		add(text[:start], backwards)
		text = text[start:]
		insert := strings.TrimRightFunc(text[:indexOrEnd(text, func(r rune) bool { return isLetter(r) && !isOther(r) })],
			func(r rune) bool { return !isOther(r) && !hasClass(r, bidi.NSM, bidi.EN, bidi.AN) })
		add(insert, !backwards)
		text = text[len(insert):]
	}
	return runs, backwards
}

func hasClass(r rune, classes ...bidi.Class) bool {
	properties, _ := bidi.LookupRune(r)
	return slices.Contains(classes, properties.Class())
}

func indexOrEnd(text string, is func(rune) bool) int {
	if i := strings.IndexFunc(text, is); i >= 0 {
		return i
	}
	return len(text)
}
