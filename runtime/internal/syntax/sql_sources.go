package syntax

import (
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/lexical"
)

var afterSources = []string{"select", "on", "using", "where", "group", "having", "qualify", "window", "order", "limit", "values"}

// RenamingSources gives the query with other texts for those that are quoted after from or join, as the names of files are.
func (q Query) RenamingSources(rename func(string) (renamed string, isFile bool)) string {
	var renamed strings.Builder
	// amongSources has an entry for each bracket that is open.
	copied, amongSources := 0, []bool{false}
	for start, token := range sqlTokens(q.SQL.Text) {
		depth := len(amongSources) - 1
		switch word := strings.ToLower(token); {
		case word == "(":
			amongSources = append(amongSources, amongSources[depth])
		case word == ")":
			amongSources = amongSources[:max(1, depth)]
		case slices.Contains([]string{"from", "join", "pivot", "unpivot", "describe", "summarize"}, word):
			amongSources[depth] = true
		case slices.Contains(afterSources, word):
			amongSources[depth] = false
		}
		if name, quoted := lexical.WholeQuoted(token); quoted && amongSources[depth] {
			if other, isFile := rename(name); isFile {
				renamed.WriteString(q.SQL.Text[copied:start] + "'" + strings.ReplaceAll(other, "'", "''") + "'")
				copied = start + len(token)
			}
		}
	}
	return renamed.String() + q.SQL.Text[copied:]
}
