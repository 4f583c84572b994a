# sts list and sts test, against the package survival.
source("common.R")
library(survival)
people <- read_data("people.csv")
declare <- "stset time, failure(died)"

curve_rows <- function(rows, ..., level = 0.95) {
  fit <- survfit(Surv(time, died) ~ 1, rows, conf.type = "log-log", conf.int = level)
  known <- function(x) ifelse(is.finite(x), x, NA)
  lapply(seq_along(fit$time), function(i) {
    row(
      ...,
      fit$time[i],
      fit$n.risk[i],
      fit$n.event[i],
      fit$n.censor[i],
      fit$surv[i],
      known(fit$surv[i] * fit$std.err[i]),
      known(fit$lower[i]),
      known(fit$upper[i])
    )
  })
}
test_rows <- function(test, groups) {
  total <- function(counts) rowSums(as.matrix(counts))
  c(
    lapply(seq_along(groups), function(g) row(groups[g], total(test$obs)[g], total(test$exp)[g])),
    list(row("chi2", test$chisq), row("df", length(groups) - 1), row("Prob > chi2", test$pvalue), row("Observations", sum(test$n)))
  )
}
regions <- sort(unique(people$region))

case(c(declare, "sts list"), curve_rows(people))
case(
  c(declare, "set max_rows 500", "sts list if age > 40, by(region female)"),
  curve_rows(subset(people, age > 40 & region == "north" & female == 1), "north", 1),
  curve_rows(subset(people, age > 40 & region == "west" & female == 0), "west", 0)
)
case(
  c("generate later = years - 3", "stset later", "sts list, level(90)"),
  curve_rows(subset(transform(people, time = years - 3, died = 1), time > 0), level = 0.9)
)
case(c(declare, "sts test region"), test_rows(survdiff(Surv(time, died) ~ region, people), regions))
case(c(declare, "sts test site"), test_rows(survdiff(Surv(time, died) ~ site, people), sort(unique(people$site))))
case(c(declare, "sts test region, strata(female mode)"), test_rows(survdiff(Surv(time, died) ~ region + strata(female, mode), people), regions))
case(c("stset cost, failure(grade == 2 5)", "sts test female"), test_rows(survdiff(Surv(cost, grade == 2 | grade == 5) ~ female, people), 0:1))
write_cases("sts.json")
