# Makes firms.csv, a panel that describes nobody. Its firms come late, leave early, skip years and lack values, and its rows are in no order.
set.seed(20)
firms <- do.call(rbind, lapply(1:130, function(firm) {
  own <- rnorm(1)
  size <- round(rnorm(1), 3)
  aided <- as.integer(0.7 * size + rlogis(1) > 0.3)
  year <- 2008:2022
  x <- round(own / 2 + rnorm(15), 3)
  late <- as.integer(year >= 2019)
  y <- as.numeric(filter(own + 0.8 * x + rnorm(15) * (1 + abs(size) / 2) + late * (size + aided), 0.5, "recursive"))
  kept <- year >= sample(2015:2019, 1, prob = c(12, 3, 2, 1, 1)) & year <= sample(2020:2022, 1, prob = c(1, 2, 9)) & runif(15) > 0.04
  data.frame(
    firm, year, late, aided, size, x,
    sector = firm %% 26, kind = c("chain", "family", "public")[1 + firm %% 3], copies = 1 + firm %% 4, w = round(exp(rnorm(1, 2, 0.4)), 2),
    z = round(rnorm(15), 3), y = round(y, 3), hired = as.integer(own + x + late / 2 + rlogis(15) > 0)
  )[kept, ]
}))
for (name in c("x", "y", "hired")) {
  firms[sample(nrow(firms), 12), name] <- NA
}
write.csv(firms[sample(nrow(firms)), ], "firms.csv", row.names = FALSE, na = "", quote = FALSE)
