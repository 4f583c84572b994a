source("common.R")
suppressMessages(library(survey))
people <- read_data("people.csv")
people$one <- 1

# Stata's percentile: R's type 2, with weights as shares.
percentile <- function(x, w, p) {
  reached <- cumsum(w[order(x)]) / sum(w)
  (sort(x)[which(reached > p - 1e-12)[1]] + sort(x)[which(reached > p + 1e-12)[1]]) / 2
}
stopifnot(percentile(1:8, rep(1, 8), 0.25) == quantile(1:8, 0.25, type = 2))
moments <- function(x, w) {
  fit <- cov.wt(cbind(x), w, method = "ML")
  c(fit$center, sqrt(fit$cov * length(x) / (length(x) - 1)))
}
over_pairs <- function(groups, f) mean(combn(groups, 2, function(pair) f(pair[[1]], pair[[2]])))
mean_smd <- function(groups) {
  over_pairs(lapply(groups, function(g) moments(g$v, g$weight)), function(a, b) abs(a[1] - b[1]) / sqrt((a[2]^2 + b[2]^2) / 2))
}
# Yang and Dalton (2012), as they write it: all the shares but the first, and the mean of their covariances.
share_smd <- function(groups) {
  shares <- lapply(groups, function(g) as.vector(prop.table(xtabs(weight ~ v, g)))[-1])
  covariance <- function(p) diag(p, length(p)) - p %o% p
  over_pairs(shares, function(p, q) sqrt(drop((p - q) %*% solve((covariance(p) + covariance(q)) / 2, p - q))))
}

plain_tests <- list(
  mean = function(d) oneway.test(v ~ g, d, var.equal = TRUE)$p.value,
  median = function(d) if (nlevels(d$g) == 2) wilcox.test(v ~ g, d, exact = FALSE, correct = FALSE)$p.value else kruskal.test(v ~ g, d)$p.value,
  share = function(d) chisq.test(d$v, d$g, correct = FALSE)$p.value,
  exact = function(d) fisher.test(d$v, d$g, workspace = 2e7)$p.value
)

# The lines that into() keeps: variable, statistic, seven numbers for each group and for all, smd and p.
lines <- function(data, forms, by, weight = "one", tests = plain_tests, count = function(part, whole) sum(part$weight)) {
  data$g <- factor(data[[by]])
  data$weight <- data[[weight]]
  data <- subset(data, weight > 0)
  unlist(
    lapply(names(forms), function(name) {
      form <- forms[[name]]
      data$v <- if (form %in% c("share", "exact")) factor(data[[name]]) else data[[name]]
      columns <- lapply(c(split(data, addNA(data$g, ifany = TRUE)), list(data)), function(g) subset(g, !is.na(v)))
      groups <- columns[seq_len(nlevels(data$g))]
      p <- if (is.null(tests)) NULL else tests[[form]](subset(data, !is.na(v) & !is.na(g)))
      cells <- function(f) unlist(lapply(columns, f))
      switch(
        form,
        mean = list(row(name, "mean (SD)", cells(function(g) c(NA, NA, moments(g$v, g$weight), NA, NA, NA)), mean_smd(groups), p)),
        median = list(row(
          name,
          "median [Q1, Q3]",
          cells(function(g) c(rep(NA, 4), sapply(c(0.5, 0.25, 0.75), percentile, x = g$v, w = g$weight))),
          mean_smd(groups),
          p
        )),
        lapply(levels(data$v), function(level) {
          shares <- cells(function(g) c(count(subset(g, v == level), g), 100 * weighted.mean(g$v == level, g$weight), rep(NA, 5)))
          row(name, level, shares, if (level == levels(data$v)[1]) c(share_smd(groups), p))
        })
      )
    }),
    recursive = FALSE
  )
}
forms <- list(y = "mean", cost = "median", grade = "median", mode = "share", yes = "share")
described <- function(prefix = "", weight = "", options = "") {
  c(paste0(prefix, "table1 y cost grade mode yes ", weight, ", median(cost grade) categorical(yes) smd into(t) ", options), "use t", "list")
}

case(described(options = "by(female) exact(mode)"), lines(people, modifyList(forms, list(mode = "exact")), "female"), tolerance = 1e-9)
case(described(options = "by(region) test"), lines(people, forms, "region"), tolerance = 1e-9)
case(
  described(weight = "[fweight=copies]", options = "by(region) test"),
  lines(people[rep(people$id, people$copies), ], forms, "region"),
  tolerance = 1e-9
)
case(
  described(weight = "[aweight=w]", options = "by(female)"),
  lines(people, forms, "female", "w", NULL, function(part, whole) sum(part$weight) / mean(whole$weight)),
  tolerance = 1e-9
)
case(
  c("generate high = y > 10", "table1 high [pweight=w], by(female) obs smd into(t)", "use t", "list"),
  with(subset(people, w > 0 & !is.na(y)), {
    groups <- split(data.frame(v = y > 10, weight = w), female)
    row("high", "true", sum(groups[[1]]$v), 100 * weighted.mean(groups[[1]]$v, groups[[1]]$weight), rep(NA, 10), share_smd(groups))
  }),
  tolerance = 1e-9
)

# The degrees of freedom are those of the whole design, where R counts only the units that have chosen rows.
design_tests <- function(design) {
  chosen <- function(d) {
    at <- match(design$variables$id, d$id)
    design$variables[c("v", "g")] <- d[at, c("v", "g")]
    design[!is.na(at), ]
  }
  wald <- function(d) {
    fit <- svyglm(v ~ g, chosen(d))
    drop(coef(fit)[-1] %*% solve(vcov(fit)[-1, -1], coef(fit)[-1]))
  }
  df <- nrow(unique(cbind(design$strata, design$cluster))) - nrow(unique(design$strata))
  list(
    mean = function(d, q = nlevels(d$g) - 1) pf(wald(d) / q * (df - q + 1) / df, q, df - q + 1, lower.tail = FALSE),
    # svyranktest lets the order of tied rows change their rank, so it serves only where there are no ties.
    median = function(d, q = nlevels(d$g) - 1) {
      if (!anyDuplicated(d$v) && degf(chosen(d)) == df) {
        return(svyranktest(v ~ g, chosen(d))$p.value)
      }
      d$v <- sapply(d$v, function(v) sum(d$weight[d$v < v]) + sum(d$weight[d$v == v]) / 2)
      pf(wald(d) / q, q, df - q, lower.tail = FALSE)
    },
    share = function(d) with(svychisq(~ v + g, chosen(d)), pf(statistic, parameter[1], parameter[1] * df, lower.tail = FALSE))
  )
}
case(
  described(weight = "[pweight=w]", options = "by(region) test"),
  lines(people, forms, "region", "w", design_tests(svydesign(~1, weights = ~w, data = subset(people, w > 0)))),
  tolerance = 1e-8
)
declared <- "svyset unit [pweight=w], strata(stratum) fpc(population)"
design <- svydesign(~unit, strata = ~stratum, weights = ~w, fpc = ~population, nest = TRUE, data = people)
case(c(declared, described("svy: ", options = "by(female) test")), lines(people, forms, "female", "w", design_tests(design)), tolerance = 1e-8)
case(
  c(declared, described("svy, subpop(age > 60): ", options = "by(region) test")),
  lines(subset(people, age > 60), forms, "region", "w", design_tests(design)),
  tolerance = 1e-8
)
case(
  c("svyset site", described("svy: ", options = "by(female) test")),
  lines(people, forms, "female", "one", design_tests(svydesign(~site, weights = ~one, data = people))),
  tolerance = 1e-8
)
people$untied <- people$cost + people$id / 1e6
design <- update(design, untied = people$untied)
for (by in c("female", "stratum")) {
  case(
    c(declared, "generate untied = cost + id / 1e6", sprintf("svy: table1 untied, by(%s) medians smd test into(t)", by), "use t", "list"),
    lines(people, list(untied = "median"), by, "w", design_tests(design)),
    tolerance = 1e-8
  )
}

write_cases("table1.json")
