# xtdata, xtlogit, xtabond and drdid, on firms.csv.
source("common.R")
source("draws.R")
suppressMessages({
  library(survival)
  library(plm)
  library(DRDID)
})
firms <- read_data("firms.csv")
on_firms <- function(commands, ..., tolerance = 1e-6) case(c("xtset firm year", commands), ..., data = "firms.csv", tolerance = tolerance)
named_rows <- function(b, variance) coefficient_rows(term_names(names(b)), b, variance)
sorted <- firms[order(firms$firm, firms$year), ]

between <- ave(firms$x, firms$firm, FUN = function(x) mean(x, na.rm = TRUE))
on_firms(c("xtdata x y, between", "xtdata x, within", "summarize x_between x_within"),
         summary_row("x_between", between), summary_row("x_within", firms$x - between))

d <- sorted[complete.cases(sorted[c("hired", "x")]), ]
changes <- ave(d$hired, d$firm) %% 1 != 0
conditional <- function(d, ...) clogit(hired ~ x + z + late + strata(firm), d, ..., control = coxph.control(1e-11, 1e-13))
fit <- conditional(d)
command <- "xtlogit hired x z late size%s, fe"
on_firms(
  sprintf(command, ""), named_rows(coef(fit), vcov(fit)), row("Log likelihood", fit$loglik[2]), row("LR chi2", 2 * diff(fit$loglik)),
  row("Observations", sum(changes)), row("Groups", length(unique(d$firm[changes])))
)
on_firms(c(sprintf(command, ""), "count if e(sample)"), row(sum(changes)))
used <- d[changes, ]
xb <- drop(as.matrix(used[c("x", "z", "late")]) %*% coef(fit))
chance <- fitted(glm(hired ~ 0 + factor(firm) + offset(xb), binomial, used, control = glm.control(1e-14)))
on_firms(c(sprintf(command, ""), "predict p if e(sample)", "predict p0 if e(sample), pu0", "summarize p p0"),
         summary_row("p", chance), summary_row("p0", plogis(xb)))

# A firm's score is its total of the terms where it hired, less the mean of that over all its possible choices of years.
scores <- t(vapply(split(used, used$firm), function(one) {
  X <- as.matrix(one[c("x", "z", "late")])
  totals <- apply(combn(nrow(X), sum(one$hired)), 2, function(rows) colSums(X[rows, , drop = FALSE]))
  drop(one$hired %*% X) - drop(totals %*% prop.table(exp(drop(coef(fit) %*% totals))))
}, numeric(3)))
sandwich <- function(scores) vcov(fit) %*% crossprod(scores) %*% vcov(fit) * nrow(scores) / (nrow(scores) - 1)
on_firms(paste(sprintf(command, ""), "robust"), named_rows(coef(fit), sandwich(scores)))
on_firms(paste(sprintf(command, ""), "cluster(sector)"), named_rows(coef(fit), sandwich(rowsum(scores, unique(used$firm) %% 26))))
replicates <- t(vapply(1:10, function(r) coef(conditional(transform(resample(d, "firm", 7, 1, r), firm = draw))), numeric(3)))
on_firms(paste(sprintf(command, ""), "vce(bootstrap, reps(10) seed(7))"), named_rows(coef(fit), cov(replicates)))
copied <- function(d) transform(d[rep(seq_len(nrow(d)), d$copies), ], firm = firm + 1000 * sequence(d$copies))
fit <- conditional(copied(d))
on_firms(sprintf(command, " [fweight=copies]"), named_rows(coef(fit), vcov(fit)), row("Log likelihood", fit$loglik[2]))

dynamic <- function(formula, model, d = firms) suppressWarnings(pgmm(formula, pdata.frame(d, c("firm", "year")), effect = "individual", model = model))
check_dynamic <- function(options, formula, names) {
  command <- paste0("xtabond y x z, ", options)
  one <- dynamic(formula, "onestep")
  two <- dynamic(formula, "twosteps")
  e <- unlist(one$residuals)
  on_firms(paste(command, "robust"), coefficient_rows(names, coef(one), vcovHC(one)), row("Observations", sum(e != 0)))
  on_firms(paste(command, "twostep"), coefficient_rows(names, coef(two), vcov(two)), row("Instruments", sum(colSums(abs(do.call(rbind, two$W))) > 0)))
  on_firms(paste(command, "twostep robust"), coefficient_rows(names, coef(two), vcovHC(two)))
  on_firms(c(paste(command, "twostep"), "estat overid"), row("Hansen J chi2", sargan(two)$statistic))
  serial <- function(fit) lapply(1:2, function(order) row(order, mtest(fit, order, vcov = vcovHC(fit))$statistic))
  on_firms(c(paste(command, "twostep robust"), "estat abond"), serial(two))
  on_firms(c(paste(command, "robust"), "estat abond"), serial(one))
  on_firms(c(command, "predict e if e(sample), residuals", "summarize e"), summary_row("e", e[e != 0]))
}
check_dynamic("", y ~ lag(y, 1) + x + z | lag(y, 2:99), c("L1.y", "x", "z"))
check_dynamic("lags(2) instlag(3)", y ~ lag(y, 1:2) + x + z | lag(y, 3:99), c("L1.y", "L2.y", "x", "z"))
check_dynamic("maxldep(2)", y ~ lag(y, 1) + x + z | lag(y, 2:3), c("L1.y", "x", "z"))
fit <- suppressWarnings(pgmm(y ~ lag(y, 1) + lag(x, 0:1) | lag(y, 2:99), pdata.frame(firms, c("firm", "year")), effect = "twoways", model = "twosteps"))
on_firms("xtabond y L(0/1).x i.year, twostep robust", coefficient_rows(c("L1.y", "x", "L.x"), coef(fit)[1:3], vcovHC(fit)[1:3, 1:3]))

# Each firm's mean before and after, and its earliest row.
collapsed <- function(d) {
  d <- d[complete.cases(d[c("y", "x")]), ]
  means <- tapply(d$y, d[c("firm", "late")], mean)
  first <- d[!duplicated(d$firm), ]
  first <- cbind(first[order(first$firm), ], before = means[, 1], after = means[, 2])
  first[complete.cases(first[c("before", "after")]), ]
}
treatment <- function(estimator, d, weights = NULL) {
  estimator(d$after, d$before, d$aided, model.matrix(~ size + x + kind, d), i.weights = weights, inffunc = TRUE)
}
# DRDID takes the standard deviation of the influence function with the divisor n - 1 in some versions, so its own error is not used.
effect_row <- function(fit, groups = seq_along(fit$att.inf.func), factor = 1) {
  row("ATT", fit$ATT, sqrt(factor * sum(rowsum(c(fit$att.inf.func), groups)^2)) / length(fit$att.inf.func))
}
d <- collapsed(sorted)
estimators <- list(aipw = drdid_panel, or = reg_did_panel, ipw = std_ipw_did_panel)
for (method in names(estimators)) {
  command <- paste0("drdid y size x i.kind%s, treat(aided) post(late) method(", method, ")")
  on_firms(sprintf(command, ""), effect_row(treatment(estimators[[method]], d)), row("Groups", nrow(d)))
  on_firms(paste(sprintf(command, ""), "robust"), effect_row(treatment(estimators[[method]], d)))
  on_firms(paste(sprintf(command, ""), "cluster(sector)"), effect_row(treatment(estimators[[method]], d), d$sector, 26 / 25))
  on_firms(sprintf(command, " [pweight=w]"), effect_row(treatment(estimators[[method]], d, d$w)))
  on_firms(sprintf(command, " [fweight=copies]"), effect_row(treatment(estimators[[method]], collapsed(copied(sorted)))))
}
command <- "drdid y size x i.kind, treat(aided) post(late)"
chances <- fitted(glm(aided ~ size + x + kind, binomial, d, control = glm.control(1e-14)))
on_firms(c(command, "estat drdid"), row("Treated", sum(d$aided)),
         row("Least chance of treatment", min(chances)), row("Greatest chance of treatment", max(chances)))
att <- treatment(drdid_panel, d)$ATT
left <- d$after - d$before - predict(lm(after - before ~ size + x + kind, d[d$aided == 0, ]), d) - att * d$aided
on_firms(c("keep if y + x != null", command, "predict e, residuals", "by firm: keep in 1", "summarize e"), summary_row("e", left))
rows <- sorted[complete.cases(sorted[c("y", "x")]), ]
replicates <- vapply(1:10, function(r) treatment(drdid_panel, collapsed(transform(resample(rows, "firm", 7, 1, r), firm = draw)))$ATT, 0)
on_firms(paste(command, "bootstrap(10) seed(7)"), row("ATT", att, sd(replicates)))

write_cases("panels.json")
