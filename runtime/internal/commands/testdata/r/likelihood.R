# Likelihood models with each kind of weight and variance. Estimates, and the information where it is the observed one, come from
# R's packages; sandwiches are those of the sandwich package, on scores from the rows' log likelihoods.
source("common.R")
suppressMessages({
  library(sandwich)
  library(numDeriv)
})
people <- read_data("people.csv")
people$share <- people$visits / (people$visits + 2)
names <- c("age", "x", "region=north", "region=south", "region=west")
design <- function(d) model.matrix(~ age + x + region, d)
tight <- glm.control(1e-14, 200)

stated_scores <- function(x, ...) x$scores
stated_bread <- function(x, ...) x$inverse * nrow(x$scores)
registerS3method("estfun", "stated", stated_scores, asNamespace("sandwich"))
registerS3method("bread", "stated", stated_bread, asNamespace("sandwich"))

# Each fitter takes rows with weights in k. It gives the names, the estimates and the rows' log likelihoods as a function of those.
# A generalized model's density and mean are expressions, which R differentiates exactly.
generalized <- function(outcome, family, density, shift = function(d) 0, dispersed = FALSE) {
  function(d) {
    d$outcome <- d[[outcome]]
    d$known <- shift(d) + 0 * d$k
    start <- c(family$linkfun(mean(d$outcome)), rep(0, 5))
    fit <- suppressWarnings(glm(outcome ~ age + x + region + offset(known), family, d, weights = k, control = tight, start = start))
    pearson <- sum(residuals(fit, "pearson")^2)
    by_xb <- deriv(do.call(substitute, list(density, list(mean = means[[family$link]]))), "xb", c("y", "xb"), hessian = TRUE)
    at <- by_xb(d$outcome, fit$linear.predictors)
    list(
      names = c("intercept", names),
      b = coef(fit),
      dispersion = if (dispersed) pearson / fit$df.residual else 1,
      rows = function(b) c(at),
      scores = design(d) * c(attr(at, "gradient")),
      inverse = solve(-crossprod(design(d), design(d) * d$k * c(attr(at, "hessian")))),
      figures = if (dispersed) list(row("Deviance", deviance(fit)), row("Pearson chi2", pearson))
    )
  }
}
means <- alist(
  identity = xb,
  log = exp(xb),
  logit = 1 / (1 + exp(-xb)),
  probit = pnorm(xb),
  cloglog = 1 - exp(-exp(xb)),
  inverse = 1 / xb,
  `1/mu^2` = 1 / sqrt(xb),
  sqrt = xb^2
)
bernoulli <- quote(y * log(mean) + (1 - y) * log(1 - mean))
counted <- quote(y * log(mean) - mean - lgamma(y + 1))
gamma_density <- quote(-y / mean - log(mean))
inverse_density <- quote(-((y - mean)^2 / (y * mean^2) + log(2 * pi * y^3)) / 2)
squares <- quote(-(y - mean)^2 / 2)

negative_binomial <- function(d) {
  fit <- suppressWarnings(MASS::glm.nb(visits ~ age + x + region + offset(log(years)), d, weights = k, control = glm.control(1e-12, 200)))
  rows <- function(b) dnbinom(d$visits, mu = d$years * exp(drop(design(d) %*% b[1:6])), size = 1 / b[7], log = TRUE)
  list(names = c("intercept", names, "alpha"), b = c(coef(fit), 1 / fit$theta), rows = rows)
}

ordered <- function(link, below, shift = function(d) 0) {
  function(d) {
    d$known <- shift(d) + 0 * d$k
    fit <- suppressWarnings(ordinal::clm(factor(grade) ~ age + x + region + offset(known), data = d, weights = k, link = link, gradTol = 1e-9))
    rows <- function(b) {
      cuts <- c(-Inf, b[1:3], Inf)
      xb <- drop(design(d)[, -1] %*% b[-(1:3)]) + d$known
      level <- as.integer(factor(d$grade))
      log(below(cuts[level + 1] - xb) - below(cuts[level] - xb))
    }
    list(names = c(paste0("cut", 1:3), names), b = coef(fit), inverse = vcov(fit), rows = rows)
  }
}

multinomial <- function(d) {
  d$mode <- relevel(factor(d$mode), "walk")
  fit <- nnet::multinom(mode ~ age + x + region, d, weights = k, reltol = 1e-16, maxit = 2000, trace = FALSE)
  rows <- function(b) {
    odds <- exp(cbind(0, design(d) %*% matrix(b, 6)))
    log(odds[cbind(seq_len(nrow(d)), as.integer(d$mode))] / rowSums(odds))
  }
  list(names = paste0(rep(c("bus:", "car:"), each = 6), c("intercept", names)), b = c(t(coef(fit))), rows = rows)
}

# Differences are taken in standard errors, which suits terms of any scale.
numerical_inverse <- function(fit, weights) {
  unit <- 1 / sqrt(colSums(fit$scores^2 * weights / mean(weights)))
  solve(-hessian(function(step) sum(weights * fit$rows(fit$b + unit * (step - 1))), rep(1, length(unit)))) * outer(unit, unit)
}

check <- function(command, options, outcome, fitter, variants = names(every_variant), likelihood = TRUE) {
  complete <- people[complete.cases(people[c(outcome, "age", "x", "region")]), ]
  for (variant in every_variant[variants]) {
    d <- variant$rows(complete)
    fit <- modifyList(list(dispersion = 1), fitter(d))
    if (is.null(fit$scores)) {
      fit$scores <- jacobian(fit$rows, fit$b)
    }
    inverse <- if (is.null(fit$inverse)) numerical_inverse(fit, d$k) else fit$inverse
    stated <- structure(list(scores = d$k * fit$scores, inverse = inverse), class = "stated")
    variance <- if (is.null(variant$cluster)) inverse * fit$dispersion else vcovCL(stated, variant$cluster(d), type = "HC0", fix = TRUE)
    typed <- paste0(command, " ", outcome, " age x i.region", variant$weight, ", ", paste(options, variant$option))
    case(
      c(if (outcome == "share") "generate share = visits / (visits + 2)", sub(", *$", "", typed)),
      coefficient_rows(fit$names, fit$b, variance),
      c(list(row("Observations", nrow(d))), fit$figures, if (likelihood) list(row("Log likelihood", sum(d$k * fit$rows(fit$b))))),
      tolerance = 2e-5
    )
  }
}

plain <- function(d) transform(d, k = 1)
expanded <- function(d) plain(d[rep(seq_len(nrow(d)), d$copies), ])
sampled <- function(d) transform(d[d$w > 0, ], k = w)
each_row <- function(d) seq_len(nrow(d))
every_variant <- list(
  plain = list(rows = plain),
  robust = list(rows = plain, option = "robust", cluster = each_row),
  two_way = list(rows = plain, option = "cluster(site wave)", cluster = function(d) d[c("site", "wave")]),
  fweight = list(rows = expanded, weight = " [fweight=copies]"),
  fweight_robust = list(rows = expanded, weight = " [fweight=copies]", option = "robust", cluster = each_row),
  fweight_cluster = list(rows = expanded, weight = " [weight=copies]", option = "vce(cluster site)", cluster = function(d) d$site),
  aweight = list(rows = function(d) transform(sampled(d), k = w / mean(w)), weight = " [aweight=w]"),
  pweight = list(rows = sampled, weight = " [pweight=w]", cluster = each_row),
  pweight_cluster = list(rows = sampled, weight = " [pw=w]", option = "cluster(site)", cluster = function(d) d$site)
)
few <- c("plain", "pweight")

check("logit", "", "yes", generalized("yes", binomial(), bernoulli))
check("probit", "offset(z1)", "yes", generalized("yes", binomial("probit"), bernoulli, function(d) d$z1), few)
check("poisson", "exposure(years)", "visits", generalized("visits", poisson(), counted, function(d) log(d$years)), c(few, "fweight"))
check("nbreg", "exposure(years)", "visits", negative_binomial, c(few, "fweight", "aweight"))
check("ologit", "", "grade", ordered("logit", plogis))
check("oprobit", "offset(z1)", "grade", ordered("probit", pnorm, function(d) d$z1), few)
check("mlogit", "baseoutcome(walk)", "mode", multinomial)
check("glm", "family(gamma) link(log)", "cost", generalized("cost", Gamma("log"), gamma_density, dispersed = TRUE))
check("glm", "family(gamma)", "cost", generalized("cost", Gamma(), gamma_density, dispersed = TRUE), "plain")
check("glm", "family(gamma) link(identity)", "cost", generalized("cost", Gamma("identity"), gamma_density, dispersed = TRUE), "plain")
check("glm", "family(igaussian) link(log)", "cost", generalized("cost", inverse.gaussian("log"), inverse_density, dispersed = TRUE), few)
check("glm", "family(igaussian)", "y", generalized("y", inverse.gaussian(), inverse_density, dispersed = TRUE), "plain")
check("glm", "", "y", generalized("y", gaussian(), squares, dispersed = TRUE), few, likelihood = FALSE)
check("glm", "link(log)", "cost", generalized("cost", gaussian("log"), squares, dispersed = TRUE), "plain", likelihood = FALSE)
check("glm", "family(poisson) link(power 0.5)", "visits", generalized("visits", poisson("sqrt"), counted), "plain")
check("glm", "family(binomial) link(cloglog)", "yes", generalized("yes", binomial("cloglog"), bernoulli), few)
check("glm", "family(binomial) link(probit)", "share", generalized("share", binomial("probit"), bernoulli), "robust", likelihood = FALSE)

# The models with only constants, and intervals at another level.
d <- people[complete.cases(people[c("grade", "mode", "y", "x")]), ]
chosen <- "keep if grade != null & mode != null & y != null & x != null"
ratio <- function(full, null) {
  list(row("LR chi2", 2 * (c(logLik(full)) - c(logLik(null)))), row("Pseudo R-squared", 1 - c(logLik(full)) / c(logLik(null))))
}
fit <- glm(visits ~ x + offset(log(years)), poisson, d, control = tight)
case(
  c(chosen, "poisson visits x, exposure(years) level(90) irr"),
  ratio(fit, update(fit, ~ . - x)),
  row("x", exp(coef(fit)[2]), NA, NA, NA, exp(confint.default(fit, level = 0.9)[2, ]))
)
fit <- MASS::glm.nb(visits ~ x + offset(log(years)), d)
case(c(chosen, "nbreg visits x, exposure(years)"), ratio(fit, update(fit, ~ . - x)))
fit <- ordinal::clm(factor(grade) ~ x + offset(z1), data = d)
case(c(chosen, "ologit grade x, offset(z1)"), ratio(fit, update(fit, ~ . - x)))
fit <- nnet::multinom(mode ~ x, d, reltol = 1e-16, trace = FALSE)
case(c(chosen, "mlogit mode x"), ratio(fit, update(fit, ~1)), row("Model df", 2))
case(c(chosen, "mlogit mode x", "estat ic"), row("AIC", AIC(fit)), row("Parameters", 4))
case(c(chosen, "glm y x"), row("Log likelihood", c(logLik(lm(y ~ x, d)))))
fit <- glm(cost ~ age + years - 1, Gamma(), d, control = tight)
case(c(chosen, "glm cost age years, family(gamma) noconstant"), coefficient_rows(c("age", "years"), coef(fit), vcov(fit)))

# In these made-up rows Newton's steps run into a probability of 1, though the maximum has none above 0.92.
d <- read_data("near_edge.csv")
fit <- suppressWarnings(glm(yes ~ a + b + factor(g), binomial("log"), d, start = c(log(mean(d$yes)), 0, 0, 0, 0), control = tight))
case(
  "glm yes a b i.g, family(binomial) link(log)",
  row("a", coef(fit)["a"]),
  row("Deviance", deviance(fit)),
  data = "near_edge.csv",
  tolerance = 1e-5
)

write_cases("likelihood.json")
