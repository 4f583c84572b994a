package files

import "github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"

// labelledOptions are those of the statistical packages' formats.
func labelledOptions(*syntax.Grammar, *formatOptions) {}
