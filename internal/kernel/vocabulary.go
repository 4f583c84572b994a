package kernel

import (
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/kernelspec"
	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
)

// Vocabulary gathers the words that editors highlight from the declarations.
func Vocabulary(catalog *runtime.Catalog) kernelspec.Vocabulary {
	words := kernelspec.Vocabulary{Commands: runtime.Prefixes(), Prefixes: runtime.Prefixes(), Functions: functionNames()}
	for _, name := range catalog.Names() {
		command := catalog.Find(name)
		grammar := command.Grammar()
		isPrefix := slices.ContainsFunc(grammar.Arguments(), func(slot lang.Slot) bool { return slot.Offer == lang.OfferStatement })
		for _, spelling := range append([]string{name}, command.Aliases...) {
			words.Commands = append(words.Commands, firstWord(spelling))
			if isPrefix {
				words.Prefixes = append(words.Prefixes, spelling)
			}
		}
		for _, option := range grammar.Options() {
			words.Options = append(words.Options, option.Name)
		}
	}
	words.Commands, words.Options = distinct(words.Commands), distinct(words.Options)
	return words
}

func functionNames() (names []string) {
	for _, family := range expr.FunctionFamilies() {
		for _, function := range family.Functions {
			names = append(names, function.Name())
		}
	}
	return distinct(names)
}

// commandWords lists the words that may begin a statement.
func commandWords(catalog *runtime.Catalog) []string {
	words := runtime.Prefixes()
	for _, name := range catalog.Names() {
		words = append(words, firstWord(name))
	}
	return distinct(words)
}

func firstWord(name string) string {
	first, _, _ := strings.Cut(name, " ")
	return first
}

func distinct(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }
