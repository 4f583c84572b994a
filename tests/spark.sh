#!/usr/bin/env bash
# What make spark runs beside its server. The engine's own tests count that server's jobs and kill its executors, so they go last, and alone.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ -d ../shared ]; then
	python ../shared/conformance/run.py bin/tabdat --modes spark ../shared/conformance/{cases,next}/*.txt
fi
go test -count 1 -tags spark -timeout 40m -run 'Spark|OnTheCluster|TestPrograms|Awkward|Summaries|Overflow|Panels|WindowsOfTime|MakeAndMatch|Floating|ALongSum|EqualValues' \
	./runtime/internal/agreement ./runtime/internal/commands/models
go test -count 1 -tags spark -timeout 40m ./runtime/internal/engine/spark
