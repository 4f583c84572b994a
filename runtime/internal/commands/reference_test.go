package commands_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

const referenceOpening = `<!-- Generated from the declarations: go test ./runtime/internal/commands -run Reference -update -->

# Commands and functions

[The language](language.md) explains what all commands share. ` + "`help NAME`" + ` and Shift-Tab show these entries in a notebook.
An option is written ` + "`name(value)` or `name=value`" + `. The examples read [a table of twelve shops](../runtime/internal/commands/testdata/shops.td).

| Option of many commands | Meaning |
|---|---|
`

var commonSlots = []string{"if CONDITION", "in FIRST/LAST", "weight=VAR", "nolabel"}

// The reference page is what the declarations say, or this fails.
func TestReference(t *testing.T) {
	var contents, entries strings.Builder
	common := map[string]string{}
	for _, family := range commands.Catalog().Families() {
		fmt.Fprintf(&entries, "\n## %s\n", family.Title)
		var links []string
		for _, command := range family.Commands {
			links = append(links, fmt.Sprintf("[%s](#%s)", command.Name, strings.ReplaceAll(command.Name, " ", "-")))
			entries.WriteString(commandEntry(command, common))
		}
		fmt.Fprintf(&contents, "| %s | %s |\n", family.Title, strings.Join(links, ", "))
	}
	page := referenceOpening
	for _, usage := range append(commonSlots, "saving(FILE)") {
		page += tableRow(usage, common[usage])
	}
	page += "\n| Family | Commands |\n|---|---|\n" + contents.String() + "| [Functions](#functions) | |\n" + entries.String() + functionEntries()
	compareWithFile(t, page, "../../../docs/commands.md")
}

func commandEntry(command command.Command, common map[string]string) string {
	entry := fmt.Sprintf("\n### %s\n\n%s.", command.Name, prose(command.Summary))
	if command.Aliases != nil {
		entry += " Also written `" + strings.Join(command.Aliases, "`, `") + "`."
	}
	entry += fmt.Sprintf("\n\n```\n%s\n```\n\n%s\n", command.Usage(), prose(command.Manual))
	var rows string
	for _, slot := range slices.Concat(command.Grammar().Arguments(), command.Grammar().Options()) {
		isCommon := slices.Contains(commonSlots, slot.Usage) || slot.Name == "saving" && command.Tables
		if isCommon && common[slot.Usage] == "" {
			common[slot.Usage] = slot.Help
		}
		if slot.Help != "" && (!isCommon || common[slot.Usage] != slot.Help) {
			rows += tableRow(slot.Usage, slot.Help)
		}
	}
	if rows != "" {
		entry += "\n| Part | Meaning |\n|---|---|\n" + rows
	}
	return entry + "\n```\n" + strings.Join(command.Examples, "\n") + "\n```\n"
}

func functionEntries() string {
	entries := "\n## Functions\n"
	for _, family := range expr.FunctionFamilies() {
		entries += fmt.Sprintf("\n### %s\n\n| Function | Gives | Example |\n|---|---|---|\n", family.Title)
		for _, function := range family.Functions {
			entries += strings.TrimSuffix(tableRow(function.Signature, function.Summary), "\n") + " " + code(function.Example) + " |\n"
		}
	}
	return entries
}

func tableRow(term, meaning string) string {
	return "| " + code(term) + " | " + prose(meaning) + " |\n"
}

func code(text string) string { return "`" + strings.ReplaceAll(text, "|", `\|`) + "`" }

func prose(text string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "<", `\<`, "|", `\|`, "$", `\$`, "`", "\\`").Replace(text)
}
