package scripting

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

const pageWidth = 88

// wrap breaks each paragraph into lines, and indents all lines but the first.
func wrap(text, indent string) string {
	var wrapped strings.Builder
	for i, paragraph := range strings.Split(text, "\n") {
		width := len(indent)
		if i > 0 {
			wrapped.WriteString("\n")
		}
		for j, word := range strings.Fields(paragraph) {
			if j > 0 && width+1+len(word) > pageWidth {
				wrapped.WriteString("\n" + indent)
				width = len(indent)
			} else if j > 0 {
				word = " " + word
			}
			wrapped.WriteString(word)
			width += len(word)
		}
	}
	return wrapped.String()
}

// definition writes a term with its meaning beside it, or beneath it when the term is long.
func definition(term, meaning string) string {
	const termWidth = 24
	indent := strings.Repeat(" ", termWidth+4)
	if len([]rune(term)) > termWidth {
		return "  " + term + "\n" + indent + wrap(meaning, indent) + "\n"
	}
	return fmt.Sprintf("  %-*s  %s\n", termWidth, term, wrap(meaning, indent))
}

func commandPage(command *command.Command) string {
	var page strings.Builder
	fmt.Fprintf(&page, "%s: %s\n\n  %s\n\n", command.Name, command.Summary, wrap(command.Usage(), "      "))
	if command.Program != nil {
		return page.String() + command.Program.Definition.Source
	}
	for _, slot := range slices.Concat(command.Grammar().Arguments(), command.Grammar().Options()) {
		if slot.Help != "" {
			page.WriteString(definition(slot.Usage, slot.Help))
		}
	}
	fmt.Fprintf(&page, "\n%s\n", wrap(command.Manual, ""))
	if command.Aliases != nil {
		fmt.Fprintf(&page, "\nAlso written: %s\n", strings.Join(command.Aliases, ", "))
	}
	page.WriteString("\nExamples")
	for _, example := range command.Examples {
		page.WriteString(strings.ReplaceAll("\n"+example, "\n", "\n  "))
	}
	return strings.ReplaceAll(page.String(), "\n\n\n", "\n\n")
}

func functionPage(function expr.Function) string {
	page := function.Signature + "\n\n" + wrap(function.Summary+".", "")
	if function.Aliases != nil {
		page += "\n\nAlso written: " + strings.Join(function.Aliases, ", ")
	}
	return page + "\n\nExample\n  " + function.Example
}

func commandList(catalog *command.Catalog, programs []string) string {
	var page strings.Builder
	for _, family := range catalog.Families() {
		page.WriteString(family.Title + "\n")
		for _, command := range family.Commands {
			page.WriteString(definition(command.Name, command.Summary))
		}
		page.WriteString("\n")
	}
	if programs != nil {
		page.WriteString("Your programs\n")
		for _, name := range programs {
			page.WriteString("  " + catalog.Find(name).Usage() + "\n")
		}
		page.WriteString("\n")
	}
	return page.String() + "help NAME explains a command, a function or a variable. See also help functions, help by and help svy."
}

func functionList() string {
	var page strings.Builder
	for _, family := range expr.FunctionFamilies() {
		page.WriteString("\n" + family.Title + "\n")
		for _, function := range family.Functions {
			page.WriteString(definition(function.Signature, function.Summary))
		}
	}
	return strings.TrimSpace(page.String())
}
