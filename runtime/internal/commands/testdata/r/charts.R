# The numbers that charts draw, against base R.
source("common.R")
people <- read_data("people.csv")
# A weight of 0 leaves a row out, as a missing one does.
people$w[people$w == 0] <- NA
complete <- function(...) people[complete.cases(people[c(...)]), ]
each <- function(parts, rows_of) unlist(lapply(names(parts), function(name) rows_of(name, parts[[name]])), recursive = FALSE)

rows <- complete("mode", "region", "w")
shares <- 100 * prop.table(xtabs(w ~ region + mode, rows), 1)
case(
  "bar mode [pweight=w], facet(region) percent",
  each(split(rows, rows$region), function(region, part) {
    lapply(colnames(shares), function(mode) row(region, mode, shares[region, mode]))
  })
)
scaled <- nrow(rows) * prop.table(xtabs(w ~ region + mode, rows))
case("heatmap region mode [aweight=w]", lapply(rownames(scaled), function(region) row(region, scaled[region, ])))

rows <- complete("y", "region", "mode", "w")
case(
  "bar mode [aweight=w], values(y) facet(region)",
  each(split(rows, rows$region), function(region, part) {
    lapply(split(part, part$mode), function(cell) row(region, cell$mode[1], weighted.mean(cell$y, cell$w))) |> unname()
  })
)

rows <- complete("cost", "region", "copies")
rows <- rows[rep(seq_len(nrow(rows)), rows$copies), ]
case(
  "box cost [fweight=copies], facet(region)",
  each(split(rows$cost, rows$region), function(region, cost) {
    quartiles <- quantile(cost, 1:3 / 4, type = 2)
    fences <- quartiles[c(1, 3)] + c(-1.5, 1.5) * (quartiles[3] - quartiles[1])
    within <- cost[cost >= fences[1] & cost <= fences[2]]
    list(row("cost", region, length(cost), min(within), quartiles, max(within), length(cost) - length(within)))
  })
)
case(
  "bar region [fweight=copies], values(cost) stat(median)",
  each(split(rows$cost, rows$region), function(region, cost) list(row(region, median(cost))))
)

rows <- complete("cost", "w")
edges <- 10^seq(log10(min(rows$cost)), log10(max(rows$cost)), length.out = 7)
bins <- cut(rows$cost, c(0, edges[2:6], Inf), right = FALSE)
case("histogram cost [pweight=w], xscale(log) bins(6)", lapply(1:6, function(i) row(edges[i], edges[i + 1], sum(rows$w[bins == levels(bins)[i]]))))

rows <- complete("y", "age", "region", "w")
case(
  c("set max_rows 2000", "twoway (lfit y age if female == 1) (qfit y age [aweight=w]), facet(region)"),
  each(split(rows, rows$region), function(region, part) {
    women <- complete("y", "age", "region")
    women <- women[women$female %in% 1 & women$region == region, ]
    ends <- range(women$age)
    along <- seq(min(part$age), max(part$age), length.out = 101)[c(1, 38, 101)]
    straight <- predict(lm(y ~ age, women), data.frame(age = ends))
    bent <- predict(lm(y ~ poly(age, 2), part, weights = w), data.frame(age = along))
    c(lapply(1:2, function(i) row(1, region, ends[i], straight[i])), lapply(1:3, function(i) row(2, region, along[i], bent[i])))
  })
)

# R's density() works on a grid, and so is good to fewer digits. A range makes its start the first of our points.
rows <- complete("y", "w")
for (start in c(4, 9, 13)) {
  y <- complete("y")$y
  width <- 0.9 * min(sd(y), diff(quantile(y, c(0.25, 0.75), type = 2)) / 1.349) * length(y)^-0.2
  at <- function(...) density(..., kernel = "epanechnikov", from = start, to = start + 1, n = 2^16)$y[1]
  case(sprintf("kdensity y, xrange(%d .)", start), row(start, at(y, bw = width)), tolerance = 1e-4)
  case(
    sprintf("kdensity y [pweight=w], bwidth(0.4) xrange(%d .)", start),
    row(start, at(rows$y, bw = 0.4, weights = rows$w / sum(rows$w))),
    tolerance = 1e-4
  )
}

bins_of <- function(x, count) cut(x, unique(c(-Inf, quantile(x, seq_len(count - 1) / count, type = 2), Inf))) |> droplevels()
rows <- complete("y", "age", "region")
case(
  "binscatter y age, nquantiles(8) by(region)",
  each(split(rows, rows$region), function(region, part) {
    lapply(split(part, bins_of(part$age, 8)), function(bin) row(region, mean(bin$age), mean(bin$y), nrow(bin))) |> unname()
  })
)
rows <- complete("y", "x", "z1", "age", "copies")
rows <- rows[rep(seq_len(nrow(rows)), rows$copies), ]
rows$bin <- bins_of(rows$x, 16)
held <- predict(lm(y ~ bin + z1 + age, rows), data.frame(bin = levels(rows$bin), z1 = mean(rows$z1), age = mean(rows$age)))
case(
  "binscatter y x [fweight=copies], nquantiles(16) controls(z1 age)",
  lapply(seq_along(held), function(i) row(tapply(rows$x, rows$bin, mean)[i], held[i], table(rows$bin)[[i]]))
)

write_cases("charts.json")
