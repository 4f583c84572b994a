// Package lexical says where names, quotes and comments start and end. The scanner, the splitter
// of statements and the parser all ask here, so they cannot disagree.
package lexical

import (
	"unicode"
	"unicode/utf8"
)

// StartsName reports whether a character may be the first of a bare name.
func StartsName(r rune) bool { return r == '_' || unicode.IsLetter(r) }

// ContinuesName reports whether a character may follow the first of a bare name.
// Marks count, since many scripts cannot spell a word without them.
func ContinuesName(r rune) bool { return StartsName(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// FirstRune gives the character that text starts with.
func FirstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// IsDigit reports whether text has a digit at that place, which may be past its end.
func IsDigit(text string, at int) bool { return at < len(text) && '0' <= text[at] && text[at] <= '9' }
