# mean, total and proportion without svy. Conventional variances are those of lm() within each cell.
# The others are those of the survey package, for a design of one stratum whose units are the clusters or the rows.
source("common.R")
suppressMessages(library(survey))
people <- read_data("people.csv")
people$one <- 1
d <- people[complete.cases(people[c("y", "age", "mode")]), ]
modes <- c("bus", "car", "walk")
copies <- function(d) d[rep(seq_len(nrow(d)), d$copies), ]
names <- paste0(rep(c("y", "age"), each = 3), "@mode=", modes)

within_cells <- function(d, weight, scale = function(cell) 1) {
  unlist(
    lapply(c("y", "age"), function(variable) {
      lapply(modes, function(mode) {
        cell <- d[d$mode == mode & d[[weight]] > 0, ]
        fit <- coef(summary(lm(cell[[variable]] ~ 1, weights = cell[[weight]])))[1:2] * scale(cell)
        row(paste0(variable, "@mode=", mode), fit, NA, NA, fit[1] + qt(c(0.025, 0.975), sum(d[[weight]] > 0) - 1) * fit[2])
      })
    }),
    recursive = FALSE
  )
}
case("mean y age, over(mode)", within_cells(d, "one"), row("Observations", nrow(d)))
case("mean y age [aweight=w], over(mode)", within_cells(d, "w"))
case("mean y age [fweight=copies], over(mode)", within_cells(copies(d), "one"))
case("total y age [fweight=copies], over(mode)", within_cells(copies(d), "one", nrow))
paired <- t.test(d$y, d$age, paired = TRUE)
case(
  c("mean y age if !missing(mode)", "lincom y - age"),
  row("Estimate", paired$estimate),
  row("Std Err", paired$stderr),
  row("Lower 95%", paired$conf.int[1])
)

expanded <- copies(people[!is.na(people$mode), ])
case(
  "proportion mode [fweight=copies], level(90)",
  lapply(modes, function(mode) {
    fit <- coef(summary(glm(expanded$mode == mode ~ 1, binomial, control = glm.control(1e-14))))
    p <- plogis(fit[1])
    row(paste0("mode=", mode), p, fit[2] * p * (1 - p), NA, NA, plogis(fit[1] + qt(c(0.05, 0.95), nrow(expanded) - 1) * fit[2]))
  })
)

by_mode <- function(d, units, weight, statistic) svyby(~ y + age, ~mode, svydesign(units, weights = weight, data = d), statistic, covmat = TRUE)
weighted <- d[d$w > 0, ]
for (statistic in list(list("mean", svymean), list("total", svytotal))) {
  check <- function(typed, d, units, weight) {
    fit <- by_mode(d, units, weight, statistic[[2]])
    case(paste(statistic[[1]], "y age", typed, "over(mode)"), coefficient_rows(names, coef(fit), vcov(fit)))
  }
  check("[pweight=w],", weighted, ~1, ~w)
  check("[pweight=w], cluster(site)", weighted, ~site, ~w)
  check("[fweight=copies], robust", copies(d), ~1, ~one)
  check("[fweight=copies], vce(cluster site)", copies(d), ~site, ~one)
}

d$both <- paste(d$site, d$wave)
each <- lapply(c(~site, ~wave, ~both), function(units) svymean(~y, svydesign(units, weights = ~one, data = d)))
case(
  "mean y if !missing(age) & !missing(mode), cluster(site wave)",
  coefficient_rows("y", coef(each[[1]]), vcov(each[[1]]) + vcov(each[[2]]) - vcov(each[[3]])),
  row("Degrees of freedom", 7)
)

cells <- svyby(~mode, ~ female + yes, svydesign(~site, weights = ~w, data = people[!is.na(people$mode) & people$w > 0, ]), svymean, covmat = TRUE)
case(
  "proportion mode [pweight=w], over(yes female) cluster(site)",
  coefficient_rows(paste0("mode=", rep(modes, each = 4), "@yes=", cells$yes, "#female=", cells$female), coef(cells), vcov(cells))
)

write_cases("means.json")
