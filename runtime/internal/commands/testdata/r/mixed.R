# mixed. Estimates come from lme4. The variances' standard errors and the sandwiches come from numerical derivatives
# of the normal density with each group's whole covariance matrix, and the intervals are also compared with nlme's.
source("common.R")
suppressMessages({
  library(lme4)
  library(numDeriv)
})
people <- read_data("people.csv")
people <- transform(people, family = site * 100 + (wave %/% 2), size = site %% 5)
families <- c("generate family = site * 100 + floor(wave / 2)", "generate size = mod(site, 5)")
tight <- lmerControl("bobyqa", optCtrl = list(rhoend = 1e-12), check.conv.singular = "ignore", calc.derivs = FALSE)
named <- function(names) sub("^region", "region=", sub("(Intercept)", "intercept", names, fixed = TRUE))

# Each group's log likelihood, and what generalized least squares gives at those variances.
densities <- function(fit, variances, b = NULL) {
  X <- getME(fit, "X")
  y <- getME(fit, "y")
  groups <- split(seq_along(y), getME(fit, "flist")[[1]])
  roots <- lapply(groups, function(rows) t(chol(diag(variances[2], length(rows)) + variances[1])))
  white <- Map(function(root, rows) forwardsolve(root, cbind(y, X)[rows, , drop = FALSE]), roots, groups)
  all <- do.call(rbind, white)
  if (is.null(b)) {
    b <- qr.solve(all[, -1, drop = FALSE], all[, 1])
  }
  each <- mapply(function(root, w) sum(dnorm(w %*% c(1, -b), log = TRUE) - log(diag(root))), roots, white)
  list(each = each, total = sum(each) - isREML(fit) * c(determinant(crossprod(all[, -1]))$modulus) / 2)
}

check <- function(command, formula, group, d = people, reml = FALSE, cluster = NULL) {
  d <- d[complete.cases(d[c(all.vars(formula), group)]), ]
  fit <- lmer(update(formula, paste("~ . + (1 |", group, ")")), d, REML = reml, control = tight)
  b <- fixef(fit)
  variances <- as.data.frame(VarCorr(fit))$vcov
  information <- -hessian(function(v) densities(fit, v)$total, variances)
  variance <- as.matrix(bdiag(vcov(fit), solve(information)))
  sizes <- table(d[[group]])
  figures <- list(
    row("Observations", nrow(d)),
    row("Groups", length(sizes)),
    row("Smallest group", min(sizes)),
    row("Largest group", max(sizes)),
    row("Log likelihood", c(logLik(fit))),
    row("Intraclass correlation", variances[1] / sum(variances))
  )
  if (is.null(cluster)) {
    chi2 <- 2 * c(logLik(fit) - logLik(lm(formula, d), REML = reml))
    figures <- c(figures, list(row("LR test against regress", chi2), row("Prob, against regress", pchisq(chi2, 1, lower.tail = FALSE) / 2)))
  } else {
    scores <- jacobian(function(p) densities(fit, tail(p, 2), head(p, -2))$each, c(b, variances))
    totals <- rowsum(scores, tapply(d[[cluster]], d[[group]], min))
    variance <- variance %*% crossprod(totals) %*% variance * nrow(totals) / (nrow(totals) - 1)
  }
  names <- c(named(names(b)), paste0("var(", c(group, "residual"), ")"))
  case(c(families, command), coefficient_rows(names, c(b, variances), variance), figures, tolerance = 1e-5)
}

check("mixed y age x i.region || site:", y ~ age + x + region, "site")
check("mixed y age x i.region || site:, reml", y ~ age + x + region, "site", reml = TRUE)
stopifnot(min(table(people$family)) == 1)
check("mixed y age x size || family:, mle", y ~ age + x + size, "family")
check("mixed y age x size if female == 1 || family:, reml", y ~ age + x + size, "family", people[people$female == 1, ], reml = TRUE)
check("mixed y || region: in 1/300", y ~ 1, "region", people[1:300, ])
check("mixed y age x || site:, noconstant reml", y ~ 0 + age + x, "site", reml = TRUE)
check("mixed y age x size || family:, robust", y ~ age + x + size, "family", cluster = "family")
check("mixed y age x size || family:, cluster(site)", y ~ age + x + size, "family", cluster = "site")
expanded <- people[rep(seq_len(nrow(people)), people$copies), ]
check("mixed y age x [fweight=copies] || family:, reml", y ~ age + x, "family", expanded, reml = TRUE)
check("mixed y age x [fweight=copies] || family:, robust", y ~ age + x, "family", expanded, cluster = "family")

# nlme's intervals are for standard deviations, from a rougher second derivative.
bounds <- nlme::intervals(nlme::lme(y ~ age + x, people, ~ 1 | site, method = "ML", na.action = na.omit), 0.9)
interval <- function(name, sd) row(name, sd[2]^2, NA, NA, NA, sd[c(1, 3)]^2)
case(
  "mixed y age x || site:, level(90)",
  interval("var(site)", unlist(bounds$reStruct)),
  interval("var(residual)", c(bounds$sigma)),
  tolerance = 2e-3
)

# On the boundary.
d <- transform(people[complete.cases(people[c("y", "x")]), ], turn = id %% 3)
fit <- lmer(y ~ x + (1 | turn), d, REML = FALSE, control = tight)
stopifnot(isSingular(fit))
case(
  c("generate turn = mod(id, 3)", "mixed y x || turn:"),
  coefficient_rows(c("intercept", "x"), fixef(fit), vcov(fit)),
  row("var(turn)", 0),
  row("var(residual)", sigma(fit)^2, sigma(fit)^2 * sqrt(2 / nrow(d))),
  row("Log likelihood", c(logLik(fit)))
)

# The slope is 1 within the sites and -1 between them, so the likelihood has two maxima. The noise decides which is the higher.
d <- transform(people, level = 3 * (site - 15))
d$u <- d$level + d$z1
for (noise in c(0.5, 3)) {
  d$v <- d$z1 - d$level + noise * d$z2
  deviance <- lmer(v ~ u + (1 | site), d, REML = FALSE, devFunOnly = TRUE)
  grid <- c(0, exp(seq(-5, 7, 0.05)))
  values <- sapply(grid, deviance)
  stopifnot(sum(diff(sign(diff(c(Inf, values)))) > 0) == 2)
  stopifnot((grid[which.min(values)] > 5) == (noise < 1))
  fit <- lmer(v ~ u + (1 | site), d, REML = FALSE, start = grid[which.min(values)], control = tight)
  case(
    c("generate u = 3 * (site - 15) + z1", sprintf("generate v = z1 - 3 * (site - 15) + %g * z2", noise), "mixed v u || site:"),
    coefficient_rows(c("intercept", "u"), fixef(fit), vcov(fit)),
    row("Log likelihood", c(logLik(fit))),
    tolerance = 1e-5
  )
}

write_cases("mixed.json")
