# Cox's model with each method for ties, weight and variance, from the survival package. Frequency weights are expanded into rows.
source("common.R")
library(survival)
people <- read_data("people.csv")
people$fine <- people$time + people$id / 1000
people <- people[complete.cases(people[c("time", "age", "x", "region")]), ]
terms <- c("age", "x", "region=north", "region=south", "region=west")
declared <- "stset time, failure(died)"

fit_to <- function(d, ties, more = "", outcome = "Surv(time, died)", predictors = "age + x + region") {
  if (is.null(d$k)) {
    d$k <- 1
  }
  formula <- as.formula(paste(outcome, "~", predictors, more))
  coxph(formula, d, weights = k, ties = ties, robust = FALSE, model = TRUE, control = coxph.control(1e-13, 1e-14, 200, timefix = FALSE))
}
clustered <- function(fit, by) {
  totals <- rowsum(residuals(fit, "dfbeta", weighted = TRUE), by)
  crossprod(totals) * nrow(totals) / (nrow(totals) - 1)
}
conventional <- function(fit, names = terms) {
  c(
    coefficient_rows(names, coef(fit), vcov(fit)),
    list(row("Log likelihood", fit$loglik[2]), row("LR chi2", 2 * diff(fit$loglik)), row("Failures", fit$nevent), row("Subjects", fit$n))
  )
}
sandwiched <- function(fit, variance, names = terms) {
  c(
    coefficient_rows(names, coef(fit), variance),
    list(row("Log likelihood", fit$loglik[2]), row("Wald chi2", drop(coef(fit) %*% solve(variance, coef(fit)))))
  )
}

for (ties in c("breslow", "efron")) {
  stcox <- function(options = "", weight = "") paste("stcox age x i.region", weight, ", nohr", ties, options)
  fit <- fit_to(people, ties)
  case(c(declared, stcox()), conventional(fit), row("Time at risk", sum(people$time)))
  case(c(declared, stcox("robust")), sandwiched(fit, clustered(fit, people$id)))
  two_way <- clustered(fit, people$site) + clustered(fit, people$age) - clustered(fit, paste(people$site, people$age))
  stopifnot(eigen(two_way)$values > 0)
  case(c(declared, stcox("cluster(site age)")), sandwiched(fit, two_way))

  fit <- fit_to(people, ties, "+ strata(stratum, female, wave) + offset(z1)")
  case(c(declared, stcox("strata(stratum female wave) offset(z1)")), conventional(fit))
  case(c(declared, stcox("strata(stratum female wave) offset(z1) cluster(site)")), sandwiched(fit, clustered(fit, people$site)))

  copies <- people[rep(seq_len(nrow(people)), people$copies), ]
  fit <- fit_to(copies, ties)
  case(c(declared, stcox("", "[fweight=copies]")), conventional(fit), row("Time at risk", sum(copies$time)))
  case(c(declared, stcox("robust", "[fweight=copies]")), sandwiched(fit, clustered(fit, seq_len(nrow(copies)))))

  weighted <- transform(people[people$w > 0, ], k = w)
  fit <- fit_to(weighted, ties, "+ strata(female)")
  case(c(declared, stcox("strata(female)", "[pweight=w]")), sandwiched(fit, clustered(fit, weighted$id)))
  case(c(declared, stcox("", "[aweight=w]")), conventional(fit_to(transform(weighted, k = w / mean(w)), ties)))
}

fit <- fit_to(people, "breslow")
limits <- exp(confint(fit, level = 0.9))
case(c(declared, "stcox age x i.region, level(90)"), row("x", exp(coef(fit)[2]), exp(coef(fit)[2]) * sqrt(vcov(fit)[2, 2]), NA, NA, limits[2, ]))
case(c(declared, "stcox age x i.region", "estat ic"), row("AIC", AIC(fit)))
case(c(declared, "replace age = age + 1e9", "stcox age x i.region, nohr"), conventional(fit))
case(c("stset time", "stcox age x i.region, nohr"), conventional(fit_to(people, "breslow", outcome = "Surv(time)")))
untied <- c("generate fine = time + id / 1000", "stset fine, failure(died)")
case(c(untied, "stcox age x i.region, nohr efron"), conventional(fit_to(people, "efron", outcome = "Surv(fine, died)")))

# An offset that steps down by 1000 at time 5 is out of exp's range. It leaves those who outlast that time no share in the earlier risk sets, as strata do.
people$late <- people$time > 5
fit <- fit_to(people, "efron", "+ strata(late)")
case(
  c(declared, "generate step = cond(time > 5, -1000, 0)", "stcox age x i.region, nohr efron offset(step) robust"),
  sandwiched(fit, clustered(fit, people$id))
)

# Since version 3, cox.zph is an exact score test. Stata's is the approximation of the 1994 paper, made here from the package's scaled residuals.
trends <- function(fit, transform) {
  raw <- residuals(fit, "schoenfeld")
  scaled <- residuals(fit, "scaledsch")
  g <- transform(as.numeric(rownames(raw)))
  g <- g - mean(g)
  chi2 <- colSums(g * scaled)^2 / (fit$nevent * diag(vcov(fit)) * sum(g^2))
  global <- drop(g %*% raw %*% vcov(fit) %*% t(raw) %*% g) * fit$nevent / sum(g^2)
  c(
    lapply(seq_along(terms), function(j) row(terms[j], cor(g, scaled[, j]), chi2[j], 1, pchisq(chi2[j], 1, lower.tail = FALSE))),
    list(row("Global test", NA, global, length(terms)))
  )
}
case(c(declared, "stcox age x i.region, robust", "estat phtest, detail"), trends(fit_to(people, "breslow"), identity))
case(
  c(declared, "stcox female age x i.region [fweight=copies], efron strata(female)", "estat phtest, detail log"),
  trends(fit_to(copies, "efron", "+ strata(female)"), log)
)

design <- survey::svydesign(~unit, strata = ~stratum, weights = ~w, data = read_data("people.csv"), nest = TRUE)
fit <- survey::svycoxph(Surv(time, died) ~ age + x + strata(female), subset(design, age > 30 & w > 0))
case(
  c(declared, "svyset unit [pweight=w], strata(stratum)", "svy, subpop(age > 30): stcox age x, nohr efron strata(female)"),
  coefficient_rows(c("age", "x"), coef(fit), vcov(fit))
)

write_cases("stcox.json")
