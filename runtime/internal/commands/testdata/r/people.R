# Makes people.csv, which describes nobody. It has missing values, groups of unequal sizes, ties, and weights of zero.
set.seed(18)
n <- 420
stratum <- sample(1:5, n, TRUE, c(0.35, 0.25, 0.2, 0.12, 0.08))
unit <- vapply(stratum, function(s) sample(2 + s, 1, prob = seq_len(2 + s)), 0L)
site <- sample(30, n, TRUE, prob = sqrt(1:30))
wave <- sample(2015:2022, n, TRUE)
region <- sample(c("east", "north", "south", "west"), n, TRUE, c(0.4, 0.3, 0.2, 0.1))
shared <- rnorm(30, sd = 0.5)[site] + rnorm(8, sd = 0.3)[wave - 2014]
age <- round(runif(n, 18, 80))
female <- rbinom(n, 1, 0.5)
z1 <- rnorm(n)
z2 <- rnorm(n)
hidden <- rnorm(n)
x <- 0.6 * z1 - 0.4 * z2 + 0.5 * hidden + rnorm(n, sd = 0.7)
xb <- 0.02 * (age - 50) + 0.5 * x - 0.4 * female + 0.4 * (region == "south") + shared
years <- round(runif(n, 0.5, 4), 1)
lifetime <- ceiling(rexp(n, exp(xb) / 12))
followed <- ceiling(runif(n, 1, 30))
utility <- cbind(0.4, xb, -0.5 * xb + 0.3 * female) - log(-log(matrix(runif(3 * n), n)))
people <- data.frame(
  id = seq_len(n),
  stratum,
  unit,
  population = c(12, 40, 9, 25, 7)[stratum],
  site,
  wave,
  region,
  age,
  female,
  x = round(x, 3),
  z1 = round(z1, 3),
  z2 = round(z2, 3),
  y = round(10 + 2 * xb + hidden + rnorm(n) * (1 + female), 3),
  yes = as.integer(xb + rlogis(n) > 0),
  grade = c(1, 2, 3, 5)[findInterval(xb + rlogis(n), c(-1.2, 0, 1.5)) + 1],
  mode = c("car", "bus", "walk")[max.col(utility)],
  years,
  visits = rnbinom(n, mu = years * exp(0.6 * xb), size = 2),
  cost = round(rgamma(n, 3, 3 / exp(5 + 0.4 * xb)), 2),
  time = pmin(lifetime, followed),
  died = as.integer(lifetime <= followed),
  copies = sample(0:4, n, TRUE, c(0.04, 0.4, 0.3, 0.16, 0.1)),
  w = round(exp(rnorm(n, 3, 0.6)) * stratum, 2)
)
people$w[sample(n, 4)] <- 0
for (name in c("age", "x", "region", "y", "grade", "mode", "time")) {
  people[sample(n, 7), name] <- NA
}
write.csv(people, "people.csv", row.names = FALSE, na = "", quote = FALSE)
