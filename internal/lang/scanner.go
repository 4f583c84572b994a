package lang

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// TokenKind classifies a Token.
type TokenKind int

// The kinds of token.
const (
	// End is the end of the text, and all that a failed Parser sees.
	End TokenKind = iota
	// Word is a bare name. It may be a keyword, and may hold dots, as in a.city.
	Word
	// Backticked is a name with a backticked part. It is never a keyword.
	Backticked
	Number
	String
	Symbol
)

// Token is one unit of a statement. Text is the content of a string or a name, without its quotes.
type Token struct {
	Kind TokenKind
	Text string
	Span Span
}

// Is reports whether the token is that symbol, or that keyword in any case.
func (t Token) Is(text string) bool {
	return t.Kind == Symbol && t.Text == text || t.Kind == Word && strings.EqualFold(t.Text, text)
}

// IsName reports whether the token can name a variable.
func (t Token) IsName() bool { return t.Kind == Word || t.Kind == Backticked }

func startsName(r rune) bool { return r == '_' || unicode.IsLetter(r) }

// ContinuesName reports whether a character may follow the first of a bare name.
// Marks count, since many scripts cannot spell a word without them.
func ContinuesName(r rune) bool { return startsName(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// IsBareName reports whether a name is a plain identifier.
func IsBareName(name string) bool {
	return startsName(firstRune(name)) && strings.TrimLeftFunc(name, ContinuesName) == ""
}

// QuoteName writes a name as it must be typed.
func QuoteName(name string) string {
	plain := !strings.EqualFold(name, "null") && !strings.EqualFold(name, "if") && name != "_all"
	for part := range strings.SplitSeq(name, ".") {
		plain = plain && IsBareName(part)
	}
	if plain {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

// scan reads the token that starts at text[start], which is not a space.
func scan(text string, start int) (Token, *Error) {
	rest := text[start:]
	first, size := utf8.DecodeRuneInString(rest)
	switch {
	case first == '`' || startsName(first):
		return scanName(text, start)
	case isDigit(rest, 0) || first == '.' && isDigit(rest, 1):
		return scanNumber(text, start)
	case first == '"' || first == '\'':
		content, length, closed := unquote(rest)
		if !closed {
			return Token{}, unclosed(text, start, "this string has no closing "+string(first))
		}
		return Token{String, content, Span{start, start + length}}, nil
	case strings.ContainsRune("“”„‘’", first):
		return Token{}, Errorf(SyntaxError, "%c is not a quote here", first).At(Span{start, start + size}).Hintf(`write straight quotes, as in "text"`)
	case !unicode.IsGraphic(first):
		return Token{}, Errorf(SyntaxError, "there is an invisible character here, %U", first).At(Span{start, start + size}).Hintf("type this part again")
	}
	for _, pair := range []string{"==", "!=", "~=", "<=", ">=", "&&", "||", "**", "##"} {
		if strings.HasPrefix(rest, pair) {
			size = 2
		}
	}
	return Token{Symbol, rest[:size], Span{start, start + size}}, nil
}

func isQuote(r rune) bool { return r == '"' || r == '\'' || r == '`' }

// opensQuote tells a quote from an apostrophe within a word.
func opensQuote(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	return isQuote(rune(text[at])) && (text[at] != '\'' || !ContinuesName(before))
}

// unitLength measures the quoted text at that place, or else one character. Quotes that open
// nothing go a whole run at a time, or each would search the rest of the line for its end.
func unitLength(text string, at int) int {
	rest := text[at:]
	first, size := utf8.DecodeRuneInString(rest)
	if !isQuote(first) {
		return size
	}
	if opensQuote(text, at) {
		if _, length, closed := unquote(rest); closed {
			return length
		}
	}
	return len(rest) - len(strings.TrimLeft(rest, rest[:1]))
}

// unquote reads the quoted text that text starts with. A doubled quote stands for itself,
// and a backslash is an ordinary character, so Windows paths and patterns read as typed.
func unquote(text string) (content string, length int, closed bool) {
	quote := text[:1]
	for at := 1; at < len(text) && text[at] != '\n'; at++ {
		if text[at] != text[0] {
			continue
		}
		if at+1 == len(text) || text[at+1] != text[0] {
			return strings.ReplaceAll(text[1:at], quote+quote, quote), at + 1, true
		}
		at++
	}
	return "", 0, false
}

// scanName joins bare and backticked parts that touch, so that a loop can add a suffix to any name.
func scanName(text string, start int) (Token, *Error) {
	var name strings.Builder
	kind, at := Word, start
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		next := firstRune(text[at+size:])
		if r == '`' {
			content, length, closed := unquote(text[at:])
			if !closed {
				return Token{}, unclosed(text, at, "this name has no closing backtick")
			}
			if content == "" {
				return Token{}, Errorf(SyntaxError, "a name in backticks cannot be empty").At(Span{at, at + length})
			}
			name.WriteString(content)
			kind, at = Backticked, at+length
			continue
		}
		if joinsParts := r == '.' && (startsName(next) || next == '`'); !joinsParts && !ContinuesName(r) {
			break
		}
		name.WriteRune(r)
		at += size
	}
	return Token{kind, name.String(), Span{start, at}}, nil
}

var stataMacro = regexp.MustCompile("`([\\pL_][\\pL\\pN_]*)'")

func unclosed(text string, at int, message string) *Error {
	err := Errorf(SyntaxError, "%s", message).At(Span{at, len(text)})
	if macro := stataMacro.FindStringSubmatch(text); macro != nil {
		return err.Hintf("a macro is written $%[1]s, or ${%[1]s} before more letters", macro[1])
	}
	return err
}

func isDigit(text string, at int) bool { return at < len(text) && '0' <= text[at] && text[at] <= '9' }

func scanNumber(text string, start int) (Token, *Error) {
	at := start
	skipDigits := func() {
		for isDigit(text, at) {
			at++
		}
	}
	skipDigits()
	if strings.HasPrefix(text[at:], ".") {
		at++
		skipDigits()
	}
	if at < len(text) && (text[at] == 'e' || text[at] == 'E') {
		exponent := at + 1
		if exponent < len(text) && (text[exponent] == '+' || text[exponent] == '-') {
			exponent++
		}
		if isDigit(text, exponent) {
			at = exponent
			skipDigits()
		}
	}
	if tail := strings.TrimLeftFunc(text[at:], ContinuesName); len(tail) < len(text[at:]) {
		span := Span{start, len(text) - len(tail)}
		return Token{}, Errorf(SyntaxError, "%s is neither a number nor a name", text[span.Start:span.End]).At(span).
			Hintf("put a name that starts with a digit in backticks")
	}
	return Token{Number, text[start:at], Span{start, at}}, nil
}
