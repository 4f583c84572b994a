package spark

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// This file looks at the cluster's files and writes them, with nothing but Spark's own readers and writers.

// atLocation runs work on a location. Hosted Sparks call a bucket s3, and Apache's own calls it s3a.
func (e *Engine) atLocation(ctx context.Context, location string, work func(s *session, location string) error) error {
	return e.inSession(ctx, func(s *session) error {
		err := work(s, location)
		if bucket, isBucket := strings.CutPrefix(location, "s3://"); isBucket && says(err, `No FileSystem for scheme "s3"`) {
			err = work(s, "s3a://"+bucket)
		}
		if says(err, "No FileSystem for scheme", "FileSystem not found") {
			scheme, _, _ := strings.Cut(location, ":")
			return lang.Errorf(lang.FileError, "this Spark server has no connector for %s addresses", scheme).
				Hintf("its owner can add one; that for s3 is the package org.apache.hadoop:hadoop-aws")
		}
		return err
	})
}

// List implements engine.Remote. The reader of whole files opens none while their content is not asked for.
func (e *Engine) List(ctx context.Context, location string, isPattern bool) (files []*plan.File, err error) {
	if !isPattern {
		location = literally(location)
	}
	err = e.atLocation(ctx, location, func(s *session, location string) error {
		found := project(readFiles("binaryFile", "", []string{location}, nil), "CAST(_metadata.file_path AS BINARY)", "length", "unix_millis(modificationTime)")
		files = nil
		err := e.fetch(ctx, s, found, 3, func(batch *plan.Batch) error {
			for row, uri := range batch.Vectors[0].Texts {
				listed := &plan.Listing{URI: uri, Size: batch.Vectors[1].Ints[row], Modified: time.UnixMilli(batch.Vectors[2].Ints[row]), Rows: plan.UnknownRows}
				files = append(files, &plan.File{Listed: listed})
			}
			if len(files) > formats.MaxFiles {
				return formats.ErrTooManyFiles()
			}
			return nil
		})
		if says(err, "PATH_NOT_FOUND") {
			return nil
		}
		return err
	})
	for _, file := range files {
		file.Path = pathOf(file)
	}
	return files, err
}

// Has implements engine.Remote. It starts no job.
func (e *Engine) Has(ctx context.Context, location string) (has bool, err error) {
	err = e.atLocation(ctx, location, func(s *session, location string) error {
		_, err := s.analyze(ctx, "schema", readFiles("binaryFile", "", []string{literally(location)}, map[string]string{"recursiveFileLookup": "false"}))
		if has = err == nil; says(err, "PATH_NOT_FOUND") {
			return nil
		}
		return err
	})
	return has, err
}

// End implements engine.Remote. It takes the file for lines of text, which an executor reads through without holding them.
// Spark's own tail is of no use: over Connect it gives the end of any one of the file's parts.
func (e *Engine) End(ctx context.Context, file *plan.File, size int) (end []byte, err error) {
	const shortLine = 64
	lines := readFiles("text", "", pathsOf([]*plan.File{file}), map[string]string{"lineSep": "\n"})
	// Of a longer line only the end is needed.
	lines = project(lines, "substring(CAST(value AS BINARY), -"+wholeSQL(int64(size))+") AS line", "_metadata.file_block_start AS part", "monotonically_increasing_id() AS place")
	for count := 1 + size/shortLine; ; count *= 8 {
		var found [][]byte
		err = e.inSession(ctx, func(s *session) error {
			found = nil
			return e.fetch(ctx, s, limit(sorted(lines, []sortKey{{"part", true}, {"place", true}}), int64(count)), 1, func(batch *plan.Batch) error {
				for _, line := range batch.Vectors[0].Texts {
					found = append(found, []byte(line))
				}
				return nil
			})
		})
		slices.Reverse(found)
		if end = bytes.Join(found, []byte("\n")); err != nil || len(end) >= size || len(found) < count {
			return end[max(0, len(end)-size):], err
		}
	}
}

// Alike implements engine.Remote. The executors read the footers.
func (e *Engine) Alike(ctx context.Context, files []*plan.File) (alike bool, err error) {
	err = e.inSession(ctx, func(s *session) error {
		first, err := s.analyze(ctx, "schema", readFiles("parquet", "", pathsOf(files[:1]), nil))
		var all reply
		if err == nil {
			all, err = s.analyze(ctx, "schema", readFiles("parquet", "", pathsOf(files), map[string]string{"mergeSchema": "true"}))
		}
		if alike = err == nil && proto.Equal(first.Interface(), all.Interface()); says(err, "CANNOT_MERGE", "PARQUET_TYPE_") {
			return nil
		}
		return err
	})
	return alike, err
}

// WriteFolder implements engine.Remote. Spark puts nothing of ours in a footer but the columns' own metadata, so the first column has it.
func (e *Engine) WriteFolder(ctx context.Context, rows plan.Relation, location string, metadata map[string]string, overwrite bool) (count int64, err error) {
	encoded, err := json.Marshal(metadata)
	if err != nil {
		return 0, err
	}
	mode := "SAVE_MODE_ERROR_IF_EXISTS"
	if overwrite {
		mode = "SAVE_MODE_OVERWRITE"
	}
	err = e.atLocation(ctx, location, func(s *session, location string) error {
		written, err := e.translate(ctx, s, func(t *translation) relation {
			return t.ordered(rows, func(l *layers) (items []object) {
				for _, column := range rows.Columns {
					if item := innermost(column.Type); item.Tick() > 0 && e.Written(item) != item {
						l.decline("write %s, which is of type %s", column.Name, column.Type)
					}
					value := asWritten(l.cast(string(column.Field), column.Held(), column.Type), column.Type)
					alias := object{"expr": sqlExpression(value), "name": []string{column.Name}, "metadata": "{}"}
					if items == nil {
						alias["metadata"] = string(encoded)
					}
					items = append(items, object{"alias": alias})
				}
				return items
			})
		})
		if err != nil {
			return err
		}
		observed := relation{"collect_metrics": object{"input": written, "name": "written", "metrics": sqlExpressions([]string{"count(1) AS rows"})}, "common": object{"plan_id": 1}}
		write := object{"input": observed, "source": "parquet", "path": location, "mode": mode}
		return e.run(ctx, s, object{"command": object{"write_operation": write}}, func(answer reply) error {
			for _, metrics := range answer.parts("observed_metrics") {
				count = metrics.parts("values")[0].value("long").Int()
			}
			return nil
		})
	})
	return count, err
}
