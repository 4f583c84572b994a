# Absorbed effects in poisson and ivregress, and the linear models with each kind of weight and variance.
# Estimates come from lm, glm and AER's ivreg with indicators, sandwiches from the sandwich package, and fixest checks both.
source("common.R")
suppressMessages({
  library(sandwich)
  library(fixest)
  library(AER)
})
setFixest_notes(FALSE)
people <- read_data("people.csv")
people <- transform(
  people,
  cell = ifelse(is.na(region), NA, paste(region, wave)),
  team = id %% 140,
  treated = as.integer(site > 14),
  late = as.integer(wave > 2018)
)
made <- c("generate team = mod(id, 140)", "generate treated = site > 14", "generate late = wave > 2018")

plain <- function(d) transform(d, k = 1)
expanded <- function(d) plain(d[rep(seq_len(nrow(d)), d$copies), ])
sampled <- function(d) transform(d[d$w > 0, ], k = w / mean(w))
variants <- list(
  plain = list(rows = plain),
  robust = list(rows = plain, option = "robust", by = character()),
  cluster = list(rows = plain, option = "cluster(site)", by = "site"),
  two_way = list(rows = plain, option = "cluster(site wave)", by = c("site", "wave")),
  fweight = list(rows = expanded, weight = "[fweight=copies]"),
  fweight_robust = list(rows = expanded, weight = "[fweight=copies]", option = "robust", by = character()),
  fweight_two_way = list(rows = expanded, weight = "[fweight=copies]", option = "cluster(site wave)", by = c("site", "wave")),
  aweight = list(rows = sampled, weight = "[aweight=w]"),
  pweight = list(rows = sampled, weight = "[pweight=w]", by = character()),
  pweight_cluster = list(rows = sampled, weight = "[pweight=w]", option = "cluster(site)", by = "site")
)
typed <- function(command, variant, options = "") sub(", *$", "", paste0(command, " ", variant$weight, ", ", paste(options, variant$option)))
complete <- function(d, names) d[complete.cases(d[names]), ]
indicators <- function(ways) paste(c("", sprintf("factor(%s)", ways)), collapse = " + ")

# The block of some coefficients, with G/(G - 1) for each clustering if `adjusted`, and then without negative eigenvalues.
sandwiched <- function(fit, d, by, names, adjusted = TRUE) {
  variance <- vcovCL(fit, if (length(by)) d[by] else seq_len(nrow(d)), type = "HC0", cadjust = adjusted)[names, names]
  parts <- eigen(variance, symmetric = TRUE)
  parts$vectors %*% (pmax(parts$values, 0) * t(parts$vectors))
}

# Least squares adds (N - 1)/(N - k), where k leaves out the effects that are nested in clusters.
small_variance <- function(fit, d, by, names, ways) {
  if (is.null(by)) {
    return(vcov(fit)[names, names])
  }
  nested <- function(way) any(vapply(by, function(g) nrow(unique(d[c(way, g)])) == length(unique(d[[way]])), TRUE))
  rank <- function(ways) qr(model.matrix(as.formula(paste("~ 1", indicators(ways))), d))$rank
  k <- nrow(d) - df.residual(fit) - rank(ways) + rank(Filter(Negate(nested), ways))
  sandwiched(fit, d, by, names) * (nrow(d) - 1) / (nrow(d) - k)
}
tests <- function(names, b, variance, df) {
  errors <- sqrt(diag(variance))
  lapply(seq_along(names), function(j) row(names[j], b[j], errors[j], b[j] / errors[j], 2 * pt(-abs(b[j] / errors[j]), df)))
}
test_df <- function(fit, d, by) if (length(by)) min(lengths(lapply(d[by], unique))) - 1 else df.residual(fit)
agree <- function(a, b) stopifnot(isTRUE(all.equal(c(unname(a)), c(unname(b)), tolerance = 1e-6)))

poisson_case <- function(variant, ways, absorb = paste(ways, collapse = " "), options = "exposure(years)", known = function(d) log(d$years)) {
  d <- variant$rows(complete(people, c("age", "x", ways)))
  for (way in ways) {
    d <- d[ave(d$visits, d[[way]]) > 0, ]
  }
  if (identical(variant$weight, "[pweight=w]")) {
    d$k <- d$w
  } else {
    d$k <- d$k / mean(d$k)
  }
  d$known <- known(d)
  names <- c("age", "x")
  fit <- glm(as.formula(paste("visits ~ age + x", indicators(ways))), poisson, d, weights = k, offset = known, control = glm.control(1e-13, 100))
  # The weights of glm's variance are those of its last step but one.
  fit <- update(fit, start = coef(fit))
  peer <- fepois(
    as.formula(paste("visits ~ age + x |", paste(ways, collapse = "+"))),
    d,
    weights = ~k,
    offset = ~known,
    glm.tol = 1e-11,
    fixef.tol = 1e-10
  )
  agree(coef(peer), coef(fit)[names])
  variance <- if (is.null(variant$by)) vcov(fit)[names, names] else sandwiched(fit, d, variant$by, names)
  likelihood <- function(fit) sum(d$k * dpois(d$visits, fitted(fit), log = TRUE))
  null <- glm(visits ~ 1, poisson, d, weights = k, offset = known)
  case(
    c(made[1], typed("poisson visits age x", variant, paste0("absorb(", absorb, ") ", options))),
    coefficient_rows(names, coef(fit)[names], variance),
    row("Observations", nrow(d)),
    row("Log likelihood", likelihood(fit)),
    row("Pseudo R-squared", 1 - likelihood(fit) / likelihood(null)),
    row("Wald chi2", drop(coef(fit)[names] %*% solve(variance, coef(fit)[names])))
  )
}
for (variant in variants[-7]) {
  poisson_case(variant, c("team", "wave"))
}
poisson_case(variants$two_way, c("site", "wave"))
poisson_case(variants$plain, "team", options = "offset(z1)", known = function(d) d$z1)
poisson_case(variants$cluster, c("site", "cell", "stratum"), "i.site region#wave stratum")

# Under svy the groups of zeros stay in the design.
design <- survey::svydesign(~unit, strata = ~stratum, weights = ~w, nest = TRUE, data = people[people$w > 0, ])
design <- subset(design, !is.na(age) & !is.na(x))
design <- subset(design, ave(visits, team) > 0)
fit <- survey::svyglm(visits ~ age + x + factor(team), design, family = quasipoisson, control = glm.control(1e-14, 100))
case(
  c(made[1], "svyset unit [pweight=w], strata(stratum)", "svy: poisson visits age x, absorb(team)"),
  coefficient_rows(c("age", "x"), coef(fit)[2:3], vcov(fit)[2:3, 2:3])
)

regress_case <- function(variant, ways, absorb = paste(ways, collapse = " ")) {
  d <- variant$rows(complete(people, c("y", "age", "x", ways)))
  names <- c("age", "x")
  fit <- lm(as.formula(paste("y ~ age + x", indicators(ways))), d, weights = k)
  peer <- feols(as.formula(paste("y ~ age + x |", paste(ways, collapse = "+"))), d, weights = ~k, fixef.rm = "none", fixef.tol = 1e-10)
  variance <- small_variance(fit, d, variant$by, names, ways)
  if (length(variant$by)) {
    agree(variance, vcov(peer, cluster = variant$by, ssc = ssc(G.df = "conventional")))
  }
  case(
    c(made[1], typed("regress y age x", variant, paste0("absorb(", absorb, ")"))),
    tests(names, coef(fit)[names], variance, test_df(fit, d, variant$by)),
    row("Observations", nrow(d)),
    row("R-squared", summary(fit)$r.squared),
    row("Adjusted R-squared", summary(fit)$adj.r.squared),
    row("Within R-squared", r2(peer, "wr2")),
    row("Root MSE", sigma(fit))
  )
}
for (variant in variants[-(1:3)]) {
  regress_case(variant, c("site", "wave"))
}
regress_case(variants$two_way, c("site", "region"))
regress_case(variants$fweight, "team")
regress_case(variants$cluster, c("site", "cell"), "site i.region#i.wave")

iv_case <- function(variant, ways = character(), small = length(ways) > 0, first = FALSE) {
  d <- variant$rows(complete(people, c("y", "age", "x", ways)))
  names <- c("age", "x", if (!length(ways)) "(Intercept)")
  effects <- indicators(ways)
  fit <- ivreg(as.formula(paste("y ~ age + x", effects, "| age + z1 + z2", effects)), data = d, weights = k)
  shrunk <- if (small) 1 else df.residual(fit) / nrow(d)
  variance <- if (small) {
    small_variance(fit, d, variant$by, names, ways)
  } else if (is.null(variant$by)) {
    vcov(fit)[names, names] * shrunk
  } else {
    sandwiched(fit, d, variant$by, names, FALSE)
  }
  options <- if (length(ways)) {
    paste0("absorb(", sub("cell", "region#wave", paste(ways, collapse = " ")), ")")
  } else if (small) {
    "small"
  } else {
    ""
  }
  command <- typed("ivregress 2sls y (x = z1 z2) age", variant, options)
  within <- if (length(ways)) {
    peer <- feols(as.formula(paste("y ~ age |", paste(ways, collapse = "+"), "| x ~ z1 + z2")), d, weights = ~k, fixef.rm = "none", fixef.tol = 1e-10)
    if (length(variant$by)) {
      agree(variance, vcov(peer, cluster = variant$by, ssc = ssc(G.df = "conventional"))[2:1, 2:1])
    }
    list(row("Within R-squared", 1 - sum(d$k * residuals(fit)^2) / deviance(lm(as.formula(paste("y ~ 1", effects)), d, weights = k))))
  }
  case(
    command,
    tests(sub("(Intercept)", "intercept", names, fixed = TRUE), coef(fit)[names], variance, if (small) test_df(fit, d, variant$by) else Inf),
    c(within, list(row("Observations", nrow(d)))),
    row("R-squared", summary(fit)$r.squared),
    row("Root MSE", fit$sigma * sqrt(shrunk))
  )
  if (!first) {
    return()
  }
  stage <- lm(as.formula(paste("x ~ age + z1 + z2", effects)), d, weights = k)
  b <- coef(stage)[c("z1", "z2")]
  partial <- 1 - deviance(stage) / deviance(update(stage, . ~ . - z1 - z2))
  f <- drop(b %*% solve(small_variance(stage, d, variant$by, names(b), ways), b)) / 2
  case(
    c(command, "estat firststage"),
    row("x", summary(stage)$r.squared, summary(stage)$adj.r.squared, partial, partial, f, NA, 2, test_df(stage, d, variant$by))
  )
}
for (name in names(variants)[-(1:3)]) {
  iv_case(variants[[name]], first = name %in% c("fweight", "pweight"))
}
for (name in c("plain", "robust", "cluster", "fweight_two_way", "aweight")) {
  iv_case(variants[[name]], small = TRUE, first = name == "cluster")
}
for (name in names(variants)) {
  iv_case(variants[[name]], c("site", "wave"), first = name %in% c("plain", "two_way", "fweight_robust"))
}
iv_case(variants$cluster, "cell", first = TRUE)

for (variant in variants[c("two_way", "fweight_robust", "aweight", "pweight_cluster")]) {
  d <- variant$rows(complete(people, c("y", "x")))
  fit <- lm(y ~ treated * late + x, d, weights = k)
  variance <- small_variance(fit, d, variant$by, names(coef(fit)), character())
  names <- c("intercept", "treated", "late", "x", "treated#late")
  case(
    c(made[-1], typed("did y x", variant, "treat(treated) post(late)")),
    tests(names, coef(fit), variance, test_df(fit, d, variant$by)),
    row("Observations", nrow(d))
  )
}

# A panel's weights are its ids'. Frequency weights repeat rows; the others weigh the ids in what describes those.
for (variant in variants[c("two_way", "fweight", "fweight_two_way", "aweight", "pweight")]) {
  d <- variant$rows(transform(complete(people, c("y", "age", "x")), copies = site %% 4, w = 1.5 + site %% 7))
  by <- if (identical(variant$by, character())) "site" else variant$by
  fit <- lm(y ~ age + x + factor(site), d, weights = k)
  b <- coef(fit)[c("age", "x")]
  d$xb <- drop(as.matrix(d[names(b)]) %*% b)
  ids <- aggregate(cbind(y, xb, k) ~ site, d, mean)
  squared <- function(a, b, k) cov.wt(cbind(a, b), k, cor = TRUE)$cor[1, 2]^2
  sigma_u <- sqrt(cov.wt(cbind(ids$y - ids$xb), ids$k, method = "ML")$cov[1] * nrow(ids) / (nrow(ids) - 1))
  case(
    c("replace copies = mod(site, 4)", "replace w = 1.5 + mod(site, 7)", "xtset site", typed("xtreg y age x", variant, "fe")),
    tests(names(b), b, small_variance(fit, d, by, names(b), "site"), test_df(fit, d, by)),
    row("intercept", weighted.mean(d$y - d$xb, d$k)),
    row("Observations", nrow(d)),
    row("Groups", nrow(ids)),
    row("sigma_u", sigma_u),
    row("sigma_e", sigma(fit)),
    row("Within R-squared", squared(d$y - ave(d$y, d$site), d$xb - ave(d$xb, d$site), d$k)),
    row("Between R-squared", squared(ids$y, ids$xb, ids$k)),
    c(
      list(row("Overall R-squared", squared(d$y, d$xb, d$k))),
      if (is.null(by)) list(row("F test that all u=0", anova(lm(y ~ age + x, d, weights = k), fit)$F[2]))
    )
  )
}

write_cases("absorb.json")
