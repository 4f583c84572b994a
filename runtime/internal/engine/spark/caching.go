package spark

import (
	"context"
	"fmt"
	"strconv"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

const (
	// mostAdaptive bounds the adaptive plans within one another. Each describes those within it twice, so a dozen would fill the server's memory.
	mostAdaptive  = 4
	adaptiveKey   = "spark.sql.adaptive.enabled"
	partitionsKey = "spark.sql.shuffle.partitions"
	// bytesInPartition is the least that is worth a task.
	bytesInPartition = 4 << 20
)

func (e *Engine) cache(ctx context.Context, s *session, v *view) error {
	return e.run(ctx, s, object{"root": object{"catalog": object{"cache_table": object{"table_name": v.name}}}}, nil)
}

// cacheFixed has a view planned once and for all. An adaptive plan would have fitted the tasks to the data, so we do.
func (e *Engine) cacheFixed(ctx context.Context, s *session, v *view) error {
	usual, err := s.settingsOf(ctx, adaptiveKey, partitionsKey)
	if err != nil {
		return err
	}
	fixed := map[string]string{adaptiveKey: "false"}
	if most, err := strconv.ParseInt(usual[partitionsKey], 10, 64); err == nil && v.sourceBytes != unknownBytes {
		fixed[partitionsKey] = fmt.Sprint(min(most, 1+v.sourceBytes/bytesInPartition))
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		_, _ = s.configure(ctx, usual)
	}()
	if _, err := s.configure(ctx, fixed); err != nil {
		return err
	}
	return e.cache(ctx, s, v)
}

const unknownBytes = -1

// bytesRead adds up the sizes of a plan's sources.
func bytesRead(root plan.Node) (bytes int64) {
	isKnown := true
	plan.Walk(func(node plan.Node) {
		switch scan := node.(type) {
		case *plan.ScanStored:
			bytes, isKnown = bytes+scan.Table.Bytes, isKnown && scan.Table.Rows != plan.UnknownRows
		case *plan.ScanFiles:
			for _, file := range scan.Files {
				// Parquet packs its values to a quarter, or less.
				bytes += 4 * file.Listed.Size
			}
		}
	}, root)
	if !isKnown {
		return unknownBytes
	}
	return bytes
}
