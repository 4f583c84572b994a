// Command tabdat runs TabDat commands.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/tabdat/tabdat-jupyter/internal/kernelspec"
	"github.com/tabdat/tabdat-jupyter/internal/render"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/commands"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

func main() { os.Exit(run()) }

func run() (code int) {
	var cells []string
	flag.Func("c", "a command", func(text string) error { cells = append(cells, text); return nil })
	asJSON, keepGoing := flag.Bool("json", false, "print JSON"), flag.Bool("keep-going", false, "go on after an error")
	flag.Parse()
	session, err := runtime.NewSession(commands.Catalog(), runtime.Host{Save: render.Save, Python: kernelspec.Python})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer func() { _ = session.Close() }()
	for _, text := range cells {
		status := session.Run(context.Background(), runtime.Cell{Text: text, KeepGoing: *keepGoing}, runtime.Listener{Outcome: func(outcome result.Outcome) {
			if *asJSON {
				fmt.Printf("%s\n", render.JSON(outcome))
			} else {
				fmt.Println(render.OutcomeText(outcome))
			}
		}})
		if status.Failed {
			if code = 1; !*keepGoing {
				break
			}
		}
	}
	return code
}
