package duckdb

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
)

// uniformTemplate writes Philox2x32-10 (Salmon, Moraes, Dror and Shaw 2011) of the row number $2,
// with its two words in one UBIGINT. DuckDB's own random numbers and hashes may change between
// its versions, and with them a script's results.
func uniformTemplate(stream string) string {
	const rounds, multiplier, keyStep = 10, 0xD256D193, 0x9E3779B9
	digest := sha256.Sum256([]byte(stream))
	key := binary.BigEndian.Uint32(digest[8:])
	state := fmt.Sprintf("xor($2::UBIGINT, %d::UBIGINT)", binary.BigEndian.Uint64(digest[:]))
	for range rounds {
		state = fmt.Sprintf("invoke(lambda s: xor((s >> 32::UBIGINT) * %d::UBIGINT, xor(s & 4294967295::UBIGINT, %d::UBIGINT) * 4294967296::UBIGINT), %s)", multiplier, key, state)
		key += keyStep
	}
	return "(((" + state + " >> 12::UBIGINT)::DOUBLE + 0.5) / 4503599627370496)"
}
