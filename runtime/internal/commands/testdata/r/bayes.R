# bayes linear, against the maximum of the evidence, and bayes:, against the posterior on a grid.
# mixing.csv has chains with what the posterior package says of them.
source("common.R")
people <- read_data("people.csv")
d <- people[complete.cases(people[c("y", "age", "x")]), ]

for (centred in c(TRUE, FALSE)) {
  X <- scale(as.matrix(d[c("age", "x", "z1", "female")]), centred, FALSE)
  y <- d$y - centred * mean(d$y)
  posterior <- function(p) solve(exp(p[1]) * crossprod(X) + exp(p[2]) * diag(4))
  evidence <- function(p) {
    b <- exp(p[1]) * posterior(p) %*% crossprod(X, y)
    (length(y) * p[1] + 4 * p[2] - exp(p[1]) * sum((y - X %*% b)^2) - exp(p[2]) * sum(b^2) + log(det(posterior(p)))) / 2 + 1e-6 * sum(p - exp(p))
  }
  p <- optim(c(0, 0), evidence, function(p) numDeriv::grad(evidence, p), method = "BFGS", control = list(fnscale = -1, reltol = 1e-16))$par
  b <- drop(exp(p[1]) * posterior(p) %*% crossprod(X, y))
  rows <- c(coefficient_rows(colnames(X), b, posterior(p)), list(row("Precision of the errors", exp(p[1])), row("Precision of the slopes", exp(p[2]))))
  if (centred) {
    means <- attr(X, "scaled:center")
    rows <- c(rows, list(row("intercept", mean(d$y) - sum(means * b), sqrt(exp(-p[1]) / length(y) + drop(means %*% posterior(p) %*% means)))))
  }
  case(paste("bayes linear y age x z1 female, tol(1e-10)", if (!centred) "noconstant"), rows, tolerance = 1e-5)
}

# Few rows make the posteriors skewed. The tolerance is several times the Monte Carlo error of means that are a few SDs from 0.
cells <- function(from, to, count = 120) from + (to - from) * (seq_len(count) - 0.5) / count
posterior_rows <- function(grid, log_density) {
  weights <- prop.table(exp(log_density - max(log_density)))
  lapply(names(grid), function(name) {
    mean <- sum(weights * grid[[name]])
    masses <- tapply(weights, grid[[name]], sum)
    places <- sort(unique(grid[[name]]))
    ends <- approx(c(0, cumsum(masses)), c(places, 2 * places[length(places)] - places[length(places) - 1]) - diff(places)[1] / 2, c(0.5, 0.975), ties = min)$y
    row(name, mean, sqrt(sum(weights * (grid[[name]] - mean)^2)), NA, ends[1], NA, ends[2])
  })
}
few <- d[d$id <= 24, ]
linear <- function(grid, shape, scale, k = rep(1, nrow(few))) {
  squares <- colSums(k * (few$y - outer(few$x, grid$x) - rep(grid$intercept, each = nrow(few)))^2)
  -(sum(k) / 2 + shape + 1) * log(grid$sigma2) - (squares / 2 + scale) / grid$sigma2
}
chains <- "draws(6000) seed(1)"
grid <- expand.grid(intercept = cells(6, 14, 70), x = cells(-3, 5, 70), sigma2 = cells(0, 40, 200))
usual <- dnorm(grid$intercept, 0, 100, TRUE) + dnorm(grid$x, 0, 100, TRUE)
case(sprintf("bayes, %s: regress y x if id <= 24 & age != null", chains), posterior_rows(grid, linear(grid, 0.01, 0.01) + usual), tolerance = 0.03)
case(
  sprintf("bayes, %s: regress y x if id <= 24 & age != null [fweight=copies]", chains),
  posterior_rows(grid, linear(grid, 0.01, 0.01, few$copies) + usual),
  tolerance = 0.03
)
grid <- expand.grid(intercept = cells(6, 14, 70), x = cells(2, 4, 70), sigma2 = cells(0, 40, 200))
case(
  sprintf("bayes, %s prior(x, uniform(2, 4)) prior(Intercept, normal(9, 0.5)) prior(sigma2, igamma(3, 10)): regress y x if id <= 24 & age != null", chains),
  posterior_rows(grid, linear(grid, 3, 10) + dnorm(grid$intercept, 9, 0.5, TRUE)),
  tolerance = 0.03
)

few <- d[d$id > 380, ]
logit <- function(grid) colSums(plogis((2 * few$yes - 1) * (outer(few$x - 2, grid$far) + rep(grid$intercept, each = nrow(few))), log.p = TRUE))
making <- "generate far = x - 2 if id > 380 & y + age != null"
grid <- expand.grid(intercept = cells(-4, 14, 300), far = cells(-2, 6, 300))
usual <- dnorm(grid$intercept, 0, 100, TRUE) + dnorm(grid$far, 0, 100, TRUE)
case(c(making, sprintf("bayes, %s: logit yes far", chains)), posterior_rows(grid, logit(grid) + usual), tolerance = 0.03)
grid <- expand.grid(intercept = cells(-4, 9, 300), far = cells(1, 3, 300))
case(
  c(making, "bayes, draws(3000) tune(500) thin(2) chains(6) rseed(2) prior(far, uniform(1, 3)) prior(intercept, normal(3, 1)): logit yes far"),
  posterior_rows(grid, logit(grid) + dnorm(grid$intercept, 3, 1, TRUE)),
  tolerance = 0.03
)

# Under priors this flat, new outcomes follow the t distribution of least squares.
fit <- lm(y ~ x, d[d$id <= 24, ])
new <- predict(fit, people[31, ], interval = "prediction", level = 0.8, se.fit = TRUE)
spread <- sqrt((new$se.fit^2 + new$residual.scale^2) * new$df / (new$df - 2))
case(
  c(sprintf("bayes, %s: regress y x if id <= 24 & age != null", chains), "predict p in 31, posterior_predictive std interval level(80)", "list p p_* in 31"),
  row(new$fit[1], spread, new$fit[2:3]),
  tolerance = 0.02
)
write_cases("bayes.json")

set.seed(21)
sticky <- function(by) c(replicate(3, as.numeric(arima.sim(list(ar = by), 101))))
draws <- round(cbind(slow = sticky(0.9), swinging = sticky(-0.6), apart = sticky(0.3) + rep(0:2, each = 101), heavy = rcauchy(303), tied = rpois(303, 4)), 3)
said <- apply(draws, 2, function(one) {
  chains <- matrix(one, 101)
  suppressWarnings(c(posterior::rhat(chains), posterior::ess_bulk(chains), posterior::ess_tail(chains), posterior::mcse_mean(chains)))
})
write.csv(rbind(said, draws), "../../../stats/testdata/mixing.csv", row.names = FALSE, quote = FALSE)
