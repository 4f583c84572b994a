package duckdb

// #include <malloc.h>
import "C"

// ReleaseMemory gives the system the small pieces that DuckDB has freed, which the C library would keep for later.
func ReleaseMemory() { C.malloc_trim(0) }
