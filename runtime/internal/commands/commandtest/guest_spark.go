//go:build spark

package commandtest

// Guest is the engine that tests compare with the home, on the server that SPARK_REMOTE names.
const Guest = "spark"
