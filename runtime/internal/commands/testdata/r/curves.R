# qreg, nl, lowess, regress with gls(), and the diagnostics of regress, did and the models of counts.
source("common.R")
source("draws.R")
suppressMessages({
  library(quantreg)
  library(sandwich)
})
people <- read_data("people.csv")
complete <- function(...) people[complete.cases(people[c(...)]), ]
named_rows <- function(b, variance) coefficient_rows(term_names(names(b)), b, variance)

# quantreg's summary() takes the root of the machine's precision from each difference, which is within the tolerance.
d <- complete("y", "age", "x", "z1")
for (q in c(0.1, 0.5, 0.83)) {
  fit <- rq(y ~ age + x + z1, q, d)
  X <- model.matrix(~ age + x + z1, d)
  h <- bandwidth.rq(q, nrow(d))
  spread <- drop(X %*% (coef(rq(y ~ age + x + z1, q + h, d)) - coef(rq(y ~ age + x + z1, q - h, d)))) / (2 * h)
  raw <- suppressWarnings(rq(y ~ 1, q, d))$rho
  command <- sprintf("qreg y age x z1, quantile(%g)", q)
  case(command, named_rows(coef(fit), q * (1 - q) * mean(spread)^2 * solve(crossprod(X))), row("Pseudo R-squared", 1 - fit$rho / raw))
  robust <- suppressWarnings(summary(fit, se = "nid", covariance = TRUE))
  case(paste(command, "robust"), named_rows(coef(fit), robust$cov), tolerance = 1e-5)
  totals <- rowsum(X * (q - (resid(fit) < -1e-9)), d$site)
  case(paste(command, "cluster(site)"), named_rows(coef(fit), robust$Hinv %*% crossprod(totals) %*% robust$Hinv * 30 / 29), tolerance = 1e-5)
  case(c(command, "estat residuals"), row("Count", nrow(d)), row("Mean", mean(resid(fit))), row("SD", sd(resid(fit))), row("Max", max(resid(fit))))
}
expanded <- d[rep(seq_len(nrow(d)), d$copies), ]
fit <- rq(y ~ 0 + age + x, 0.3, expanded)
case("qreg y age x [fweight=copies], q(30) noconstant robust", named_rows(coef(fit), suppressWarnings(summary(fit, "nid", TRUE))$cov), tolerance = 1e-5)
fit <- rq(y ~ age + x, 0.6, d[d$w > 0, ], weights = w)
case("qreg y age x if z1 != null [pweight=w], q(0.6)", Map(row, term_names(names(coef(fit))), coef(fit), USE.NAMES = FALSE))
replicates <- t(vapply(1:20, function(r) coef(rq(y ~ x + z1, 0.437, resample(d, "site", 7, 1, r))), numeric(3)))
case("qreg y x z1 if age != null, q(0.437) vce(bootstrap, reps(20) seed(7) cluster(site))", named_rows(coef(rq(y ~ x + z1, 0.437, d)), cov(replicates)))

# Where ties leave the coefficients open, the least loss is still one number.
d <- complete("age", "region")
fit <- suppressWarnings(rq(visits ~ age + region * female, 0.7, d))
case("qreg visits age i.region##i.female, q(0.7)", row("Sum of deviations", fit$rho), tolerance = 1e-10)

d <- complete("age", "x")
curve <- deriv(~ a * exp(b * x) + c * years^p, c("a", "b", "c", "p"), c("a", "b", "c", "p", "x", "years"))
control <- nls.control(500, 1e-9, warnOnly = TRUE)
start <- list(a = 100, b = 0.1, c = 10, p = 1)
d$spent <- d$cost + 40 * d$years^1.5
fit <- suppressWarnings(nls(spent ~ curve(a, b, c, p, x, years), d, start, control))
making <- "generate spent = cost + 40 * years^1.5 if age != null"
command <- "nl spent = a * exp(b * x) + c * years^p%s, params(a b c p) start(100 0.1 10 1)%s"
linear <- lm(resid(fit) ~ 0 + fit$m$gradient())
case(c(making, sprintf(command, "", "")), named_rows(coef(fit), vcov(fit)), row("R-squared", 1 - deviance(fit) / sum((d$spent - mean(d$spent))^2)))
case(c(making, sprintf(command, "", " robust noconstant")), named_rows(coef(fit), vcovHC(linear, "HC1")), row("R-squared", 1 - deviance(fit) / sum(d$spent^2)))
case(c(making, sprintf(command, "", " cluster(site)")), named_rows(coef(fit), vcovCL(linear, d$site, "HC1")))
case(c(making, sprintf(command, "", ""), "predict fitted if e(sample), xb", "summarize fitted"), summary_row("fitted", c(fitted(fit))))
average <- function(b) mean(b[1] * b[2] * exp(b[2] * d$x))
slope <- numDeriv::grad(average, coef(fit))
case(c(making, sprintf(command, "", ""), "margins, dydx(x)"), row("x", average(coef(fit)), sqrt(drop(slope %*% vcov(fit) %*% slope))))
fit <- suppressWarnings(nls(spent ~ curve(a, b, c, p, x, years), d[d$w > 0, ], start, control, weights = w))
case(c(making, sprintf(command, " [aweight=w]", "")), named_rows(coef(fit), vcov(fit)))

# The power of a count of 0 has no derivative by the rules of calculus.
fit <- nls(y ~ a + b * visits^p, complete("y"), list(a = 9, b = 1, p = 0.5), nls.control(500, 1e-8, nDcentral = TRUE))
case("nl y = a + b * visits^p, params(a b p) start(9 1 0.5)", named_rows(coef(fit), vcov(fit)), tolerance = 1e-5)

for (along in c("x", "age", "wave")) {
  for (share in c(2 / 3, 0.1, 1)) {
    d <- complete("y", along)
    d <- d[d$site > 2, ]
    smooth <- lowess(d[[along]], d$y, share, delta = 0)$y[rank(d[[along]], ties.method = "first")]
    command <- paste0("lowess y ", along, " if site > 2, gen(smooth)", if (share != 2 / 3) paste0(" bandwidth=", share))
    case(c(command, "generate placed = smooth * id", "summarize smooth placed"), summary_row("smooth", smooth), summary_row("placed", smooth * d$id))
  }
}

fit <- lm(y ~ age + x + region, people, weights = 1 / years)
case("regress y age x i.region, gls(years)", named_rows(coef(fit), vcov(fit)), row("R-squared", summary(fit)$r.squared))
case("regress y age x i.region, gls(years) robust", named_rows(coef(fit), vcovHC(fit, "HC1")))
d <- transform(complete("y", "age", "x", "region"), guess = fitted(fit))
powers <- anova(fit, update(fit, ~ . + poly(guess, 4)[, 2:4], data = d))
case(c("regress y age x i.region, gls(years)", "estat ovtest"), row("F", powers$F[2]))
for (terms in c("", ", noconstant")) {
  fit <- lm(if (terms == "") cost ~ age + x else cost ~ 0 + age + x, people)
  reset <- lmtest::resettest(fit, 2:4)
  e <- resid(fit)
  case(c(paste0("regress cost age x", terms), "estat ovtest"), row("F", reset$statistic), row("Residual df", reset$parameter[2]),
       row("Prob > F", reset$p.value))
  case(c(paste0("regress cost age x", terms), "estat residuals"), row("SD", sd(e)), row("Min", min(e)), row("Median", median(e)), row("Max", max(e)))
}
e <- resid(lm(y ~ x + factor(site), expanded))
case(c("regress y x if age != null [fweight=copies], absorb(site)", "estat residuals"), row("Count", length(e)), row("SD", sd(e)), row("Median", median(e)))

fit_rows <- function(fit) list(row("Deviance", deviance(fit), fit$df.residual), row("Pearson chi2", sum(resid(fit, "pearson")^2)))
tight <- glm.control(1e-13, 200)
case(c("poisson visits age x, exposure(years)", "estat gof"), fit_rows(glm(visits ~ age + x + offset(log(years)), poisson, people, control = tight)))
case(c("poisson visits x if y + age != null [fweight=copies]", "estat gof"), fit_rows(glm(visits ~ x, poisson, expanded, control = tight)))
case(c("poisson visits x, absorb(wave)", "estat gof"), fit_rows(glm(visits ~ x + factor(wave), poisson, people, control = tight)))
case(c("nbreg visits age x", "estat gof"), fit_rows(MASS::glm.nb(visits ~ age + x, people, control = tight)))

d <- transform(complete("y", "age"), late = wave > 2018)
means <- tapply(d$y * d$w, d[c("female", "late")], sum) / tapply(d$w, d[c("female", "late")], sum)
case(
  c("generate late = wave > 2018", "did y age [aweight=w], treat(female) post(late)", "estat did"),
  row("Treated", "Before", sum(d$female & !d$late & d$w > 0), means[2, 1]), row("Change of the controls", diff(means[1, ])),
  row("Difference in differences", diff(means[2, ]) - diff(means[1, ]))
)

write_cases("curves.json")
