// Package polars runs plans in Polars, in a Python worker.
package polars

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
)

// Engine declines every plan until it has a translator, so Polars-lazy data fall back at once.
type Engine struct{}

// New gives an engine that will start its worker in that Python, with files in that folder.
func New(python func() string, folder string) *Engine { return &Engine{} }

// Start makes sure that the worker is running.
func (e *Engine) Start(ctx context.Context) error { return nil }

// Supports reports whether Polars can give a relation's exact rows.
func (e *Engine) Supports(relation plan.Relation) bool { return false }

// Stream hands a supported relation's shown columns to each, in order.
func (e *Engine) Stream(ctx context.Context, relation plan.Relation, each func(*plan.Batch) error) error {
	return plan.ErrUnsupported
}

// Close ends the worker.
func (e *Engine) Close() {}
