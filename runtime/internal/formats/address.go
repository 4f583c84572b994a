package formats

// BadAddress refuses an address without quoting it: a parser's own complaint may hold a piece of the password.
func BadAddress() *Error {
	return Errorf("the address is malformed").
		WithHint("in a password, write @ as %%40, / as %%2F, ? as %%3F, # as %%23, %% as %%25 and a space as %%20")
}
