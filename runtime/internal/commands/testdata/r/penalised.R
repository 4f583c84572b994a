# lasso, ridge, elasticnet, their cv forms, postlasso and dml.
source("common.R")
source("draws.R")
suppressMessages(library(glmnet))
people <- read_data("people.csv")
d <- people[complete.cases(people[c("y", "age", "x", "region", "mode")]), ]
X <- model.matrix(~ age + x + z1 + z2 + region + mode + cost + visits + I(age^2), d)[, -1]
colnames(X) <- sub("I(age^2)", "age#age", colnames(X), fixed = TRUE)
terms <- "age x z1 z2 i.region i.mode cost visits c.age#c.age"

# glmnet divides the outcome by its standard deviation s, which leaves the lasso's part of the penalty alone and divides the ridge's by s.
net <- function(X, y, sizes, ratio, k = rep(1, length(y)), intercept = TRUE, standardize = TRUE) {
  s <- sqrt(weighted.mean((y - intercept * weighted.mean(y, k))^2, k))
  mixed <- ratio + (1 - ratio) * s
  fit <- glmnet(X, y, weights = k, alpha = ratio / mixed, lambda = sizes * mixed, intercept = intercept, standardize = standardize,
                control = list(thresh = 1e-24, maxit = 1e8))
  as.matrix(coef(fit))
}
estimate_rows <- function(b) Map(row, term_names(rownames(b)), b[, 1], USE.NAMES = FALSE)
case(sprintf("lasso linear y %s, alpha(0.08)", terms), estimate_rows(net(X, d$y, 0.08, 1)))
case(sprintf("lasso linear y %s", terms), estimate_rows(net(X, d$y, 1, 1)))
case(sprintf("lasso linear y %s, alpha(0.08) nostandardize", terms), estimate_rows(net(X, d$y, 0.08, 1, standardize = FALSE)))
case(sprintf("lasso linear y %s, alpha(0.08) noconstant", terms), estimate_rows(net(X, d$y, 0.08, 1, intercept = FALSE))[-1])
case(sprintf("ridge linear y %s, alpha(0.3)", terms), estimate_rows(net(X, d$y, 0.3, 0)))
case(sprintf("ridge linear y %s, nostandardize", terms), estimate_rows(net(X, d$y, 1, 0, standardize = FALSE)))
case(sprintf("elasticnet linear y %s, alpha(0.1)", terms), estimate_rows(net(X, d$y, 0.1, 0.5)))
case(sprintf("elasticnet linear y %s [aweight=w], alpha(0.1) l1_ratio(0.8)", terms), estimate_rows(net(X, d$y, 0.1, 0.8, d$w)))
b <- net(X, d$y, 0.08, 1)
case(c(sprintf("lasso linear y %s, alpha(0.08)", terms), "predict e if e(sample), residuals", "summarize e"),
     row("e", nrow(d), NA, sd(d$y - cbind(1, X) %*% b)))
case(c(sprintf("lasso linear y %s, alpha(0.08)", terms), "margins, dydx(age)"), row("age", b["age", ] + 2 * mean(d$age) * b["age#age", ]))

kept <- X[, b[-1] != 0]
fit <- lm(d$y ~ kept)
names <- term_names(c("(Intercept)", colnames(kept)))
case(sprintf("postlasso linear y %s, alpha(0.08)", terms), coefficient_rows(names, coef(fit), vcov(fit)))
case(sprintf("postlasso linear y %s, alpha(0.08) robust", terms), coefficient_rows(names, coef(fit), sandwich::vcovHC(fit, "HC1")))
case(sprintf("postlasso linear y %s, alpha(50)", terms), row("intercept", mean(d$y), sd(d$y) / sqrt(nrow(d))))

validate <- function(X, y, folds, ratios, k = rep(1, length(y))) {
  scaled <- scale(X, colSums(X * k) / sum(k), sqrt(diag(cov.wt(X, k, method = "ML")$cov)))
  grid <- do.call(rbind, lapply(ratios, function(ratio) {
    most <- if (ratio > 0) max(abs(crossprod(scaled, k * y))) / sum(k) / ratio else 1e3
    sizes <- exp(seq(log(most), log(if (ratio > 0) most * 1e-4 else 1e-4), length.out = 100))
    errors <- vapply(unique(folds), function(f) {
      out <- folds == f
      colSums(k[out] * (y[out] - cbind(1, X[out, , drop = FALSE]) %*% net(X[!out, ], y[!out], sizes, ratio, k[!out]))^2)
    }, sizes)
    data.frame(ratio, size = sizes, error = rowSums(errors) / sum(k))
  }))
  best <- grid[which.min(grid$error), ]
  list(b = net(X, y, best$size, best$ratio, k), best = best, grid = grid)
}
check_validated <- function(command, found) {
  figures <- with(found$best, list(row("Penalty", size), row("L1 ratio", ratio), row("CV mean squared error", error)))
  case(sprintf(command, terms), estimate_rows(found$b), figures, lapply(c(1, 37, nrow(found$grid)), function(i) row(unlist(found$grid[i, ]))))
}
places <- seq_len(nrow(d)) - 1
shuffled <- function(places, seed) {
  u <- uniforms(paste0(seed, ":1:0"), length(places))
  for (i in rev(seq_along(places)[-1])) {
    j <- floor(i * u[i]) + 1
    places[c(i, j)] <- places[c(j, i)]
  }
  places
}
sites <- match(d$site, unique(d$site)) - 1
check_validated("cvlasso linear y %s", validate(X, d$y, places %% 10, 1))
check_validated("cvlasso linear y %s, cv(4) seed(3)", validate(X, d$y, shuffled(places, 3) %% 4, 1))
check_validated("cvlasso linear y %s, cv(5) cluster(site)", validate(X, d$y, sites %% 5, 1))
check_validated("cvridge linear y %s [aweight=years], cv(3)", validate(X, d$y, places %% 3, 0, d$years))
check_validated("cvelasticnet linear y %s", validate(X, d$y, places %% 10, c(0.5, 0.75, 1)))
check_validated("cvelasticnet linear y %s, cv(3) l1_ratio(0.2, 0)", validate(X, d$y, places %% 3, c(0.2, 0)))

# Without a size, each lasso deals the rows that it has into 10 folds, in the order of their places.
partial_out <- function(places, count, size = NULL, k = rep(1, nrow(d))) {
  left <- cbind(u = d$y, v = d$yes)
  for (f in seq_len(count) - 1) {
    out <- places %% count == f
    inner <- (match(places[!out], sort(unique(places[!out]))) - 1) %% 10
    for (j in 1:2) {
      y <- list(d$y, d$yes)[[j]]
      b <- if (is.null(size)) validate(X[!out, ], y[!out], inner, 1, k[!out])$b else net(X[!out, ], y[!out], size, 1, k[!out])
      left[out, j] <- y[out] - cbind(1, X[out, ]) %*% b
    }
  }
  lm(u ~ 0 + v, data.frame(left), weights = k)
}
effect_row <- function(fit, variance = sandwich::vcovHC(fit, "HC0")) row("yes", coef(fit), sqrt(variance[1]))
command <- paste0("dml linear y ", terms, "%s, treat(yes) %s")
case(sprintf(command, "", ""), effect_row(partial_out(places, 5)))
case(sprintf(command, "", "folds(3) seed(3)"), effect_row(partial_out(shuffled(places, 3), 3)))
case(sprintf(command, " [pweight=years]", "alpha(0.03)"), effect_row(partial_out(places, 5, 0.03, d$years)))
fit <- partial_out(sites, 4, 0.03)
case(sprintf(command, "", "folds(4) alpha(0.03) cluster(site)"), effect_row(fit, sandwich::vcovCL(fit, d$site, "HC0")))
chances <- d$yes - fit$model$v
case(
  c(sprintf(command, "", "folds(4) alpha(0.03) cluster(site)"), "estat dml"), row("Controls", sum(1 - d$yes)),
  row("Least chance of treatment", min(chances)), row("Mean chance of treatment", mean(chances)), row("Greatest chance of treatment", max(chances))
)

write_cases("penalised.json")
