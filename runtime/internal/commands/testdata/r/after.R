# What follows a model. Margins come from marginaleffects, functions of coefficients from car, and predictions from each model's own predict.
# Where marginaleffects has no such margin, the average is taken of R's predictions and differentiated by numDeriv.
source("common.R")
suppressMessages({
  library(marginaleffects)
  library(numDeriv)
  library(survival)
})
options(marginaleffects_numDeriv = list(method = "Richardson"))
people <- read_data("people.csv")
complete <- function(...) {
  d <- people[complete.cases(people[c(...)]), ]
  transform(d, region = factor(region), sex = factor(female), grade = factor(grade), mode = factor(mode))
}
tight <- glm.control(1e-14, 200)
rows_of <- function(names, found) lapply(seq_len(nrow(found)), function(i) row(names[i], found$estimate[i], found$std.error[i]))
# Its derivatives by a variable are differences, which leave the standard errors about five digits.
loose <- 2e-5

d <- complete("age", "x", "region")
fit <- glm(yes ~ age + I(age^2) + x * region + sex, binomial, d, control = tight)
logit <- "logit yes c.age##c.age c.x##i.region i.female"
case(c(logit, "margins"), rows_of("overall", avg_predictions(fit)))
found <- avg_predictions(fit, variables = list(region = levels(d$region), sex = levels(d$sex), age = c(30, 45, 60)))
case(c(logit, "margins region#female, at(age=(30(15)60))"), rows_of(with(found, paste0("region=", region, "#female=", sex, "#age=", age)), found))
found <- avg_predictions(fit, newdata = subset(d, wave > 2016), by = c("stratum", "sex"))
case(
  c(logit, "generate late = wave > 2016", "margins if late, over(stratum female)"),
  rows_of(with(found, paste0("stratum=", stratum, "#female=", sex)), found)
)
effect_names <- function(found) with(found, ifelse(contrast == "dY/dX", term, paste0(sub("sex", "female", term), "=", sub(" .*", "", contrast))))
found <- avg_slopes(fit)
case(c(logit, "margins, dydx(*)"), rows_of(effect_names(found), found), tolerance = loose)
found <- avg_slopes(fit, variables = c("x", "sex"), by = "region")
case(c(logit, "margins, dydx(x female) over(region)"), rows_of(paste0(effect_names(found), "@region=", found$region), found), tolerance = loose)
found <- avg_predictions(fit, newdata = transform(d, x = 0.5, region = factor("west", levels(region))), conf_level = 0.9)
case(
  c(logit, "margins, at(x=0.5 region=west) at(age=20) level(90)"),
  with(found, row("x=0.5#region=west", estimate, std.error, statistic, NA, conf.low, conf.high)),
  rows_of("age=20", avg_predictions(fit, newdata = transform(d, age = 20)))
)

by_delta <- function(name, of, b, variance) {
  slopes <- grad(of, b)
  row(name, of(b), sqrt(drop(slopes %*% variance %*% slopes)))
}
# At the means, a square is that of the mean, and an indicator is its share.
shares <- prop.table(table(d$region))[-1]
at_means <- function(b, age = mean(d$age)) plogis(sum(b * c(1, age, age^2, mean(d$x), shares, mean(d$female), mean(d$x) * shares)))
case(c(logit, "margins, atmeans"), by_delta("overall", at_means, coef(fit), vcov(fit)))
case(
  c(logit, "margins, dydx(age) atmeans"),
  by_delta("age", function(b) dlogis(qlogis(at_means(b))) * sum(b[2:3] * c(1, 2 * mean(d$age))), coef(fit), vcov(fit))
)

b <- setNames(coef(fit), paste0("b", seq_along(coef(fit))))
by_car <- function(name, expression) with(car::deltaMethod(b, expression, unname(vcov(fit)), level = 0.9), row(name, Estimate, SE))
case(
  c(
    logit,
    "scalar step = 10",
    paste(
      "nlcom (peak: -_b[age] / (2 * _b[age#age])) (exp(step * _b[age])) (chance: invlogit(_b[_cons] + _b[1.female]) - normal(_b[x]))",
      "(mixed: sqrt(abs(_b[female=1])) ^ _b[x] * ln(e(N) * _b[x])) (odds: logit(_b[x] / 4) + normalden(_b[x]) + log10(_b[x]))"
    )
  ),
  by_car("peak", "-b2 / (2 * b3)"),
  by_car("_nl_2", "exp(10 * b2)"),
  by_car("chance", "1 / (1 + exp(-b1 - b8)) - pnorm(b4)"),
  by_car("mixed", sprintf("sqrt(sqrt(b8^2)) ^ b4 * log(%d * b4)", nrow(d))),
  by_car("odds", "log(b4 / (4 - b4)) + dnorm(b4) + log(b4) / log(10)")
)
ratio <- car::deltaMethod(b, "10 * b2 + b4", unname(vcov(fit)), level = 0.8)
case(
  c(logit, "lincom 10 * age + x, or level(80)"),
  row("Odds Ratio", exp(ratio$Estimate)),
  row("Lower 80%", exp(ratio[[3]])),
  row("Upper 80%", exp(ratio[[4]]))
)

# Predictions of the first rows that have them.
predicted <- function(commands, names, ...) {
  values <- cbind(...)
  case(c(commands, paste("list id", names, "if e(sample) & id < 9")), lapply(which(d$id < 9), function(i) row(d$id[i], values[i, ])))
}
linear <- predict(fit, se.fit = TRUE)
predicted(c(logit, "predict index, xb", "predict error, stdp"), "index error", linear$fit, linear$se.fit)

d <- complete("y", "x", "region")
fit <- lm(y ~ poly(wave, 3) + region * sex + x:factor(stratum), d)
predicted(
  c("regress y wave wave#wave wave#wave#wave i.region##i.female c.x#i.stratum", "predict error, stdp"),
  "error",
  predict(fit, se.fit = TRUE)$se.fit
)

# The cell of the two bases is empty, so another is omitted. Only margins that would put rows in the empty one depend on which.
d <- subset(complete("y", "age", "region"), region != "east" | female == 1)
fit <- lm(y ~ 0 + interaction(region, sex, drop = TRUE) + age, d)
average <- function(name, rows) {
  weights <- c(table(factor(paste(rows$region, rows$sex, sep = "."), fit$xlevels[[1]])) / nrow(rows), mean(rows$age))
  row(name, sum(weights * coef(fit)), sqrt(drop(weights %*% vcov(fit) %*% weights)))
}
case(
  c('regress y i.region##i.female age if region != "east" | female == 1', "margins region female"),
  average("region=west", transform(d, region = "west")),
  average("female=1", transform(d, sex = 1))
)

d <- subset(complete("age", "x", "region"), w > 0)
fit <- glm(visits ~ age + x + region + offset(log(years)), quasipoisson, d, weights = w, control = tight)
variance <- sandwich::sandwich(fit) * nrow(d) / (nrow(d) - 1)
poisson <- "poisson visits age x i.region [pweight=w], exposure(years)"
found <- avg_predictions(fit, variables = "region", vcov = variance, wts = "w")
case(c(poisson, "margins region"), rows_of(paste0("region=", found$region), found))
case(
  c(poisson, "margins, predict(n nooffset)"),
  rows_of("overall", avg_predictions(fit, newdata = transform(d, years = 1), vcov = variance, wts = "w"))
)
found <- avg_slopes(fit, variables = c("x", "years"), newdata = d, vcov = variance, wts = "w")
case(c(poisson, "margins, dydx(x years)"), rows_of(found$term, found), tolerance = loose)
predicted(
  c(poisson, "predict count, n", "predict rate, nooffset", "predict index, xb", "predict miss, residuals"),
  "count rate index miss",
  fitted(fit),
  fitted(fit) / d$years,
  predict(fit),
  d$visits - fitted(fit)
)

d <- complete("age", "x")
fit <- glm(cost ~ age + x, Gamma, d, control = tight)
gamma <- "glm cost age x, family(gamma)"
predicted(c(gamma, "predict mean, mu"), "mean", fitted(fit))
found <- avg_slopes(fit)
case(c(gamma, "estat margins"), rows_of(found$term, found), tolerance = loose)
fit <- glm(yes ~ age + x + offset(z1), binomial("cloglog"), d, control = tight)
predicted(c("glm yes age x, family(binomial) link(cloglog) offset(z1)", "predict chance"), "chance", fitted(fit))

d <- complete("grade", "age", "x", "region")
for (link in c("logit", "probit")) {
  fit <- ordinal::clm(grade ~ age + x + region, data = d, link = link, control = list(gradTol = 1e-10))
  chances <- function(b, rows) {
    fit$coefficients[] <- fit$par[] <- b
    predict(fit, rows[c("age", "x", "region")])$fit
  }
  ordered <- paste0("o", link, " grade age x i.region")
  predicted(c(ordered, "predict p*", "predict top, outcome(5)"), "p1 p2 p3 p4 top", chances(coef(fit), d), chances(coef(fit), d)[, 4])
  south <- transform(d, region = factor("south", levels(region)))
  case(
    c(ordered, "margins region"),
    lapply(1:4, function(j) {
      by_delta(paste0(levels(d$grade)[j], ":region=south"), function(b) mean(chances(b, south)[, j]), coef(fit), vcov(fit))
    })
  )
  slope <- function(b) mean(chances(b, transform(d, x = x + 1e-3))[, 3] - chances(b, transform(d, x = x - 1e-3))[, 3]) / 2e-3
  case(c(ordered, "margins, dydx(x) predict(outcome(3))"), by_delta("3:x", slope, coef(fit), vcov(fit)), tolerance = loose)
}
case(c(ordered, "nlcom (gap: (_b[/cut2] - _b[cut1]) / _b[x])"), by_delta("gap", function(b) unname((b[2] - b[1]) / b[5]), coef(fit), vcov(fit)))

d <- complete("mode", "age", "x")
fit <- nnet::multinom(mode ~ age + x + sex, d, reltol = 1e-16, maxit = 2000, Hess = TRUE, trace = FALSE)
mlogit <- "mlogit mode age x i.female, baseoutcome(bus)"
found <- avg_slopes(fit, variables = c("x", "sex"))
case(c(mlogit, "margins, dydx(x female)"), rows_of(paste0(found$group, ":", effect_names(found)), found), tolerance = loose)
design <- model.matrix(~ age + x + sex, d)
predicted(
  c(mlogit, "predict bus car walk", "predict index, xb outcome(walk)", "predict error, stdp outcome(#3)"),
  "bus car walk index error",
  fitted(fit),
  design %*% coef(fit)["walk", ],
  sqrt(rowSums(design %*% vcov(fit)[5:8, 5:8] * design))
)
case(c(mlogit, "nlcom _b[car:x] / _b[walk:x]"), by_delta("_nl_1", function(b) b[3] / b[7], c(t(coef(fit))), vcov(fit)))

d <- complete("time", "age", "x")
fit <- coxph(Surv(time, died) ~ age + x, d, ties = "breslow")
cox <- c("stset time, failure(died)", "stcox age x")
hazards <- function(b) c(exp(cbind(d$age, d$x) %*% b))
predicted(c(cox, "predict hazard, hr"), "hazard", hazards(coef(fit)))
case(c(cox, "margins"), by_delta("overall", function(b) mean(hazards(b)), coef(fit), vcov(fit)))

write_cases("after.json")
