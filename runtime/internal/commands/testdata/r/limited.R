# tobit, heckman, zip, zinb and streg. The estimates start from R's packages, and Newton's steps on the rows' log likelihoods, with
# numerical derivatives, give their last digits and each kind of variance.
source("common.R")
source("draws.R")
suppressMessages({
  library(numDeriv)
  library(survival)
})
people <- read_data("people.csv")
complete <- function(...) people[complete.cases(people[c(...)]), ]

# A model takes rows with weights in k, and gives names, starting values and the rows' log likelihoods.
maximize <- function(model, d) {
  m <- model(d)
  total <- function(b) sum(d$k * m$rows(b))
  for (step in 1:5) {
    m$inverse <- inverse_curvature(total, m$b)
    m$b <- m$b + drop(m$inverse %*% grad(total, m$b))
  }
  c(m, list(value = total(m$b), scores = jacobian(m$rows, m$b) * d$k))
}

check <- function(before, command, options, model, d, derive = identity, more = function(m, d) NULL) {
  rows <- function(m, variance) {
    slope <- jacobian(derive, m$b)
    coefficient_rows(m$names, derive(m$b), slope %*% variance %*% t(slope))
  }
  sandwich <- function(m, scores) m$inverse %*% crossprod(scores) %*% m$inverse * nrow(scores) / (nrow(scores) - 1)
  add <- function(middle, last, ...) case(c(before, paste0(command, middle, ", ", options, last)), ..., tolerance = 2e-6)
  m <- maximize(model, transform(d, k = 1))
  add("", "", rows(m, m$inverse), row("Log likelihood", m$value), row("Observations", nrow(d)))
  add("", " robust", rows(m, sandwich(m, m$scores)))
  add("", " cluster(site)", rows(m, sandwich(m, rowsum(m$scores, d$site))))
  for (after in more(m, d)) {
    case(c(before, paste0(command, ", ", options), after$commands), after$rows, tolerance = 2e-6)
  }
  m <- maximize(model, transform(d[d$copies > 0, ], k = copies))
  add(" [fweight=copies]", "", rows(m, m$inverse), row("Log likelihood", m$value), row("Observations", sum(d$copies)))
  m <- maximize(model, transform(d[d$w > 0 & d$wave > 2015, ], k = w))
  add(" if wave > 2015 [pweight=w]", "", rows(m, sandwich(m, m$scores)))
}
predicted <- function(option, values) list(commands = c(paste("predict p if e(sample),", option), "summarize p"), rows = summary_row("p", values))

# An average effect of x, by a difference.
effect <- function(option, m, mean_at) {
  average <- function(b) (mean(mean_at(b, 1e-3), na.rm = TRUE) - mean(mean_at(b, -1e-3), na.rm = TRUE)) / 2e-3
  slope <- grad(average, m$b, method.args = list(d = 0.01, eps = 0.01))
  list(commands = paste0("margins, dydx(x) ", option), rows = row("x", average(m$b), sqrt(drop(slope %*% m$inverse %*% slope))))
}
design <- function(formula, d, moved = 0) model.matrix(formula, model.frame(formula, transform(d, x = x + moved), na.action = na.pass))

tobit <- function(formula, low, high, shift = function(d) 0) {
  function(d) {
    d$known <- shift(d) + 0 * d$k
    d$y <- pmin(pmax(d$y, low), high)
    fit <- do.call(AER::tobit, list(update(formula, y ~ . + offset(known)), left = low, right = high, data = d, weights = d$k))
    rows <- function(b) {
      xb <- drop(design(formula, d) %*% head(b, -1)) + d$known
      s <- tail(b, 1)
      ifelse(d$y <= low, pnorm(low, xb, s, log.p = TRUE), ifelse(d$y >= high, pnorm(high, xb, s, FALSE, TRUE), dnorm(d$y, xb, s, TRUE)))
    }
    list(names = c(term_names(names(coef(fit))), "sigma"), b = unname(c(coef(fit), fit$scale)), rows = rows, fit = fit)
  }
}
d <- complete("y", "age", "x", "region")
check(NULL, "tobit y age x i.region", "ll(9) ul(12.5)", tobit(~ age + x + region, 9, 12.5), d, more = function(m, d) {
  seen <- function(b, moved = 0) {
    mean_of <- function(xb) 9 + integrate(pnorm, 9, 12.5, mean = xb, sd = b[7], lower.tail = FALSE, rel.tol = 1e-13)$value
    vapply(design(~ age + x + region, d, moved) %*% b[1:6], mean_of, 0)
  }
  t <- m$b[3] / sqrt(m$inverse[3, 3])
  own <- list(
    row("x", NA, NA, t, 2 * pt(-abs(t), nrow(d) - 5)), row("LR chi2", 2 * diff(m$fit$loglik)),
    row("Left-censored", sum(d$y <= 9)), row("Right-censored", sum(d$y >= 12.5))
  )
  list(predicted("ystar", seen(m$b)), predicted("xb", fitted(m$fit)), effect("predict(ystar)", m, seen), list(rows = own))
})
check(NULL, "tobit y age x", "ul(11) noconstant", tobit(~ 0 + age + x, -Inf, 11), complete("y", "age", "x"))
check(NULL, "tobit y x", "ll(13) offset(z1)", tobit(~x, 13, Inf, function(d) d$z1), complete("y", "x"))

# The outcome and its own terms may be missing where the row is not selected.
selecting <- c("generate chosen = z1 + y / 2 + female / 2 + mod(id * 37, 101) / 30 > 6.5", "replace y = null if !chosen")
d <- transform(people, chosen = z1 + y / 2 + female / 2 + (id * 37) %% 101 / 30 > 6.5)
d <- d[!is.na(d$chosen) & !is.na(d$age) & (!d$chosen | !is.na(d$x) & !is.na(d$region)), ]
two_steps <- function(d) {
  Z <- model.matrix(~ age + z1 + female, d)
  probit <- suppressWarnings(glm(d$chosen ~ 0 + Z, binomial("probit"), weights = d$k, control = glm.control(1e-15, 200)))
  zg <- probit$linear.predictors[d$chosen]
  mills <- dnorm(zg) / pnorm(zg)
  X <- cbind(design(~ age + x + region, d)[d$chosen, ], mills)
  second <- lm.wfit(X, d$y[d$chosen], d$k[d$chosen])
  delta <- mills * (mills + zg)
  sigma <- sqrt(weighted.mean(second$residuals^2 + second$coefficients[7]^2 * delta, d$k[d$chosen]))
  names <- c(term_names(colnames(X)[1:6]), term_names(colnames(Z), "select"))
  list(names = names, g = unname(coef(probit)), b = unname(second$coefficients), X = X, Z = Z, delta = delta, sigma = unname(sigma))
}
heckman <- function(d) {
  s <- two_steps(d)
  rows <- function(b) {
    e <- (d$y - drop(design(~ age + x + region, d) %*% b[1:6])) / b[12]
    zg <- drop(s$Z %*% b[7:10])
    ifelse(d$chosen, pnorm((zg + b[11] * e) / sqrt(1 - b[11]^2), log.p = TRUE) + dnorm(e, log = TRUE) - log(b[12]), pnorm(-zg, log.p = TRUE))
  }
  natural <- function(b) c(b[1:10], tanh(b[11]), exp(b[12]))
  start <- c(s$b[1:6], s$g, 0, log(s$sigma))
  found <- optim(start, function(b) -weighted.mean(rows(natural(b)), d$k), method = "BFGS", control = list(maxit = 2000, reltol = 1e-14, ndeps = rep(1e-6, 12)))
  list(names = c(s$names, "rho", "sigma", "lambda"), b = natural(found$par), rows = rows, Z = s$Z)
}
command <- "heckman y age x i.region"
check(selecting, command, "selectdep(chosen) select(age z1 female)", heckman, d, function(b) c(b, b[11] * b[12]), function(m, d) {
  zg <- drop(m$Z %*% m$b[7:10])
  selected <- function(b, moved = 0) drop(design(~ age + x + region, d, moved) %*% b[1:6]) + b[11] * b[12] * dnorm(zg) / pnorm(zg)
  apart <- logLik(glm(chosen ~ age + z1 + female, binomial("probit"), d)) + logLik(lm(y ~ age + x + region, d[d$chosen, ]))
  own <- list(row("LR test of rho=0", 2 * (m$value - apart)), row("Selected", sum(d$chosen)), row("Model df", 5))
  list(predicted("psel", pnorm(zg)), predicted("ycond", selected(m$b)), effect("predict(ycond)", m, selected), list(rows = own))
})

# Heckman's variance, as Greene's Econometric Analysis has it. Frequency weights must give what the expanded rows do.
for (weight in c("", " [fweight=copies]")) {
  e <- transform(d[rep(seq_len(nrow(d)), if (weight == "") 1 else d$copies), ], k = 1)
  s <- two_steps(e)
  probit <- inverse_curvature(function(g) sum(pnorm((2 * e$chosen - 1) * drop(s$Z %*% g), log.p = TRUE)), s$g)
  rho <- s$b[7] / s$sigma
  cross <- crossprod(s$X * s$delta, s$Z[e$chosen, ])
  bread <- solve(crossprod(s$X))
  variance <- s$sigma^2 * bread %*% (crossprod(s$X * (1 - rho^2 * s$delta), s$X) + rho^2 * cross %*% probit %*% t(cross)) %*% bread
  case(
    c(selecting, paste0(command, weight, ", select(chosen = age z1 female) twostep")),
    coefficient_rows(c(s$names[1:6], "lambda"), s$b, variance), coefficient_rows(s$names[7:10], s$g, probit), row("rho", rho), row("sigma", s$sigma)
  )
}
replicates <- t(vapply(1:10, function(r) with(two_steps(transform(resample(d, NULL, 7, 1, r), k = 1)), c(b, g)), numeric(11)))
s <- two_steps(transform(d, k = 1))
case(
  c(selecting, paste0(command, ", select(chosen = age z1 female) twostep vce(bootstrap, reps(10) seed(7))")),
  coefficient_rows(append(s$names, "lambda", 6), c(s$b, s$g), cov(replicates))
)

inflated <- function(dispersed) {
  function(d) {
    control <- pscl::zeroinfl.control(reltol = 1e-14)
    formula <- trips ~ age + x + offset(log(years)) | z2 + female
    fit <- suppressWarnings(pscl::zeroinfl(formula, d, weights = k / mean(k), dist = if (dispersed) "negbin" else "poisson", control = control))
    parts <- function(b, moved = 0) {
      list(mu = d$years * exp(drop(design(~ age + x, d, moved) %*% b[1:3])), zero = plogis(drop(design(~ z2 + female, d) %*% b[4:6])))
    }
    rows <- function(b) {
      with(parts(b), log(zero * (d$trips == 0) + (1 - zero) * if (dispersed) dnbinom(d$trips, mu = mu, size = 1 / b[7]) else dpois(d$trips, mu)))
    }
    names <- c("intercept", "age", "x", "inflate:intercept", "inflate:z2", "inflate:female", if (dispersed) "alpha")
    list(names = names, b = unname(c(coef(fit), 1 / fit$theta)), rows = rows, fit = fit, parts = parts)
  }
}
d <- transform(complete("age", "x"), trips = visits * (z2 + (id * 37) %% 101 / 30 < 2.3))
for (command in c("zip", "zinb")) {
  making <- "generate trips = cond(z2 + mod(id * 37, 101) / 30 < 2.3, visits, 0)"
  check(making, paste(command, "trips age x"), "inflate(z2 female) exposure(years)", inflated(command == "zinb"), d, more = function(m, d) {
    count <- function(b, moved = 0) with(m$parts(b, moved), (1 - zero) * mu)
    alpha <- c(m$b, 0)[7]
    pearson <- with(m$parts(m$b), sum((d$trips - count(m$b))^2 / (count(m$b) * (1 + mu * (zero + alpha)))))
    stopifnot(abs(pearson / sum(residuals(m$fit, "pearson")^2) - 1) < 1e-4)
    fit <- list(commands = "estat gof", rows = row("Pearson chi2", pearson, nrow(d) - 6))
    list(predicted("n", count(m$b)), predicted("pr", m$parts(m$b)$zero), effect("", m, count), fit)
  })
}

# The parameters are those of the hazard.
weibull <- function(shaped) {
  function(d) {
    fit <- survreg(Surv(time, died) ~ age + x + region, d, weights = k, dist = if (shaped) "weibull" else "exponential")
    rows <- function(b) {
      p <- c(b, 1)[7]
      z <- drop(design(~ age + x + region, d) %*% b[1:6]) + p * log(d$time)
      d$died * (z + log(p)) - exp(z)
    }
    list(names = c(term_names(names(coef(fit))), if (shaped) "p"), b = unname(c(-coef(fit), if (shaped) 1) / fit$scale), rows = rows, fit = fit)
  }
}
d <- complete("time", "age", "x", "region")
times <- function(m, d) {
  median <- predict(m$fit, type = "quantile", p = 0.5)
  mean_at <- function(b, moved = 0) exp(-drop(design(~ age + x + region, d, moved) %*% b[1:6]) / c(b, 1)[7]) * gamma(1 + 1 / c(b, 1)[7])
  hazard <- exp(drop(design(~ age + x + region, d)[, -1] %*% m$b[2:6]))
  own <- list(row("LR chi2", 2 * diff(m$fit$loglik)), row("Failures", sum(d$died)), row("Time at risk", sum(d$time)))
  list(
    predicted("median", median), predicted("residuals", d$time - mean_at(m$b)), predicted("hr", hazard), effect("predict(mean)", m, mean_at),
    list(rows = own)
  )
}
check(NULL, "streg time age x i.region", "failure(died) dist(weibull) nohr", weibull(TRUE), d, more = times)
check("stset time, failure(died)", "streg age x i.region", "dist(weibull) time", weibull(TRUE), d, function(b) c(-b[1:6] / b[7], b[7]), times)
check("stset time, failure(died)", "streg age x i.region", "dist(exponential)", weibull(FALSE), d, exp, times)

write_cases("limited.json")
