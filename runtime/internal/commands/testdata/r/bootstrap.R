# vce(bootstrap). The draws are part of what TabDat promises, so this script makes the very same resamples from their definition,
# and refits each with R's packages. The last case compares with the boot package's own draws, to within their noise.
source("common.R")
source("draws.R")
people <- read_data("people.csv")

complete <- function(...) people[complete.cases(people[c(...)]), ]

# The fitter gives named estimates, with NA for one that it lacks.
check <- function(commands, d, fitter, cluster = NULL, reps = 20, seed = 7, turn = 1, tolerance = 1e-6, more = function(b, v) NULL) {
  b <- fitter(transform(d, draw = if (is.null(cluster)) 0 else d[[cluster]]))
  all <- na.omit(do.call(rbind, lapply(seq_len(reps), function(r) fitter(resample(d, cluster, seed, turn, r)))))
  rows <- c(coefficient_rows(names(b), b, cov(all)), list(row("Replications", nrow(all))), more(b, cov(all)))
  case(commands, rows, tolerance = tolerance)
}
boot <- "vce(bootstrap, reps(20) seed(7))"
by_site <- "vce(bootstrap, reps(20) seed(7) cluster(site))"
named <- function(b) setNames(b, sub("^region", "region=", sub("(Intercept)", "intercept", names(b), fixed = TRUE)))
tight <- glm.control(1e-14, 200)

d <- complete("y", "age", "x", "region")
linear <- function(d) named(coef(lm(y ~ age + x + region, d)))
wald <- function(b, v) {
  z <- b["x"] / sqrt(v["x", "x"])
  list(row("Wald chi2", drop(b[-1] %*% solve(v[-1, -1], b[-1]))), row("x", NA, NA, z, 2 * pnorm(-abs(z)), b["x"] * (1 + c(-1, 1) * qnorm(0.975) / z)))
}
check(paste("regress y age x i.region,", boot), d, linear, more = wald)
check("regress y age x i.region, vce(boot) reps(30) seed(-2) cluster(site)", d, linear, "site", 30, -2, more = wald)
check(
  c("seed 5", "generate u = runiform()", paste("regress y x,", boot), "regress y age x i.region, vce(bootstrap)"),
  d,
  linear,
  reps = 50,
  seed = 5,
  turn = 2
)
check(paste("regress y age x i.region [aweight=w],", boot), d[d$w > 0, ], function(d) named(coef(lm(y ~ age + x + region, d, weights = w))))
expanded <- d[rep(seq_len(nrow(d)), d$copies), ]
with_copies <- function(d) named(coef(lm(y ~ age + x + region + copies, d)))
check(paste("regress y age x i.region copies [fweight=copies],", boot), expanded, with_copies)
check(paste("regress y age x i.region copies [fweight=copies],", by_site), expanded, with_copies, "site")
check(c("panel site id", paste("regress y age x i.region,", boot)), d, linear, "site")
check(c("generate rare = id == 3 | id == 5", paste("regress y age x i.region rare,", boot)), transform(d, rare = 0 + (id %in% c(3, 5))), function(d) {
  named(coef(lm(y ~ age + x + region + rare, d)))
})

d <- complete("y", "age", "x")
slopes <- function(formula) function(d) coef(lm(formula, d))[c("age", "x")]
check(paste("regress y age x, absorb(site wave)", by_site), d, slopes(y ~ age + x + factor(draw) + factor(wave)), "site")
check(paste("regress y age x, absorb(site)", boot), d, slopes(y ~ age + x + factor(site)))
check(c("xtset site", paste("xtreg y age x, fe", boot)), d, slopes(y ~ age + x + factor(draw)), "site")
check(
  paste("ivregress 2sls y age, endog(x) iv(z1 z2)", by_site),
  d,
  function(d) named(coef(AER::ivreg(y ~ age + x | age + z1 + z2, data = d))),
  "site"
)

# Swamy and Arora's estimator, whose variances would be wrong if a site that is drawn twice stayed one.
random_effects <- function(d) {
  within <- sigma(lm(y ~ age + x + factor(draw), d))^2
  between <- sigma(lm(y ~ age + x, aggregate(cbind(y, age, x) ~ draw, d, mean)))^2
  effects <- max(0, between - within * mean(1 / table(d$draw)))
  theta <- 1 - sqrt(within / (ave(d$y, d$draw, FUN = length) * effects + within))
  less <- apply(cbind(y = d$y, intercept = 1, age = d$age, x = d$x), 2, function(v) v - theta * ave(v, d$draw))
  lm.fit(less[, -1], less[, 1])$coefficients
}
check(c("xtset site", paste("xtreg y age x, re", boot)), d, random_effects, "site")

for (reml in c(FALSE, TRUE)) {
  check(
    paste("mixed y age x || site:,", boot, if (reml) "reml"),
    d,
    function(d) {
      fit <- lme4::lmer(y ~ age + x + (1 | draw), d, REML = reml, control = lme4::lmerControl("bobyqa", optCtrl = list(rhoend = 1e-12)))
      c(named(lme4::fixef(fit)), setNames(as.data.frame(lme4::VarCorr(fit))$vcov, c("var(site)", "var(residual)")))
    },
    "site",
    tolerance = 1e-5
  )
}
check(paste("regress y age x, cluster(stratum#unit)", boot), transform(d, cell = paste(stratum, unit)), slopes(y ~ age + x), "cell")

check(
  paste("ivregress 2sls y age (x = z1 z2), absorb(site#female) small", by_site),
  d,
  function(d) {
    coef(AER::ivreg(y ~ age + x + paste(draw, female) | age + z1 + z2 + paste(draw, female), data = d))[c("age", "x")]
  },
  "site"
)
for (option in c(boot, by_site)) {
  check(
    paste("poisson visits age x, absorb(site wave)", option),
    complete("age", "x"),
    function(d) {
      coef(fixest::fepois(visits ~ age + x | site + wave, d, glm.tol = 1e-12, fixef.tol = 1e-11, notes = FALSE))
    },
    if (option == by_site) "site"
  )
}

d <- complete("y", "region")
check(
  paste("mean y if region != null, over(female)", by_site),
  d,
  function(d) setNames(tapply(d$y, d$female, mean), paste0("y@female=", 0:1)),
  "site"
)
check(paste("total y if region != null,", by_site), d, function(d) c(y = sum(d$y)), "site")
check(paste("proportion region if y != null [fweight=copies],", boot), d[rep(seq_len(nrow(d)), d$copies), ], function(d) {
  shares <- prop.table(table(d$region))
  setNames(c(shares), paste0("region=", names(shares)))
})

library(survival)
cox <- function(formula) function(d) coef(coxph(formula, d, control = coxph.control(1e-11, 1e-13)))
d <- complete("time", "age", "x")
check(c("stset time, failure(died)", paste("stcox age x, nohr efron", boot)), d, cox(Surv(time, died) ~ age + x))
check(
  c("stset time, failure(died)", paste("stcox age x, nohr efron strata(site)", by_site)),
  d,
  cox(Surv(time, died) ~ age + x + strata(draw)),
  "site"
)

check(
  paste("logit yes age x i.region,", by_site),
  complete("age", "x", "region"),
  function(d) named(coef(glm(yes ~ age + x + region, binomial, d, control = tight))),
  "site"
)
check(paste("glm cost x, family(gamma) link(log)", boot), complete("x"), function(d) named(coef(glm(cost ~ x, Gamma("log"), d, control = tight))))
check(
  paste("nbreg visits x, exposure(years)", boot),
  complete("x"),
  function(d) {
    fit <- MASS::glm.nb(visits ~ x + offset(log(years)), d, control = glm.control(1e-12, 200))
    c(named(coef(fit)), alpha = 1 / fit$theta)
  },
  tolerance = 1e-5
)
check(paste("ologit grade age x,", boot), complete("grade", "age", "x"), function(d) {
  setNames(coef(ordinal::clm(factor(grade) ~ age + x, data = d, gradTol = 1e-9)), c("cut1", "cut2", "cut3", "age", "x"))
})

# The most frequent outcome is the base, and in some resamples another is more frequent.
d <- complete("mode", "x")
base <- names(which.max(table(d$mode)))
stopifnot(any(sapply(1:20, function(r) names(which.max(table(resample(d, "site", 7, 1, r)$mode)))) != base))
check(
  paste("mlogit mode x,", by_site),
  d,
  function(d) {
    b <- coef(nnet::multinom(relevel(factor(mode), base) ~ x, d, reltol = 1e-16, maxit = 2000, trace = FALSE))
    setNames(c(t(b)), paste0(rep(rownames(b), each = 2), c(":intercept", ":x")))
  },
  "site",
  tolerance = 1e-5
)

# The powers of a year are so nearly collinear that their covariance matrix, multiplied out, would leave this test no digits.
d <- complete("y")
centred <- function(d) coef(lm(y ~ poly(wave - 2018, 3, raw = TRUE), d))[-1]
all <- t(sapply(1:20, function(r) centred(resample(d, NULL, 7, 1, r))))
case(paste("regress y c.wave##c.wave##c.wave,", boot), row("Wald chi2", drop(centred(d) %*% solve(cov(all), centred(d)))), tolerance = 1e-4)

set.seed(1)
d <- complete("y", "x")
theirs <- boot::boot(d, function(d, rows) coef(lm(y ~ x, d[rows, ])), 5000)
case("regress y x, vce(bootstrap, reps(1000) seed(1))", coefficient_rows(c("intercept", "x"), theirs$t0, cov(theirs$t)), tolerance = 0.07)

write_cases("bootstrap.json")
