// Package summaries holds the commands that reduce rows to counts and statistics.
package summaries

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
)

// Family lists the commands.
var Family = command.Family{
	Title:    "Summaries",
	Purpose:  command.Reads,
	Commands: []command.Command{summarizeCommand, tabulateCommand, tabstatCommand, correlateCommand, table1Command, collapseCommand},
	Foreign: map[string]string{
		"table": "write tabulate, rows(a) columns(b) values(x) stat(mean)", "tab1": "write tabulate in a foreach loop",
		"pwcorr": "write correlate VARS, pairwise", "contract": "write generate n = 1, and then collapse (sum) n, by(VARS)",
		"dtable":  "write table1 VARS, by(GROUP)",
		"centile": "write tabstat VARS, stats(p25 p50 p75) for the percentiles of Stata's summarize; those of centile, which interpolate, are not here",
	},
}
