// Package stats fits models and tests hypotheses. It does no I/O and imports nothing of ours.
//
// Data come from a Source, which is scanned for each pass. Memory grows with the terms and
// with the levels of clustered or absorbed variables and their pairs, and with the rows only where
// an estimator says that it holds them. Sums are taken in an order that depends on the order of the rows
// alone, so neither the engine nor the number of cores changes a digit.
//
// Divisors, degrees of freedom and small-sample factors are Stata's. A statistic that does not
// exist is NaN.
package stats
