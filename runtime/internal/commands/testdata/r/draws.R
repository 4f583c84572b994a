# TabDat's random numbers and resamples, from their definition.

# Words of 32 bits are doubles here, and are multiplied in halves.
xor32 <- function(a, b) bitwXor(a %/% 65536, b %/% 65536) * 65536 + bitwXor(a %% 65536, b %% 65536)

# Philox2x32-10 of the counters 0 to n - 1, masked and keyed by the first 12 bytes of the name's SHA-256.
uniforms <- function(name, n) {
  words <- colSums(matrix(as.numeric(digest::digest(name, "sha256", serialize = FALSE, raw = TRUE)[1:12]), 4) * 256^(3:0))
  high <- rep(words[1], n)
  low <- xor32(seq_len(n) - 1, words[2])
  for (round in 0:9) {
    upper <- high * 0xD256
    lower <- high * 0xD193 + upper %% 65536 * 65536
    high <- xor32(xor32(upper %/% 65536 + lower %/% 2^32, low), (words[3] + round * 0x9E3779B9) %% 2^32)
    low <- lower %% 2^32
  }
  (high * 2^20 + low %/% 4096 + 0.5) / 2^52
}

# Replicate r of the turn'th use of random numbers after a seed. Each cluster that is drawn has its own value of draw.
resample <- function(d, cluster, seed, turn, r) {
  ids <- if (is.null(cluster)) seq_len(nrow(d)) else d[[cluster]]
  units <- split(seq_len(nrow(d)), match(ids, unique(ids)))
  drawn <- units[floor(length(units) * uniforms(paste(seed, turn, r, sep = ":"), length(units))) + 1]
  transform(d[unlist(drawn), ], draw = rep(seq_along(drawn), lengths(drawn)))
}
