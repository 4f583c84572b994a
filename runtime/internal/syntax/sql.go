package syntax

import (
	"iter"
	"regexp"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/lexical"
	"github.com/tabdat/tabdat-jupyter/lang"
)

// Query is the text of the sql command.
type Query struct {
	SQL Text
	// Into names the table that takes the result, when its Text is not empty.
	Into Text
}

var (
	intoClause = regexp.MustCompile("^(?i:into)\\s+(?:[\\pL_][\\pL\\pN\\pM_]*|`(?:[^`]|``)+`)\\s*;?(?:\\s*$|\\s+(?://|#|--|/\\*))")
	// sqlToken matches what can hide a bracket or a word, then those. Of a comment or a $tag$ string it matches
	// only the start. What is never closed runs to the end, so that no text is searched twice.
	sqlToken = regexp.MustCompile(`(?s)--[^\n]*|/\*|[eE]'(?:[^'\\]|\\.|'')*'?|'(?:[^']|'')*'?|"(?:[^"]|"")*"?|\$(?:[\pL_][\pL\pN_]*)?\$|[()]|[\pL\pN\pM_][\pL\pN\pM_$]*`)
)

// SQL is the form of a query, on one line or in triple quotes, with its optional into.
var SQL = Form[Query]{Usage: "QUERY [into NAME]", Offer: OfferSQL, Parse: func(p *Parser) Query {
	var query Query
	rest := strings.TrimSpace(p.Remaining())
	p.sawEnd = true
	if strings.HasPrefix(rest, lexical.TripleQuote) {
		content, length, closed := lexical.TripleQuoted(rest)
		if !closed {
			p.Failf(lang.Span{Start: p.at, End: p.at + len(lexical.TripleQuote)}, `this query has no closing """`)
		}
		query.SQL = Text{Text: content, Span: p.advance(length)}
		if p.Accept("into") {
			query.Into = p.NewName()
		}
	} else {
		rest = strings.TrimSpace(beforeInto(rest))
		query.SQL = Text{Text: rest, Span: p.advance(len(rest))}
		if p.Accept("into") {
			query.Into = p.NewName()
			p.Rest()
		}
	}
	checkOutline(p, query.SQL)
	return query
}}

// sqlTokens gives a query's words, quoted texts and brackets, each with its offset. It passes over comments.
func sqlTokens(sql string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for end := 0; ; {
			match := sqlToken.FindStringIndex(sql[end:])
			if match == nil {
				return
			}
			start := end + match[0]
			end += match[1]
			switch opening := sql[start:end]; {
			case opening == "/*":
				length := lexical.CommentLength(sql, start, opensSQLComment)
				if length < 0 {
					return
				}
				end = start + length
				continue
			case opening[0] == '-':
				continue
			case opening[0] == '$':
				content, _, _ := strings.Cut(sql[end:], opening)
				end = min(len(sql), end+len(content)+len(opening))
			}
			if !yield(start, sql[start:end]) {
				return
			}
		}
	}
}

func opensSQLComment(sql string, at int) bool { return strings.HasPrefix(sql[at:], "/*") }

// beforeInto cuts a line at the into NAME that ends it, but for a comment. One within a string or a comment is no such end.
func beforeInto(line string) string {
	for start, token := range sqlTokens(line) {
		if strings.EqualFold(token, "into") && intoClause.MatchString(line[start:]) {
			return line[:start]
		}
	}
	return line
}

// checkOutline finds the plain mistakes, before a cell runs. Whether the text is one query that only reads is for the engine to say.
func checkOutline(p *Parser, sql Text) {
	depth, words := 0, 0
	for _, token := range sqlTokens(sql.Text) {
		if p.err != nil {
			break
		}
		switch token {
		case "(":
			if depth++; depth > MaxQueryNesting {
				p.Fail(lang.Errorf(lang.LimitExceeded, "a query's brackets may nest at most %d deep", MaxQueryNesting).At(sql.Span))
			}
		case ")":
			if depth--; depth < 0 {
				p.Failf(sql.Span, "the query closes a bracket that it never opened")
			}
		default:
			if words++; words == 1 && !readingKeywords[strings.ToLower(token)] {
				p.Fail(lang.Errorf(lang.SyntaxError, "sql takes a read-only query, which cannot start with %s", token).At(sql.Span).
					Hintf("start with select, from or with; add into NAME to keep the result"))
			}
		}
	}
	if words == 0 {
		p.Failf(sql.Span, "expected a query")
	}
}

var readingKeywords = map[string]bool{
	"select": true, "from": true, "with": true, "values": true, "table": true,
	"pivot": true, "unpivot": true, "describe": true, "summarize": true,
}

// Words gives the query's words, and its quoted names and strings without their quotes.
func (q Query) Words() (words []string) {
	for _, token := range sqlTokens(q.SQL.Text) {
		if content, whole := lexical.WholeQuoted(token); whole {
			token = content
		}
		words = append(words, token)
	}
	return words
}
