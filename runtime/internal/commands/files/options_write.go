package files

import "github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"

func writeOptions(g *syntax.Grammar) *formatOptions { return sharedOptions(g) }
