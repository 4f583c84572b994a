package commands_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
)

// Each example of the language's page is a transcript that starts with the shops loaded.
func TestLanguagePageShowsWhatItsExamplesPrint(t *testing.T) {
	const path = "../../../docs/language.md"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	played := regexp.MustCompile("(?s)```\n\\. .*?\n```").ReplaceAllStringFunc(string(page), func(example string) (text string) {
		t.Run("example", func(t *testing.T) {
			session := startWithShops(t)
			session.Must("use shops.parquet")
			text, _ = play(session, example, commandtest.Mode{})
		})
		return "```\n" + text + "```"
	})
	compareWithFile(t, played, path)
}
