package duckdb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
)

// actingFunctions change the database or write files, or run SQL that would not be checked.
// A test makes sure that each of DuckDB's table functions has been judged.
var actingFunctions = []string{
	"checkpoint", "force_checkpoint", "dbgen", "dsdgen",
	"enable_logging", "disable_logging", "truncate_duckdb_logs", "write_log", "enable_profiling", "disable_profiling",
	"create_external_resource", "destroy_external_resource",
	"register_external_resource", "register_external_resource_type", "deregister_external_resource",
	"json_execute_serialized_sql", "json_serialize_plan", "query", "arrow_scan", "arrow_scan_dumb",
}

type token struct {
	start      int64
	kind, text string
}

// singleQuery gives a user's text without its closing semicolons, once DuckDB's own parser has found
// it to be one whole statement that calls no acting function. Such a text cannot get out of the
// brackets that are put around it, and within brackets DuckDB takes nothing but a query that reads.
func (c *connection) singleQuery(sql string) (string, error) {
	if strings.Contains(sql, "\x00") {
		return "", lang.Errorf(lang.SyntaxError, "a query cannot hold a zero byte").Hintf("write chr(0)")
	}
	tokens, err := c.tokens(sql)
	if err != nil {
		return "", err
	}
	isEnd := func(t token) bool { return t.kind == "TERMINATOR" }
	if end := slices.IndexFunc(tokens, isEnd); end >= 0 {
		if slices.ContainsFunc(tokens[end:], func(t token) bool { return !isEnd(t) }) {
			return "", lang.Errorf(lang.SyntaxError, "sql takes one query, but another follows the semicolon").Hintf("give each query a sql of its own")
		}
		sql, tokens = sql[:tokens[end].start], tokens[:end]
	}
	// This only parses. It cannot write out a PIVOT, which is why the tokens are searched and not its tree.
	parsed, err := c.query(fmt.Sprintf("SELECT tree ->> 'error_message' FROM (SELECT json_serialize_sql(%s) AS tree) "+
		"WHERE (tree ->> 'error_type') <> 'not implemented'", Quote(sql)))
	if err != nil {
		return "", err
	} else if len(parsed) > 0 {
		return "", failure(fmt.Sprint(parsed[0][0]))
	}
	return sql, c.refuseActing(tokens)
}

// tokens leaves out the comments.
func (c *connection) tokens(sql string) ([]token, error) {
	rows, err := c.query("SELECT start, token_type, word FROM sql_tokenize(" + Quote(sql) + ") WHERE token_type <> 'COMMENT'")
	tokens := make([]token, len(rows))
	for i, row := range rows {
		tokens[i].start, _ = row[0].(int64)
		tokens[i].kind, _ = row[1].(string)
		tokens[i].text, _ = row[2].(string)
	}
	return tokens, err
}

func (c *connection) refuseActing(tokens []token) error {
	for i, called := range tokens {
		name, rest := strings.ToLower(strings.Trim(called.text, `"'`)), tokens[i+1:]
		switch {
		case len(rest) == 0 || rest[0].text != "(" || !slices.Contains(actingFunctions, name):
		case name == "query" && len(rest) > 2 && rest[1].text[0] == '\'' && rest[2].text == ")":
			quoted := rest[1].text
			if _, err := c.singleQuery(strings.ReplaceAll(quoted[1:len(quoted)-1], "''", "'")); err != nil {
				return err
			}
		default:
			return lang.Errorf(lang.ExecutionError, "sql takes a read-only query, and %s() can do more than read", name)
		}
	}
	return nil
}
