package formats

import "io"

// Tables seldom pack tighter than 50 to 1, and what is made to fill a disk packs near deflate's 1,032 to 1.
const (
	alwaysUnpacked = 1 << 30
	mostPacking    = 200
)

// CheckUnpacked refuses packed data that unpack to more than the limit.
func CheckUnpacked(packed, unpacked uint64) error {
	if unpacked > alwaysUnpacked && unpacked/mostPacking > packed {
		return Errorf("it unpacks to more than %d GiB, and more than %d times its size", alwaysUnpacked>>30, mostPacking).
			WithHint("if you trust it, unpack it first").PastLimit()
	}
	return nil
}

// Unpacked applies CheckUnpacked to a stream that does not declare its size.
func Unpacked(r io.Reader, packedSize func() int64) io.Reader {
	return &unpacked{from: r, packedSize: packedSize}
}

type unpacked struct {
	from       io.Reader
	packedSize func() int64
	size       uint64
}

func (u *unpacked) Read(to []byte) (int, error) {
	n, err := u.from.Read(to)
	u.size += uint64(n)
	if refusal := CheckUnpacked(uint64(max(u.packedSize(), 0)), u.size); refusal != nil {
		return 0, refusal
	}
	return n, err
}
