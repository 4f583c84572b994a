package replication

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

func scriptText(m manifest, lines []string) string {
	return fmt.Sprintf("// Written by TabDat %s. In this folder, run: tabdat %s\n\n%s\n", m.TabDat, scriptName, strings.Join(lines, "\n"))
}

// readme is for someone who has never used TabDat. The manifest's results must be veiled already.
func readme(m manifest, archive string) string {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	line("Replication package\n===================\n\nMade by TabDat %s on %s.\n", m.TabDat, m.Platform)
	if strings.ContainsFunc(archive, func(r rune) bool { return r != '.' && unfitForFolder.MatchString(string(r)) }) {
		archive = "'" + strings.ReplaceAll(archive, "'", `'\''`) + "'"
	}
	if m.Withheld {
		line("The inputs are not in this package. With them in FOLDER, under any names, this\nchecks every result:\n\n    tabdat verify %s --inputs FOLDER\n", archive)
		line("To see the results, unpack the package, copy the inputs into it at the paths\nbelow, and run in its folder:\n")
	} else {
		line("To check every result:\n\n    tabdat verify %s\n\nTo see the results, unpack the package and run in its folder:\n", archive)
	}
	line("    tabdat %s\n\nResults\n-------\n", scriptName)
	line("data: %s, %s", wording.Plural(m.Data.Rows, "row"), wording.Plural(len(m.Data.Variables), "variable"))
	for _, fitted := range m.Models {
		line("%s: %s, %s", cmp.Or(fitted.Name, "last model"), fitted.Command, wording.Plural(len(fitted.Terms), "term"))
	}
	line("\nFiles\n-----\n\n%-18s the commands, with loops and macros written out\n%-18s the checksums and the results", scriptName, manifestName)
	if !m.Withheld && m.Data.isKept() {
		line("%-18s the data that the script must give", valuesName)
	}
	if len(m.Inputs) > 0 {
		line("\nInputs, with their SHA-256\n--------------------------\n")
	}
	for _, input := range m.Inputs {
		line("%s  %s", input.SHA256, input.Path)
	}
	return text.String()
}
