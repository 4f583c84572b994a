//go:build !linux

package duckdb

// ReleaseMemory has nothing to do, since only Linux's C library needs to be asked to give back what DuckDB has freed.
func ReleaseMemory() {}
