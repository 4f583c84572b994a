source("common.R")
people <- read_data("people.csv")

squares <- function(fit) {
  table <- anova(fit)
  list(
    row("Between", table[1, 2], table[1, 1], table[1, 3]),
    row("Within", table[2, 2], table[2, 1], table[2, 3]),
    row("Total", sum(table[, 2]), sum(table[, 1]), sum(table[, 2]) / sum(table[, 1])),
    row("F", table[1, 4]),
    row("Prob > F", table[1, 5])
  )
}
bartlett <- function(test) list(row("Bartlett chi2", test$statistic), row("Bartlett df", test$parameter), row("Prob > chi2", test$p.value))
described <- function(d) lapply(split(d, d$region), function(g) row(paste0("region=", g$region[1]), nrow(g), mean(g$y), sd(g$y)))

d <- subset(people, !is.na(y) & !is.na(region))
case("oneway y region, tabulate", squares(lm(y ~ region, d)), bartlett(bartlett.test(y ~ region, d)), unname(described(d)), tolerance = 1e-9)
case("oneway age site if female == 1", squares(lm(age ~ factor(site), people, female == 1)), tolerance = 1e-9)
case(
  c("generate far = 1e12 + age", "oneway far region"),
  squares(lm(age ~ region, people)),
  bartlett(bartlett.test(age ~ region, people)),
  tolerance = 1e-9
)

repeated <- d[rep(seq_len(nrow(d)), d$copies), ]
case(
  "oneway y region [fweight=copies], tabulate",
  squares(lm(y ~ region, repeated)),
  bartlett(bartlett.test(y ~ region, repeated)),
  unname(described(repeated)),
  row("Observations", nrow(repeated)),
  tolerance = 1e-9
)

weighted <- subset(d, w > 0)
weighted$w <- weighted$w / mean(weighted$w)
parts <- unname(split(weighted, weighted$region))
# Least squares on rows times the root of their weights has the residuals whose variances are compared.
fits <- lapply(parts, function(g) lm(I(y * sqrt(w)) ~ 0 + sqrt(w), g))
case(
  "oneway y region [aweight=w], tabulate",
  squares(lm(y ~ region, weighted, weights = w)),
  bartlett(bartlett.test(fits)),
  lapply(parts, function(g) {
    moments <- cov.wt(g["y"], g$w, method = "ML")
    row(paste0("region=", g$region[1]), nrow(g), moments$center, sqrt(moments$cov[1] * nrow(g) / (nrow(g) - 1)))
  }),
  tolerance = 1e-9
)

ranks <- function(y, group) {
  test <- wilcox.test(y ~ group, exact = FALSE, correct = FALSE)
  n <- as.numeric(table(group[!is.na(y)]))
  list(
    sum = test$statistic + n[1] * (n[1] + 1) / 2,
    n = n,
    p = test$p.value,
    higher = test$statistic / prod(n),
    z = sign(test$statistic - prod(n) / 2) * qnorm(test$p.value / 2, lower.tail = FALSE)
  )
}
for (name in c("y", "grade", "yes")) {
  test <- ranks(people[[name]], people$female)
  case(
    paste0("ranksum ", name, ", by(female) porder"),
    row("female=0", test$n[1], test$sum),
    row("z", test$z),
    row("Prob > |z|", test$p),
    row("P(first > second)", test$higher),
    tolerance = 1e-9
  )
}
test <- with(people, ranks(age, region == "south"))
case(c("generate south = region == \"south\"", "ranksum age, by(south)"), row("south=false", test$n[1], test$sum), row("z", test$z), tolerance = 1e-9)
case(
  "by stratum: ranksum grade, by(female)",
  lapply(1:5, function(s) {
    test <- with(subset(people, stratum == s), ranks(grade, female))
    row(s, NA, NA, test$z, test$p)
  }),
  tolerance = 1e-9
)

write_cases("oneway.json")
