# Commands under svy, beside the survey package. Where that lacks a model, or uses the expected information, the estimates
# are another package's, and the variance is that of svytotal() for the rows' influence.
source("common.R")
suppressMessages({
  library(survey)
  library(numDeriv)
})
people <- read_data("people.csv")
people$share <- c(0.25, 0.5, 1, 0.125, 0)[people$stratum]
people$one <- 1
tight <- glm.control(1e-14, 200)

designs <- list(
  clustered = list(
    "svyset unit [pweight=w], strata(stratum) fpc(population)",
    svydesign(~unit, strata = ~stratum, weights = ~w, fpc = ~population, data = people, nest = TRUE)
  ),
  rows = list(
    c(
      "generate share = cond(stratum == 1, 0.25, cond(stratum == 2, 0.5, cond(stratum == 3, 1, cond(stratum == 4, 0.125, 0))))",
      "svyset _n [pweight=w], strata(stratum) fpc(share)"
    ),
    svydesign(~1, strata = ~stratum, weights = ~w, fpc = ~share, data = people)
  ),
  unweighted = list("svyset site", svydesign(~site, weights = ~one, data = people))
)
df_of <- function(design) nrow(unique(cbind(design$strata, design$cluster))) - nrow(unique(design$strata))
# Rows that are left out keep their place, with no weight.
domain <- function(design, chosen) design[!is.na(chosen) & chosen & weights(design) > 0, ]
complete <- function(...) complete.cases(people[c(...)])
with_intervals <- function(names, fit, df, level = 0.95) {
  limits <- confint(fit, df = df, level = level)
  lapply(seq_along(names), function(j) row(names[j], coef(fit)[j], unlist(SE(fit))[j], NA, NA, limits[j, ]))
}
adjusted <- function(b, V, df) {
  q <- length(b)
  f <- drop(b %*% solve(V, b)) / q * (df - q + 1) / df
  list(row("F", f), row("Prob > F", pf(f, q, df - q + 1, lower.tail = FALSE)))
}
regions <- c("east", "north", "south", "west")
modes <- c("bus", "car", "walk")
names <- c("age", "x", "region=north", "region=south", "region=west")

for (entry in designs) {
  all <- entry[[2]]
  df <- df_of(all)
  svy <- function(commands, ...) case(c(entry[[1]], commands), ...)

  d <- domain(all, complete("y", "age"))
  svy(
    "svy: mean y age, level(90)",
    with_intervals(c("y", "age"), svymean(~ y + age, d), df, 0.9),
    row("Design df", df),
    row("Observations", nrow(d)),
    row("Population size", sum(weights(all))),
    row("Subpopulation size", sum(weights(d)))
  )
  d <- domain(all, complete("y", "region") & people$age > 60 & people$stratum != 5)
  totals <- svyby(~y, ~region, d, svytotal, covmat = TRUE)
  svy("svy, subpop(age > 60): total y if stratum != 5, over(region)", with_intervals(paste0("y@region=", regions), totals, df))
  means <- svyby(~y, ~region, d, svymean, covmat = TRUE)
  gap <- svycontrast(means, c(-1, 0, 1, 0))
  svy(
    c("svy, subpop(age > 60 & stratum != 5): mean y, over(region)", "lincom `y@region=south` - `y@region=east`"),
    row("Estimate", coef(gap)),
    row("Std Err", SE(gap))
  )
  contrasts <- cbind(-1, diag(3))
  svy(
    c("svy, subpop(age > 60 & stratum != 5): mean y, over(region)", "test `y@region=east` = `y@region=north` = `y@region=south` = `y@region=west`"),
    adjusted(drop(contrasts %*% coef(means)), contrasts %*% vcov(means) %*% t(contrasts), df)
  )
  svy(
    "svy: proportion mode, over(female)",
    lapply(0:5, function(j) {
      p <- svyciprop(
        ~chosen,
        update(domain(all, complete("mode") & people$female == j %% 2), chosen = mode == modes[j %/% 2 + 1]),
        method = "xlogit",
        df = df
      )
      row(paste0("mode=", modes[j %/% 2 + 1], "@female=", j %% 2), coef(p), SE(p), NA, NA, confint(p))
    })
  )

  d <- domain(all, complete("mode", "region"))
  test <- svychisq(~ region + mode, d, statistic = "F")
  by_row <- svyby(~mode, ~region, d, svymean)
  svy(
    "svy: tabulate region mode, row se",
    row("Design-based F", test$statistic),
    row("Numerator df", test$parameter[1]),
    row("Denominator df", test$parameter[1] * df),
    lapply(1:4, function(i) row(regions[i], rbind(unlist(by_row[i, 2:4]), unlist(by_row[i, 5:7]))))
  )
  by_column <- svyby(~region, ~mode, d, svymean)
  svy("svy: tabulate region mode, col percent se", lapply(1:4, function(i) row(regions[i], 100 * rbind(by_column[, 1 + i], by_column[, 5 + i]))))
  counts <- svytotal(~mode, domain(all, complete("mode")))
  svy("svy: tabulate mode, count se", coefficient_rows(modes, coef(counts), vcov(counts)))
  # Two cells are empty.
  test <- svychisq(~ region + mode, domain(all, complete("mode", "region") & !(people$region == "west" & people$mode != "car")), statistic = "F")
  svy(
    'svy, subpop(region != "west" | mode == "car"): tabulate region mode',
    row("Design-based F", test$statistic),
    row("Numerator df", test$parameter[1])
  )

  d <- domain(all, complete("y", "age", "x", "region") & people$female == 1)
  fit <- svyglm(y ~ age + x + region, d)
  svy(
    "svy, subpop(female): regress y age x i.region",
    with_intervals(c("intercept", names), structure(coef(fit), var = vcov(fit), class = "svystat"), df),
    adjusted(coef(fit)[-1], vcov(fit)[-1, -1], df)
  )
  fit <- svyglm(yes ~ age + x + region, domain(all, complete("age", "x", "region")), family = quasibinomial, control = tight)
  svy("svy: logit yes age x i.region", coefficient_rows(c("intercept", names), coef(fit), vcov(fit)), adjusted(coef(fit)[-1], vcov(fit)[-1, -1], df))
}

all <- designs$clustered[[2]]
df <- df_of(all)
svy <- function(commands, ...) case(c(designs$clustered[[1]], commands), ...)
used <- complete("age", "x", "region") & people$w > 0
d <- domain(all, used)

fit <- svyglm(yes ~ age + x + region, d, family = quasibinomial, control = tight)
p <- predict(fit, transform(d$variables, age = 40), type = "response", vcov = TRUE)
share <- weights(d) / sum(weights(d))
svy(c("svy: logit yes age x i.region", "margins, at(age=40)"), row("age=40", sum(share * coef(p)), sqrt(share %*% vcov(p) %*% share)))
fit <- svyglm(visits ~ age + x + region + offset(log(years)), d, family = quasipoisson, control = tight)
svy("svy: poisson visits age x i.region, exposure(years)", coefficient_rows(c("intercept", names), coef(fit), vcov(fit)))
fit <- svyglm(visits ~ age + x + factor(wave), domain(all, complete("age", "x")), family = quasipoisson, control = tight)
svy("svy: poisson visits age x, absorb(wave)", coefficient_rows(c("age", "x"), coef(fit)[2:3], vcov(fit)[2:3, 2:3]))
fit <- svyglm(y ~ x + factor(stratum), domain(all, complete("y", "x")))
svy("svy: regress y x i.stratum", coefficient_rows(c("intercept", "x", paste0("stratum=", 2:5)), coef(fit), vcov(fit)))
svy("svy: regress y x, absorb(stratum)", coefficient_rows("x", coef(fit)[2], vcov(fit)[2, 2]))
fit <- svyivreg(y ~ x + age | z1 + z2 + age, domain(all, complete("y", "x", "age")))
svy(
  "svy: ivregress 2sls y age, endog(x) iv(z1 z2)",
  with_intervals(c("intercept", "x", "age"), structure(coef(fit), var = vcov(fit), class = "svystat"), df)
)
fit <- svycoxph(Surv(time, died) ~ age + x + region, domain(all, used & complete("time")), method = "breslow")
svy(c("stset time, failure(died)", "svy: stcox age x i.region, nohr"), coefficient_rows(names, coef(fit), vcov(fit)))

# likelihood gives the log likelihoods of the rows that are used.
linearized <- function(names, b, likelihood, used) {
  influence <- matrix(0, nrow(people), length(b))
  influence[used, ] <- jacobian(likelihood, b) %*% solve(-hessian(function(b) sum(people$w[used] * likelihood(b)), b))
  coefficient_rows(names, b, vcov(svytotal(influence, all)))
}
used <- complete("x", "grade", "mode") & people$w > 0
s <- people[used, ]
s$k <- s$w / mean(s$w)
X <- cbind(1, s$x, s$female)
terms <- c("intercept", "x", "female")
within <- "svy, subpop(!missing(grade) & !missing(mode)): "
b <- coef(glm(yes ~ x + female, quasibinomial("probit"), s, weights = k, control = tight))
svy(paste0(within, "probit yes x female"), linearized(terms, b, function(b) pnorm((2 * s$yes - 1) * drop(X %*% b), log.p = TRUE), used))
b <- coef(glm(cost ~ x + female, Gamma("log"), s, weights = k, control = tight))
svy(
  paste0(within, "glm cost x female, family(gamma) link(log)"),
  linearized(terms, b, function(b) dgamma(s$cost, 1, exp(-drop(X %*% b)), log = TRUE), used)
)
fit <- suppressWarnings(MASS::glm.nb(visits ~ x + female, s, weights = k, control = glm.control(1e-12, 200)))
svy(
  paste0(within, "nbreg visits x female"),
  linearized(
    c(terms, "alpha"),
    c(coef(fit), 1 / fit$theta),
    function(b) dnbinom(s$visits, mu = exp(drop(X %*% b[1:3])), size = 1 / b[4], log = TRUE),
    used
  )
)
for (model in list(list("ologit", "logit", plogis), list("oprobit", "probit", pnorm))) {
  b <- coef(suppressWarnings(ordinal::clm(factor(grade) ~ x + female, data = s, weights = k, link = model[[2]], gradTol = 1e-9)))
  level <- as.integer(factor(s$grade))
  below <- function(b, cut) model[[3]](c(-Inf, b[1:3], Inf)[cut] - drop(X[, -1] %*% b[4:5]))
  svy(
    paste0(within, model[[1]], " grade x female"),
    linearized(c(paste0("cut", 1:3), terms[-1]), b, function(b) log(below(b, level + 1) - below(b, level)), used)
  )
}
b <- c(t(coef(nnet::multinom(mode ~ x + female, s, weights = k, trace = FALSE, reltol = 1e-15, maxit = 1000))))
svy(
  paste0(within, "mlogit mode x female, baseoutcome(bus)"),
  linearized(
    paste0(rep(modes[-1], each = 3), ":", terms),
    b,
    function(b) {
      odds <- cbind(1, exp(X %*% matrix(b, 3)))
      log(odds[cbind(seq_len(nrow(s)), match(s$mode, modes))] / rowSums(odds))
    },
    used
  ),
  tolerance = 1e-5
)

# Eleven copies of each row are read by several lanes. In the second total, Σuu′ − nūū′ would lose all its digits.
many <- people[rep(seq_len(nrow(people)), 11), ]
many$large <- 1e9 * many$stratum + many$z1
many$odd <- many$z1 + 1e6 * c(1, -1, 1, -1, 1)[many$stratum]
copied <- c("expand 11", "generate large = 1e9 * stratum + z1", "generate odd = z1 + 1e6 * (2 * mod(stratum, 2) - 1)", "svyset _n, strata(stratum)")
all <- svydesign(~1, strata = ~stratum, weights = ~one, data = many)
total <- svytotal(~large, all)
case(c(copied, "svy: total large"), coefficient_rows("large", coef(total), vcov(total)))
mean <- svymean(~odd, all)
case(c(copied, "svy: regress odd"), coefficient_rows("intercept", coef(mean), vcov(mean)))

# What follows a model takes the design's weights, its variance and its degrees of freedom.
design <- designs$clustered[[2]]
fit <- svyglm(yes ~ x + region, domain(design, complete("x", "region")), family = quasibinomial, control = tight)
fitted <- c(designs$clustered[[1]], "svy: logit yes x i.region")
margins <- marginaleffects::avg_predictions(fit, variables = "region", wts = "(weights)", numderiv = "richardson")
case(
  c(fitted, "margins region"),
  lapply(seq_along(regions), function(j) {
    row(paste0("region=", regions[j]), margins$estimate[j], margins$std.error[j])
  }),
  tolerance = 1e-5
)
case(c(fitted, "nlcom (odds: exp(_b[x]))"), with_intervals("odds", svycontrast(fit, quote(exp(x))), df_of(design)))

write_cases("survey.json")
