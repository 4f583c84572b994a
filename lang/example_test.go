package lang_test

import (
	"fmt"
	"log"

	"github.com/tabdat/tabdat-jupyter/lang"
)

func Example() {
	statements, mistake := lang.SplitStatements("* Incomes\nkeep if `net pay` ///\n  > 0\ncount // all of them")
	if mistake != nil {
		log.Fatal(mistake)
	}
	for _, statement := range statements {
		var words []string
		for token, err := lang.Scan(statement.Text, 0); err == nil && token.Kind != lang.End; token, err = lang.Scan(statement.Text, token.Span.End) {
			words = append(words, token.Text)
		}
		fmt.Printf("line %d: %q\n", statement.Line, words)
	}
	fmt.Println("summarize", lang.QuoteName("net pay"))
	// Output:
	// line 2: ["keep" "if" "net pay" ">" "0"]
	// line 4: ["count"]
	// summarize `net pay`
}
