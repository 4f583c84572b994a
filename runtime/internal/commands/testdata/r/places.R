# Makes places.csv, a map of nowhere, and has spdep and sf write its neighbours and its borders. The cells of a grid meet at corners,
# so the queen's neighbours are not the rook's. One cell is an island, and another has two parts.
suppressMessages({
  library(sf)
  library(spdep)
})
set.seed(22)
cells <- st_make_grid(st_bbox(c(xmin = 0, ymin = 0, xmax = 11, ymax = 9)), 1)[-c(2, 12, 13, 50, 51)]
cells <- st_sfc(lapply(seq_along(cells), function(i) st_multipolygon(c(list(unclass(cells[[i]])), if (i == 30) list(unclass(cells[[94]] + c(1, 0)))))))
n <- length(cells)
map <- st_sf(FIPS = sprintf("%05d", sample(1000:1999, n)), geometry = cells)
centres <- round(st_coordinates(st_centroid(cells)) + runif(2 * n, -0.4, 0.4), 3)
queen <- suppressWarnings(poly2nb(map, map$FIPS))
W <- nb2mat(queen, zero.policy = TRUE)
x <- round(rnorm(n), 3)
z <- round(rnorm(n) + centres[, 1] / 5, 3)
y <- solve(diag(n) - 0.4 * W, 1 + x - z / 2 + solve(diag(n) - 0.3 * W, rnorm(n) * (1 + abs(x) / 2)))
places <- data.frame(fips = as.integer(map$FIPS), north = centres[, 2], east = centres[, 1], x, z, kind = sample(c("farm", "town"), n, TRUE), y = round(y, 3))
places$x[c(17, 60)] <- NA
write.csv(places[sample(n), ], "places.csv", row.names = FALSE, na = "", quote = FALSE)
st_write(map, "places.shp", delete_layer = TRUE, quiet = TRUE)
unlink(c("places.shx", "places.prj"))
write.nb.gal(queen, "places.gal", FALSE, "places", "FIPS")
near <- suppressWarnings(dnearneigh(centres, 0, 1.6, row.names = map$FIPS))
inverse <- lapply(nbdists(near, centres), function(distances) round(1 / distances, 4))
write.sn2gwt(listw2sn(nb2listw(near, inverse, "B", zero.policy = TRUE)), "places.gwt", "places", "FIPS", useInd = TRUE)
