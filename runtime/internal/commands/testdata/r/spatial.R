# spregress and estat spatial, on places.csv. The variances are from a numerical Hessian of the likelihood.
source("common.R")
suppressMessages({
  library(spdep)
  library(spatialreg)
})
invisible(c(spdep::set.ZeroPolicyOption(TRUE), spatialreg::set.ZeroPolicyOption(TRUE)))
places <- read_data("places.csv")
d <- places[!is.na(places$x), ]
on_places <- function(commands, ..., tolerance = 1e-6) case(commands, ..., data = "places.csv", tolerance = tolerance)

Sys.setenv(SHAPE_RESTORE_SHX = "YES")
map <- sf::st_read("places.shp", quiet = TRUE)
unlink("places.shx")
map <- map[match(d$fips, as.integer(map$FIPS)), ]
links <- read.table("places.gwt", skip = 1)
listed <- matrix(0, nrow(d), nrow(d))
links <- na.omit(data.frame(match(links$V1, d$fips), match(links$V2, d$fips), links$V3))
listed[as.matrix(links[1:2])] <- links[[3]]
# spdep's rook joins any two that share two points, as a cell in two parts may without a side, so those neighbours are from GEOS.
weights <- suppressWarnings(list(
  "coord(north east)" = nb2listw(knn2nb(knearneigh(as.matrix(d[c("north", "east")]), 5))),
  "coord(north east) knn(3)" = nb2listw(knn2nb(knearneigh(as.matrix(d[c("north", "east")]), 3))),
  'weights("$HERE/places.gal") id(fips)' = nb2listw(poly2nb(map)),
  'weights("$HERE/places.shp") id(fips)' = nb2listw(poly2nb(map)),
  'weights("$HERE/places.shp") id(fips) contiguity(rook)' = mat2listw(1 * sf::st_relate(map, map, "F***1****", sparse = FALSE), style = "W"),
  'weights("$HERE/places.gwt") id(fips)' = mat2listw(listed, style = "W"),
  'weights("$HERE/places.gwt") id(fips) binary' = mat2listw(1 * (listed > 0), style = "W")
))
X <- model.matrix(~ x + z + kind, d)
I <- diag(nrow(d))
fitters <- list(lag = lagsarlm, error = errorsarlm, sarar = sacsarlm)

for (options in names(weights)) {
  W <- listw2mat(weights[[options]])
  for (kind in names(fitters)) {
    fit <- suppressWarnings(fitters[[kind]](y ~ x + z + kind, d, weights[[options]]))
    has <- c(rho = kind != "error", lambda = kind != "lag")
    total <- function(b) {
      spatial <- replace(c(0, 0), has, b[4 + seq_len(sum(has))])
      filters <- list(I - spatial[1] * W, I - spatial[2] * W)
      e <- filters[[2]] %*% (filters[[1]] %*% d$y - X %*% b[1:4])
      log(det(filters[[1]])) + log(det(filters[[2]])) + sum(dnorm(e, 0, sqrt(b[length(b)]), TRUE))
    }
    b <- unname(c(fit$coefficients, fit$rho, fit$lambda, fit$s2))
    for (step in 1:2) {
      variance <- inverse_curvature(total, b)
      b <- b + drop(variance %*% numDeriv::grad(total, b))
    }
    stopifnot(abs(total(b) - fit$LL) < 1e-5)
    command <- sprintf("spregress y x z i.kind, %s model(%s)", options, kind)
    rows <- coefficient_rows(c(term_names(colnames(X)), names(which(has)), "sigma2"), b, variance)
    on_places(command, rows, row("Log likelihood", fit$LL), row("LR test against regress", 2 * (fit$LL - fit$logLik_lm.model)), tolerance = 1e-5)
    if (kind == "lag") {
      mean <- solve(I - b[5] * W, X %*% b[1:4])
      after <- c("predict p, spatial_lag", "predict own, xb", "predict e, residuals", "summarize p own e")
      on_places(c(command, after), summary_row("p", mean), summary_row("own", X %*% b[1:4]), row("e", nrow(d), NA, sd(d$y - mean)), tolerance = 1e-5)
    }
  }
  instruments <- cbind(W %*% X[, -1], W %*% W %*% X[, -1])
  fit <- AER::ivreg(d$y ~ 0 + X + I(W %*% d$y) | 0 + X + instruments)
  rows <- coefficient_rows(c(term_names(colnames(X)), "rho"), coef(fit), sandwich::vcovHC(fit, "HC0"))
  on_places(sprintf("spregress y x z i.kind, %s robust", options), rows)

  fit <- lm(y ~ x + z + kind, d)
  tests <- lm.RStests(fit, weights[[options]], test = "all")
  names <- c(RSerr = "LM error", RSlag = "LM lag", adjRSerr = "Robust LM error", adjRSlag = "Robust LM lag", SARMA = "LM SARMA")
  rows <- lapply(names(names), function(test) row(names[[test]], tests[[test]]$statistic, tests[[test]]$parameter, tests[[test]]$p.value))
  # With islands, spdep counts only the other places in Moran's I and in its degrees of freedom. The exact moments count all, as here.
  e <- resid(fit)
  MW <- (I - X %*% solve(crossprod(X), t(X))) %*% W
  df <- nrow(d) - 4
  mean <- sum(diag(MW)) / df
  MWM <- MW %*% (I - X %*% solve(crossprod(X), t(X)))
  ratio <- sum(e * W %*% e) / sum(e^2)
  moran <- c(nrow(d) / sum(W) * ratio, (ratio - mean) / sqrt((sum(MWM^2) + sum(diag(MW %*% MW)) + sum(diag(MW))^2) / (df * (df + 2)) - mean^2))
  packaged <- lm.morantest(fit, weights[[options]])
  stopifnot(any(rowSums(W) == 0) || max(abs(moran - c(packaged$estimate[1], packaged$statistic))) < 1e-10)
  on_places(c("regress y x z i.kind", paste("estat spatial,", options)), rows, row("Moran I", moran[1]), row("Moran z", moran[2]))
}

write_cases("spatial.json")
