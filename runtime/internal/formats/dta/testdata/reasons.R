# Writes .a to .z with haven, in doubles, and one variable whose name is in the way: Rscript reasons.R
library(haven)
tag <- tagged_na
write_dta(data.frame(
  q = labelled(c(1, tag("a"), tag("z"), NA), c(Yes = 1, Refused = tag("a"))),
  plain = c(1, NA, 3, 4),
  day = structure(c(0, 1, tag("b"), NA), format.stata = "%td"),
  day_reason = c("w", "x", "y", "z")
), "reasons.dta")
