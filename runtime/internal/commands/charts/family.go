// Package charts holds the commands that draw the data. The engine does the counting: a command
// fetches no more numbers than a picture can show, and says what it left out.
package charts

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
)

// Family lists the commands.
var Family = command.Family{
	Title:    "Charts",
	Purpose:  command.Plots,
	Commands: []command.Command{barCommand, histogramCommand, kdensityCommand, scatterCommand, binscatterCommand, lineCommand, boxCommand, heatmapCommand, twowayCommand, combineCommand},
	Foreign: map[string]string{
		"graph bar":    "write bar GROUP, values(VAR) stat(mean)",
		"graph hbar":   "write bar GROUP, values(VAR) stat(mean) horizontal",
		"graph pie":    "write bar VAR, percent",
		"graph box":    "write box VAR, over(GROUP)",
		"graph hbox":   "write box VAR, over(GROUP) horizontal",
		"graph export": "add saving(FILE) to the chart's command",
		"graph save":   "add saving(FILE) to the chart's command",
		"lfit":         "write scatter Y X, fit",
		"tsline":       "write line Y TIME",
		"xtline":       "write line Y TIME, by(ID)",
		"catplot":      "write bar VAR, by(GROUP)",
		"boxplot":      "write box VAR",
		"heatplot":     "write heatmap ROW COLUMN",
		"plot":         "write scatter Y X or line Y X",
	},
}
