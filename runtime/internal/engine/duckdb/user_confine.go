package duckdb

import (
	"context"
	"fmt"
)

// Confine implements engine.Confinable. DuckDB checks each path as it opens it, and never lets the last setting be taken back.
func (e *Engine) Confine(ctx context.Context, folder string) error {
	return e.Exec(ctx, fmt.Sprintf("SET GLOBAL allow_persistent_secrets = false; SET GLOBAL allowed_directories = [%s]; "+
		"SET GLOBAL enable_external_access = false", Quote(folder)))
}
