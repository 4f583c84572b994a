package duckdb

import (
	"errors"
	"regexp"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
)

// damagedPage matches what the Parquet reader says of a file's rows, which nothing reads until a query needs them.
var damagedPage = regexp.MustCompile(`(?i)decompression fail|^TProtocolException|^don't know what type`)

var absentExtension = regexp.MustCompile(`\bLOAD (\w+);`)

var errOutOfMemory = errors.New("the engine ran out of memory or of room for its temporary files")

// failure turns DuckDB's message, "Kind Error: reason", into ours. It keeps the reason and
// drops the echo of the query, which the user did not write.
func failure(message string) error {
	message, _, _ = strings.Cut(message, "\nLINE ")
	kind, reason, found := strings.Cut(message, " Error: ")
	if !found {
		kind, reason = "", message
	}
	reason = strings.TrimSpace(reason)
	switch {
	case strings.Contains(message, "Out of Memory") || strings.Contains(message, "could not allocate"):
		return lang.Errorf(lang.LimitExceeded, "%w", errOutOfMemory).
			Hintf("raise the limit with set memory, lower set threads, or work on fewer rows or variables")
	case strings.HasPrefix(reason, "Max expression depth"):
		return lang.Errorf(lang.LimitExceeded, "the query is too deep for the engine").Hintf("build it in several steps")
	case strings.Contains(reason, "No space left on device"):
		return lang.Errorf(lang.FileError, "no space left on the disk: %s", reason)
	case damagedPage.MatchString(reason):
		return lang.Errorf(lang.FileError, "a Parquet file that the data come from is damaged: %q", reason).Hintf("get a new copy, and use it again")
	case absentExtension.MatchString(reason):
		// DuckDB would advise statements that sql does not take.
		return lang.Errorf(lang.ExecutionError, "that needs DuckDB's %s extension, and sql loads none", absentExtension.FindStringSubmatch(reason)[1]).
			Hintf("use FILE, into(NAME) loads a file or an address as a table that a query can read")
	case kind == "IO":
		return lang.Errorf(lang.FileError, "%s", reason)
	}
	return lang.Errorf(lang.ExecutionError, "%s", reason)
}
