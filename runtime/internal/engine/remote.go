package engine

import "github.com/tabdat/tabdat-jupyter/runtime/internal/plan"

// Remote is an engine whose rows lie on other machines.
type Remote interface {
	Engine
	// Declines gives the error with which it would decline a relation, or nil. It asks no server.
	Declines(relation plan.Relation) error
}

// RemoteOf gives the Remote to which any of a relation's sources belongs, or nil.
func (s *Set) RemoteOf(relation plan.Relation) Remote {
	remote, _ := s.Of(relation).(Remote)
	return remote
}
