// Package version names this release.
package version

// Number is what tabdat --version prints, and what a replication package records.
const Number = "0.1.0"
