# ivregress gmm, cfregress, estat overid and estat endogenous.
source("common.R")
source("draws.R")
suppressMessages({
  library(AER)
  library(gmm)
})
people <- read_data("people.csv")
d <- people[complete.cases(people[c("y", "age", "x", "region")]), ]
model <- "y age i.region (x = z1 z2 female)"
matrices <- function(d) list(X = model.matrix(~ age + region + x, d), Z = model.matrix(~ age + region + z1 + z2 + female, d))
named_rows <- function(b, variance) coefficient_rows(term_names(rownames(as.matrix(b))), b, variance)

two_steps <- function(d, groups = seq_len(nrow(d)), k = 1) {
  m <- matrices(d)
  ZX <- crossprod(m$Z * k, m$X)
  estimate <- function(W) solve(t(ZX) %*% W %*% ZX, t(ZX) %*% W %*% crossprod(m$Z * k, d$y))
  totals <- function(b) rowsum(m$Z * k * drop(d$y - m$X %*% b), groups)
  W <- solve(crossprod(totals(estimate(solve(crossprod(m$Z * k, m$Z))))))
  b <- estimate(W)
  gain <- solve(t(ZX) %*% W %*% ZX, t(ZX) %*% W)
  list(b = b, variance = gain %*% crossprod(totals(b)) %*% t(gain), j = drop(colSums(totals(b)) %*% W %*% colSums(totals(b))))
}
check_gmm <- function(options, fit) {
  case(paste0("ivregress gmm ", model, options), named_rows(fit$b, fit$variance))
  case(c(paste0("ivregress gmm ", model, options), "estat overid"), row("Hansen J chi2", fit$j, 2))
}
packaged <- gmm(y ~ age + region + x, ~ age + region + z1 + z2 + female, data = d, vcov = "MDS", centeredVcov = FALSE)
stopifnot(max(abs(coef(packaged) - two_steps(d)$b)) < 1e-9, abs(specTest(packaged)$test[1] - two_steps(d)$j) < 1e-8)
check_gmm("", two_steps(d))
check_gmm(", cluster(site)", two_steps(d, d$site))
check_gmm(" [pweight=w]", two_steps(d[d$w > 0, ], k = d$w[d$w > 0]))
check_gmm(" [fweight=copies]", two_steps(d[rep(seq_len(nrow(d)), d$copies), ]))
replicates <- t(vapply(1:10, function(r) with(list(e = resample(d, "site", 7, 1, r)), drop(two_steps(e, e$draw)$b)), numeric(6)))
case(paste0("ivregress gmm ", model, ", vce(bootstrap, reps(10) seed(7) cluster(site))"), named_rows(two_steps(d, d$site)$b, cov(replicates)))

fit <- ivreg(y ~ age + region + x | age + region + z1 + z2 + female, data = d)
n <- nrow(d)
plain <- summary(fit, diagnostics = TRUE)$diagnostics
sargan <- plain["Sargan", "statistic"]
case(c(paste("ivregress 2sls", model), "estat overid"), row("Sargan chi2", sargan, 2, plain["Sargan", "p-value"]),
     row("Basmann chi2", sargan * (n - 8) / (n - sargan)))

# Wooldridge's test regresses 1 on the residuals times what the fitted regressors leave of two of the instruments.
left <- resid(lm(cbind(z1, z2) ~ 0 + model.matrix(fit, "projected"), d)) * resid(fit)
case(c(paste0("ivregress 2sls ", model, ", robust"), "estat overid"), row("Score chi2", n - deviance(lm(rep(1, n) ~ 0 + left))))
case(c(paste0("ivregress 2sls ", model, ", cluster(site)"), "estat overid"), row("Score chi2", 30 - deviance(lm(rep(1, 30) ~ 0 + rowsum(left, d$site)))))

d$v <- resid(lm(x ~ age + region + z1 + z2 + female, d))
control <- lm(y ~ age + region + x + v, d)
durbin <- n * (1 - deviance(control) / deviance(lm(y ~ age + region + x, d)))
for (command in c("ivregress 2sls", "cfregress")) {
  after <- function(options) c(paste0(command, " ", model, options), "estat endogenous")
  case(after(""), row("Wu-Hausman F", plain["Wu-Hausman", "statistic"], 1, plain["Wu-Hausman", "p-value"]), row("Durbin chi2", durbin))
  case(after(", robust"), row("Wu-Hausman F", coef(control)[["v"]]^2 / vcovHC(control, "HC1")["v", "v"]))
  case(after(", cluster(site)"), row("Wu-Hausman F", coef(control)[["v"]]^2 / vcovCL(control, d$site, "HC1")["v", "v"]))
}
both <- summary(ivreg(y ~ age + x + cost + factor(wave) | age + z1 + z2 + female + factor(wave), data = d), diagnostics = TRUE)$diagnostics
absorbed <- "ivregress 2sls y age (x cost = z1 z2 female) if region != null, absorb(wave)"
case(c(absorbed, "estat endogenous"), row("Wu-Hausman F", both["Wu-Hausman", "statistic"], 2))
for (command in c("ivregress gmm", "cfregress")) {
  strength <- summary(fit, function(x, ...) vcovHC(x, "HC1"), diagnostics = TRUE)$diagnostics["Weak instruments", "statistic"]
  case(c(paste0(command, " ", model, ", robust"), "estat firststage"), row("x", NA, NA, NA, NA, strength))
}

variance <- vcov(fit) * (n - 6) / n
case(paste("cfregress", model), named_rows(coef(fit), variance), row("cf:x", coef(control)[["v"]], sqrt(variance[6, 6] + deviance(control) / n / sum(d$v^2))))
case(paste0("cfregress ", model, ", cluster(site)"), named_rows(coef(fit), vcovCL(fit, d$site, "HC0", cadjust = FALSE)))

# With as many instruments as it needs, the control function's sandwich is that of both stages' equations together.
Z <- model.matrix(~ age + z1, d)
equations <- function(b) {
  v <- drop(d$x - Z %*% b[1:3])
  X <- cbind(1, d$age, d$x, v)
  cbind(Z * v, X * drop(d$y - X %*% b[4:7]))
}
first <- lm(x ~ age + z1, d)
b <- unname(c(coef(first), coef(lm(y ~ age + x + resid(first), d))))
bread <- solve(numDeriv::jacobian(function(b) colSums(equations(b)), b))
variance <- (bread %*% crossprod(equations(b)) %*% t(bread))[4:7, 4:7]
case("cfregress y age if region != null, endog(x) iv(z1) robust", coefficient_rows(c("intercept", "age", "x", "cf:x"), b[4:7], variance))

write_cases("instruments.json")
