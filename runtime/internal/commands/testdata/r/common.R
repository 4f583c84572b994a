# What the scripts in this folder share. Each writes NAME.json, which TestCommandsAgreeWithR reads.
# Run one from this folder, with the packages that README.md lists: Rscript NAME.R

# An empty field is missing, in text too, as TabDat reads it.
read_data <- function(file) read.csv(file, na.strings = "")

cases <- list()

# One row of a table, from its first cell on. NA passes over a cell.
row <- function(...) unlist(lapply(list(...), function(cells) as.list(unname(cells))), recursive = FALSE)

# A row of name, estimate and standard error for each coefficient.
coefficient_rows <- function(names, estimates, variance) {
  errors <- sqrt(diag(as.matrix(variance)))
  stopifnot(length(names) == length(estimates), length(names) == length(errors))
  lapply(seq_along(names), function(j) row(names[j], estimates[j], errors[j]))
}

# The tables of the last command must have those rows. Each further argument is a row or a list of rows.
case <- function(commands, ..., data = "people.csv", tolerance = 1e-6) {
  rows <- unlist(lapply(list(...), function(one) if (is.list(one[[1]])) one else list(one)), recursive = FALSE)
  cases[[length(cases) + 1]] <<- list(data = data, commands = as.list(commands), tolerance = tolerance, has = rows)
}

write_cases <- function(file) {
  lines <- vapply(cases, jsonlite::toJSON, "", auto_unbox = TRUE, digits = I(12), na = "null")
  writeLines(c("[", paste(lines, collapse = ",\n"), "]"), file)
}

# R's names for terms, as TabDat has them.
term_names <- function(names, equation = NULL) {
  names <- sub("^(region|mode|year|kind)(.+)", "\\1=\\2", sub("(Intercept)", "intercept", names, fixed = TRUE))
  if (is.null(equation)) names else paste0(equation, ":", names)
}

# A row of summarize.
summary_row <- function(name, values) {
  values <- na.omit(values)
  row(name, length(values), mean(values), sd(values), min(values), max(values))
}

# The inverse of minus a numerical Hessian. Its steps are a share of rough standard errors, since those in proportion to an estimate fail near 0.
inverse_curvature <- function(total, b) {
  over <- function(steps) {
    solve(-numDeriv::hessian(function(u) total(b + steps * u), 0 * b, method.args = list(eps = 1, r = 4))) * outer(steps, steps)
  }
  over(sqrt(diag(over(0 * b + 1e-3))) / 5)
}
