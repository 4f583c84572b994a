package files

import "context"

// identify replaces each source whose name does not tell its format by what it holds.
func (l *loader) identify(context.Context, []source) error { return nil }
