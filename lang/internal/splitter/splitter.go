// Package splitter cuts a script at the line breaks that end its statements, and blanks its comments.
package splitter

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tabdat/tabdat-jupyter/internal/lexical"
)

var (
	loneHash = regexp.MustCompile(`^#(?:$|\s)`)
	// interaction matches the # of i.a # i.b, which as a comment would take a term from a model unseen.
	interaction = regexp.MustCompile(`^#[ \t]+(?:c|i|ib[0-9]+)\.[\pL_]`)
	// wordsFollow matches a /* that cannot end a path.
	wordsFollow = regexp.MustCompile(`^/\*[ \t]+[^\s,/#]`)
)

// Splitter reads one statement after another.
type Splitter struct {
	text string
	at   int
	kept []byte
}

// Unfinished is a comment, a query or a continued line that the text never ends. Start and End enclose its opening mark.
type Unfinished struct {
	Message    string
	Start, End int
}

// New reads text that has any kind of line ending, and perhaps a byte-order mark.
func New(text string) *Splitter {
	return &Splitter{text: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\ufeff"))}
}

// More reports whether any text is left.
func (s *Splitter) More() bool { return s.at < len(s.text) }

// Next gives a statement, which may be blank.
func (s *Splitter) Next() (string, *Unfinished) {
	s.kept = s.kept[:0]
	unfinished := s.readStatement()
	s.at++
	return string(s.kept), unfinished
}

func (s *Splitter) keep(bytes int) {
	s.kept = append(s.kept, s.text[s.at:s.at+bytes]...)
	s.at += bytes
}

func (s *Splitter) blank(bytes int) {
	s.kept = append(s.kept, lexical.Blanked(s.text[s.at:s.at+bytes])...)
	s.at += bytes
}

func (s *Splitter) restOfLine() string {
	line, _, _ := strings.Cut(s.text[s.at:], "\n")
	return line
}

func (s *Splitter) unfinished(opening int, message string) *Unfinished {
	start := len(s.kept)
	s.keep(len(s.text) - s.at)
	return &Unfinished{message, start, start + opening}
}

// readStatement reads up to the line break that ends a statement.
func (s *Splitter) readStatement() *Unfinished {
	started := false
	for s.at < len(s.text) && s.text[s.at] != '\n' {
		rest := s.text[s.at:]
		first, size := utf8.DecodeRuneInString(rest)
		last, _ := utf8.DecodeLastRune(s.kept)
		afterSpace := !started || unicode.IsSpace(last)
		switch {
		case unicode.IsSpace(first):
			s.keep(size)
		case afterSpace && strings.HasPrefix(rest, "///") && started:
			if len(s.restOfLine()) == len(rest) {
				return s.unfinished(3, "/// continues the command, but no line follows")
			}
			s.blank(len(s.restOfLine()) + 1)
		case afterSpace && strings.HasPrefix(rest, "//"), !started && (first == '#' || first == '*'),
			afterSpace && first == '#' && loneHash.MatchString(rest) && !interaction.MatchString(rest):
			s.blank(len(s.restOfLine()))
		case strings.HasPrefix(rest, "/*") && (afterSpace || lexical.OpensComment(s.text, s.at) || wordsFollow.MatchString(rest)):
			length := lexical.CommentLength(s.text, s.at, lexical.OpensComment)
			if length < 0 {
				return s.unfinished(2, "this comment has no closing */")
			}
			s.blank(length)
		case !started && lexical.QueryStart(s.restOfLine()) > 0:
			if err := s.readSQL(); err != nil {
				return err
			}
			started = true
		default:
			s.keep(lexical.UnitLength(s.text, s.at))
			started = true
		}
	}
	return nil
}

// readSQL keeps a query whole, since //, /* and # mean other things in it.
func (s *Splitter) readSQL() *Unfinished {
	s.keep(lexical.QueryStart(s.restOfLine()))
	if !strings.HasPrefix(s.text[s.at:], lexical.TripleQuote) {
		s.keep(len(s.restOfLine()))
		return nil
	}
	_, length, closed := lexical.TripleQuoted(s.text[s.at:])
	if !closed {
		return s.unfinished(len(lexical.TripleQuote), `this query has no closing """`)
	}
	s.keep(length)
	return nil
}
