package lang

import (
	"regexp"
	"strings"
)

// Query is the text of the sql command.
type Query struct {
	SQL Text
	// Into names the table that takes the result, when its Text is not empty.
	Into Text
}

var (
	intoClause = regexp.MustCompile("^(?i:into)\\s+(?:[\\pL_][\\pL\\pN\\pM_]*|`(?:[^`]|``)+`)\\s*;?(?:\\s*$|\\s+(?://|#|--|/\\*))")
	// sqlToken matches what can hide a semicolon or a bracket, then those, then any word.
	// What is never closed runs to the end, so that no text is searched twice.
	sqlToken = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?(?:\*/|$)|\b[eE]'(?:[^'\\]|\\.|'')*'?|'(?:[^']|'')*'?|"(?:[^"]|"")*"?|\$\$.*?(?:\$\$|$)|[();]|[\pL\pN\pM_]+`)
)

// SQL is the form of a query, on one line or in triple quotes, with its optional into.
var SQL = Form[Query]{Usage: "QUERY [into NAME]", Offer: OfferSQL, Parse: func(p *Parser) Query {
	var query Query
	rest := strings.TrimSpace(p.Remaining())
	p.sawEnd = true
	if strings.HasPrefix(rest, tripleQuote) {
		content, length, closed := tripleQuoted(rest)
		if !closed {
			p.Failf(Span{p.at, p.at + len(tripleQuote)}, `this query has no closing """`)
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
	query.SQL.Text = singleQuery(p, query.SQL)
	return query
}}

// beforeInto cuts a line at the into NAME that ends it, but for a comment. One within a string or a comment is no such end.
func beforeInto(line string) string {
	for _, match := range sqlToken.FindAllStringIndex(line, -1) {
		if strings.EqualFold(line[match[0]:match[1]], "into") && intoClause.MatchString(line[match[0]:]) {
			return line[:match[0]]
		}
	}
	return line
}

// singleQuery gives the query without a closing semicolon, once sure that it is one balanced
// statement, so that the engine can put it in brackets, where only reading is possible.
func singleQuery(p *Parser, sql Text) string {
	depth, end, words := 0, len(sql.Text), 0
	for _, match := range sqlToken.FindAllStringIndex(sql.Text, -1) {
		if p.err != nil {
			break
		}
		switch token := sql.Text[match[0]:match[1]]; {
		case strings.HasPrefix(token, "--") || strings.HasPrefix(token, "/*"):
		case token == ";":
			end = min(end, match[0])
		case end < len(sql.Text):
			p.Failf(sql.Span, "sql takes one query, but another follows the semicolon")
		case token == "(":
			if depth++; depth > MaxQueryNesting {
				p.Fail(Errorf(LimitExceeded, "a query's brackets may nest at most %d deep", MaxQueryNesting).At(sql.Span))
			}
		case token == ")":
			if depth--; depth < 0 {
				p.Failf(sql.Span, "the query closes a bracket that it never opened")
			}
		default:
			if words++; words == 1 && !readingKeywords[strings.ToLower(token)] {
				p.Fail(Errorf(SyntaxError, "sql takes a read-only query, which cannot start with %s", token).At(sql.Span).
					Hintf("start with select, from or with; add into NAME to keep the result"))
			}
		}
	}
	if words == 0 {
		p.Failf(sql.Span, "expected a query")
	}
	return sql.Text[:end]
}

var readingKeywords = map[string]bool{
	"select": true, "from": true, "with": true, "values": true, "table": true,
	"pivot": true, "unpivot": true, "describe": true, "summarize": true,
}

// Mentions gives the query's words, quoted names and strings, in lower case.
func (q Query) Mentions() map[string]bool {
	mentions := map[string]bool{}
	for _, token := range sqlToken.FindAllString(q.SQL.Text, -1) {
		if content, whole := wholeQuoted(token); whole {
			token = content
		}
		mentions[strings.ToLower(token)] = true
	}
	return mentions
}
