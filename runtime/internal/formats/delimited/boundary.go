package delimited

import "strings"

// tailSize holds the last few records of most blocks.
const tailSize = 16 << 10

// wholeRecords gives the length of the records in text that are certainly complete.
func (d *dialect) wholeRecords(text string) int {
	if d.fields != nil {
		return strings.LastIndexAny(strings.TrimSuffix(text, "\r"), "\r\n") + 1
	}
	if from := d.outsideQuotes(text, max(0, len(text)-tailSize)); from > 0 {
		if n := d.followQuotes(text[from:]); n > 0 {
			return from + n
		}
	}
	return d.followQuotes(text)
}

// outsideQuotes finds the end of a cell such as x", after from, or gives 0. Such a quote either closes a
// quoted cell or is plain text, so what follows is outside quotes whatever came before.
func (d *dialect) outsideQuotes(text string, from int) int {
	for at := from + 1; at < len(text); at++ {
		n := strings.IndexByte(text[at:len(text)-1], '"')
		if n < 0 || d.ends['"'] {
			break
		}
		if at += n; text[at-1] != '"' && d.ends[text[at+1]] && !d.startsCell(text, at) {
			return at + 1
		}
	}
	return 0
}

// startsCell reports whether only padding lies between a place and the end of a cell before it.
func (d *dialect) startsCell(text string, at int) bool {
	for at > 0 && d.pads[text[at-1]] {
		at--
	}
	return at == 0 || d.ends[text[at-1]]
}

// followQuotes is wholeRecords for a text that starts outside quotes, and looks at every quote.
func (d *dialect) followQuotes(text string) int {
	// A final CR may be half of a CRLF.
	text = strings.TrimSuffix(text, "\r")
	var quotes [][2]int
	limit := len(text)
	for at := 0; ; {
		n := strings.IndexByte(text[at:], '"')
		if n < 0 {
			break
		}
		open := at + n
		before := open - 1
		for before >= 0 && d.pads[text[before]] {
			before--
		}
		if at = open + 1; before >= 0 && !d.ends[text[before]] {
			continue
		}
		end, _ := closingQuote(text, open)
		if end < 0 {
			limit = open
			break
		}
		// Only the quotes near the end can hold the last line end, so the others are forgotten.
		if before >= 0 && (text[before] == '\n' || text[before] == '\r') || strings.IndexByte(text[at-1-n:open], '\n') >= 0 {
			quotes = quotes[:0]
		}
		quotes, at = append(quotes, [2]int{open, end}), end+1
	}
	for i := len(quotes) - 1; i >= 0; i-- {
		if n := strings.LastIndexAny(text[quotes[i][1]:limit], "\r\n"); n >= 0 {
			return quotes[i][1] + n + 1
		}
		limit = quotes[i][0]
	}
	return strings.LastIndexAny(text[:limit], "\r\n") + 1
}
