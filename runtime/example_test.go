package runtime_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tabdat/tabdat-jupyter/runtime"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func Example() {
	session, err := runtime.Open(runtime.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	cell := runtime.Cell{Text: `
		sql select i as n from range(1, 4) t(i) into numbers
		generate half = n / 2
		list
		summarize hlaf`}
	status := session.Run(context.Background(), cell, runtime.Listener{Outcome: func(outcome result.Outcome) {
		for _, block := range outcome.Blocks {
			if table, isTable := block.(*result.Table); isTable {
				fmt.Printf("%v, of %T and %T\n", table.Rows, table.Rows[0][0], table.Rows[0][1])
			}
		}
		if failure := outcome.Failure; failure != nil {
			fmt.Printf("line %d: %s; %s\n", failure.Line, failure.Message, failure.Hint)
		}
	}})
	fmt.Println(status.Failed)
	// Output:
	// [[1 0.5] [2 1] [3 1.5]], of int64 and float64
	// line 5: no variable named hlaf; did you mean half?
	// true
}
