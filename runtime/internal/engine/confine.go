package engine

import (
	"context"
	"fmt"
)

// Confinable is an engine that runs users' queries, which can name files by themselves.
type Confinable interface {
	// Confine refuses from then on all files outside a folder, and all servers.
	Confine(ctx context.Context, folder string) error
}

// Confine keeps users' queries within a folder. Only the home runs them.
func (s *Set) Confine(ctx context.Context, folder string) error {
	home, can := s.Home().(Confinable)
	if !can {
		return fmt.Errorf("%s cannot be kept within a folder", s.Home().Name())
	}
	return home.Confine(ctx, folder)
}
