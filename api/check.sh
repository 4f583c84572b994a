#!/usr/bin/env bash
# Compares each public package with its record in this folder. With --record it first records
# the names that were added. It never records a change that would break a program.
set -euo pipefail
cd "$(dirname "$0")/.."
# Or the records would hold this folder's path.
export GOFLAGS=-trimpath
module=$(go list -m)
status=0

public=$(go list -f '{{if ne .Name "main"}}{{.ImportPath}}{{end}}' ./... | grep -Ev '/internal(/|$)' | sed "s|$module/||")
recorded=$(find api -name '*.export' | sed 's|^api/||; s|\.export$||; s|-|/|g')
for package in $(sort -u <<<"$public"$'\n'"$recorded"); do
	record=api/${package//\//-}.export
	if [ -e "$record" ]; then
		changes=$(go tool apidiff "$record" "$module/$package")
	else
		changes="It has no record."
	fi
	if [ -z "$changes" ]; then
		continue
	elif grep -q '^Incompatible' <<<"$changes"; then
		printf '%s breaks its promise.\n%s\n' "$package" "$changes"
		status=1
	elif [ "${1:-}" = --record ]; then
		go tool apidiff -w "$record" "$module/$package"
	else
		printf '%s has new names, each of which will be a promise. If you mean that, run api/check.sh --record.\n%s\n' "$package" "$changes"
		status=1
	fi
done
exit $status
