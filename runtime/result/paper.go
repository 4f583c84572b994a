package result

// These cells are for tables that go into a paper. They keep every digit, and each
// output, JSON and CSV included, writes them as the rounded text that the paper would have.

// Tally is a count of rows, as in 1,204.
type Tally int64

// Share is a count and its percentage of a whole, as in 301 (25.0).
type Share struct {
	Count int64
	// Percent is a float64 from 0 to 100, or nil when there is no whole.
	Percent Value
}

// MeanSD is a mean and its standard deviation, as in 41.2 (11.0). Each is a number or nil.
type MeanSD struct {
	Mean, SD Value
	// OverallSD is that of all the groups together. It sets the decimal place, so that the cells of a line agree.
	OverallSD float64
}

// Estimate is a coefficient with its stars, as in 0.512**.
type Estimate struct {
	Value, StdErr float64
	Stars         int
	// Decimals is the number of places that was asked for. If it is nil, the standard error sets them.
	Decimals *int
}

// StdErr stands beneath an Estimate, and shows its standard error to the same place, as in (0.173).
type StdErr struct{ Of Estimate }

// FitStatistic is a measure of a whole model, such as its R-squared, as in 0.412.
type FitStatistic float64
