package markup

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/render/internal/display"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// In a paper's table a column's cells differ in what follows their first number: stars, a bracket, a second number.
// So they line up on that number's decimal point, and are centred together, as are the header and any words.
// An interval is centred too, which puts its estimate over its middle.

var (
	// wholePart reaches to where the first number has its point, or would have it.
	wholePart = regexp.MustCompile(`^[(\[]?[<>]?[-+]?(\d+(,\d{3})*|\.)`)
	// onlyFigures tells the numbers among a user's own cells from such as "12 months" and "2010-2015".
	onlyFigures = regexp.MustCompile(`^([(\[]?[<>]?[-+]?[\d,.]+(e[-+]?\d+)?%?[)\]]?\**( |$))+$`)
	minusSign   = regexp.MustCompile(`(^|[ (\[<>e])-`)
)

// isPaperCell reports whether a value is of a kind that only a paper's table has.
func isPaperCell(value result.Value) bool {
	_, wasText := value.(string)
	_, isText := display.InPrint(value).(string)
	return isText && !wasText
}

// findPoint marks the cell as one that lines up, if it starts with a number.
func (c *cell) findPoint(ours bool) {
	if whole := wholePart.FindString(c.text); whole != "" && (ours || onlyFigures.MatchString(c.text)) {
		isInterval := strings.HasPrefix(c.text, "[") && strings.Contains(c.text, ", ")
		c.number, c.pointed, c.point = true, !isInterval, len(strings.TrimSuffix(whole, "."))
	}
}

func (c cell) halves() (before, after string) { return c.text[:c.point], c.text[c.point:] }

// typeset gives a number true minus signs.
func (c cell) typeset() cell {
	if c.number && strings.Contains(c.text, "-") {
		signed := func(text string) string { return minusSign.ReplaceAllString(text, "$1−") }
		c.text, c.point = signed(c.text), len(signed(c.text[:c.point]))
	}
	return c
}

// reach is how far a column's numbers extend on each side of their points.
type reach struct{ before, after int }

func (g grid) reaches(widthOf func(string) int) []reach {
	reaches := make([]reach, len(g.columns))
	for _, row := range slices.Concat(g.body, g.totals) {
		for c, cell := range row {
			if cell.pointed {
				before, after := cell.halves()
				reaches[c] = reach{max(reaches[c].before, widthOf(before)), max(reaches[c].after, widthOf(after))}
			}
		}
	}
	return reaches
}

// padding gives the blanks that bring a cell out to the reach on each side.
func (r reach) padding(c cell, widthOf func(string) int, blank func(width int) string) (left, right string) {
	before, after := c.halves()
	return blank(r.before - widthOf(before)), blank(r.after - widthOf(after))
}

// figureWidth is that of a number in Times, in thousandths of the type's size. Other faces are close to it.
func figureWidth(number string) (width int) {
	for _, r := range number {
		switch r {
		case '.', ',', ' ':
			width += 250
		case '(', ')', '[', ']':
			width += 333
		case '-', '−', '+', '<', '>':
			width += 564
		case '%':
			width += 833
		default:
			width += 500
		}
	}
	return width
}

// figureSpaces fills a figureWidth with spaces that neither collapse nor break: a digit's, and one of half that.
func figureSpaces(width int) string {
	halves := (width + 125) / 250
	return strings.Repeat("\u2007", halves/2) + strings.Repeat("\u00a0", halves%2)
}
