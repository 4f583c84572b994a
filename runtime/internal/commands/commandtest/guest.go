//go:build !spark

package commandtest

// Guest is the engine that tests compare with the home. The build tag spark makes it Spark.
const Guest = "polars"
