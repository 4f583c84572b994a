# Weighted summaries, and Fisher's exact test.
source("common.R")
library(survey)
people <- read_data("people.csv")
weighted <- subset(people, w > 0)

# The first value past the share of the weights, or midway between two where the share falls between them.
percentiles <- function(x, w, shares) {
  design <- svydesign(~1, weights = ~w, data = data.frame(x, w))
  coef(svyquantile(~x, design, shares, qrule = "school", ci = FALSE))
}
summary_of <- function(rows, name) {
  rows <- rows[!is.na(rows[[name]]), ]
  x <- rows[[name]]
  n <- length(x)
  moments <- cov.wt(cbind(x), rows$w, method = "ML")
  standard <- (x - moments$center) / sqrt(c(moments$cov))
  list(
    n = n,
    mean = moments$center,
    variance = c(moments$cov) * n / (n - 1),
    range = range(x),
    total = coef(svytotal(~x, svydesign(~1, weights = rows$w, data = data.frame(x)))),
    shape = c(weighted.mean(standard^3, rows$w), weighted.mean(standard^4, rows$w)),
    percentiles = percentiles(x, rows$w, c(1, 5, 10, 25, 50, 75, 90, 95, 99) / 100)
  )
}
by_region <- split(weighted, weighted$region)

for (kind in c("aweight", "pweight")) {
  weight <- sprintf("[%s=w]", kind)
  total <- function(s) if (kind == "pweight") s$total else s$n * s$mean
  for (name in c("y", "age")) {
    s <- summary_of(weighted, name)
    case(
      paste("summarize", name, weight, ", detail"),
      row(name, s$n, s$mean, sqrt(s$variance), s$range, s$variance, s$shape),
      row(name, s$percentiles),
      tolerance = 1e-9
    )
  }
  groups <- lapply(by_region, summary_of, "cost")
  rows <- function(...) {
    lapply(names(groups), function(region) with(groups[[region]], row(region, ..., n, total(groups[[region]]), mean, sqrt(variance), percentiles[5])))
  }
  case(paste("tabstat cost", weight, ", by(region) stats(count sum mean sd median)"), rows("cost"), tolerance = 1e-9)
  case(
    c(paste("collapse (count) n=cost (sum) s=cost (mean) m=cost (sd) d=cost (median) p=cost", weight, ", by(region)"), "head"),
    rows(),
    tolerance = 1e-9
  )

  counts <- function(formula, rows) {
    rows <- na.omit(rows[c(all.vars(formula), "w")])
    design <- svydesign(~1, weights = ~w, data = rows)
    if (kind == "pweight") svytable(formula, design) else svytable(formula, design, Ntotal = nrow(rows))
  }
  one <- counts(~region, weighted)
  case(
    paste("tabulate region", weight),
    lapply(names(one), function(r) row(r, one[[r]], 100 * one[[r]] / sum(one))),
    row("Total", sum(one)),
    tolerance = 1e-9
  )
  two <- addmargins(counts(~ region + mode, weighted), FUN = list(Total = sum), quiet = TRUE)
  case(paste("tabulate region mode", weight), lapply(rownames(two), function(r) row(r, two[r, ])), tolerance = 1e-9)
  for (female in 0:1) {
    within <- counts(~ region + mode, weighted[weighted$female == female, ])
    case(
      paste("by female: tabulate region mode", weight, ", sort"),
      lapply(rownames(within), function(r) row(female, r, within[r, ], sum(within[r, ]))),
      tolerance = 1e-9
    )
  }
}

names <- c("age", "x", "y")
correlations <- function(rows, names, weight) {
  rows <- na.omit(rows[c(names, weight)])
  cov.wt(rows[names], rows[[weight]], cor = TRUE)$cor
}
for (weight in list(c("aweight", "w"), c("pweight", "w"), c("fweight", "copies"))) {
  command <- sprintf("correlate age x y [%s=%s]", weight[1], weight[2])
  r <- correlations(people, names, weight[2])
  case(command, lapply(names, function(name) row(name, r[name, ])), tolerance = 1e-9)
  case(
    paste0(command, ", pairwise"),
    row("y", sapply(names[1:2], function(name) correlations(people, c(name, "y"), weight[2])[1, 2]), 1),
    tolerance = 1e-9
  )
}

exact <- function(command, counts) {
  rows <- list(row("Fisher exact p", fisher.test(counts, workspace = 2e7)$p.value))
  if (all(dim(counts) == 2)) {
    rows[[2]] <- row("Fisher one-sided p", min(sapply(c("less", "greater"), function(side) fisher.test(counts, alternative = side)$p.value)))
  }
  case(command, rows)
}
exact("tabulate female yes, exact", with(people, table(female, yes)))
exact("tabulate died yes [fweight=copies], exact", xtabs(copies ~ died + yes, people))
exact("tabulate mode female [fweight=copies], exact", xtabs(copies ~ mode + female, people))
exact("tabulate wave female in 1/200, exact chi2", with(people[1:200, ], table(wave, female)))
exact("tabulate region grade in 1/70, exact", with(people[1:70, ], table(region, grade)))
exact("tabulate mode yes in 1/150, exact missing", with(people[1:150, ], table(mode, yes, useNA = "ifany")))
exact("tabulate stratum wave in 1/40, exact", with(people[1:40, ], table(stratum, wave)))

write_cases("summaries.json")
