package lang

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tabdat/tabdat-jupyter/internal/lexical"
)

// TokenKind classifies a Token.
type TokenKind int

// The kinds of token.
const (
	// End is the end of the text.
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

// IsBareName reports whether a name is a plain identifier.
func IsBareName(name string) bool {
	return lexical.StartsName(lexical.FirstRune(name)) && strings.TrimLeftFunc(name, lexical.ContinuesName) == ""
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

// Scan reads the first token from that place in a statement's text on. The next starts at its Span's End.
func Scan(text string, from int) (Token, *Error) {
	rest := strings.TrimLeftFunc(text[from:], unicode.IsSpace)
	start := len(text) - len(rest)
	first, size := utf8.DecodeRuneInString(rest)
	switch {
	case rest == "":
		return Token{End, "", Span{start, start}}, nil
	case first == '`' || lexical.StartsName(first):
		return scanName(text, start)
	case lexical.IsDigit(rest, 0) || first == '.' && lexical.IsDigit(rest, 1):
		return scanNumber(text, start)
	case first == '"' || first == '\'':
		content, length, closed := lexical.Unquote(rest)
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

// scanName joins bare and backticked parts that touch, so that a loop can add a suffix to any name.
func scanName(text string, start int) (Token, *Error) {
	var name strings.Builder
	kind, at := Word, start
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		next := lexical.FirstRune(text[at+size:])
		if r == '`' {
			content, length, closed := lexical.Unquote(text[at:])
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
		if joinsParts := r == '.' && (lexical.StartsName(next) || next == '`'); !joinsParts && !lexical.ContinuesName(r) {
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

func scanNumber(text string, start int) (Token, *Error) {
	at := start
	skipDigits := func() {
		for lexical.IsDigit(text, at) {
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
		if lexical.IsDigit(text, exponent) {
			at = exponent
			skipDigits()
		}
	}
	if tail := strings.TrimLeftFunc(text[at:], lexical.ContinuesName); len(tail) < len(text[at:]) {
		span := Span{start, len(text) - len(tail)}
		return Token{}, Errorf(SyntaxError, "%s is neither a number nor a name", text[span.Start:span.End]).At(span).
			Hintf("put a name that starts with a digit in backticks")
	}
	return Token{Number, text[start:at], Span{start, at}}, nil
}
