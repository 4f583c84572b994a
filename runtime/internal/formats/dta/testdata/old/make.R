# Writes the formats of Stata 6 and 7: Rscript make.R
data <- data.frame(answer = factor(c("no", NA, "yes")), x = c(0.25, NA, -3), town = c("Bern", "Rome", "Oslo"))
foreign::write.dta(data, "foreign_108.dta", version = 6)
foreign::write.dta(data, "foreign_110.dta", version = 7)
