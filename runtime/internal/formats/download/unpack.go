package download

import (
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// Unpack copies the body of a reply that has that Content-Encoding, within the limit on unpacked sizes.
func Unpack(to io.Writer, body io.Reader, encoding string) (err error) {
	var packed int64
	body = watched{body, func(bytes int) { packed += int64(bytes) }}
	switch encoding = strings.ToLower(encoding); encoding {
	case "gzip", "x-gzip":
		body, err = gzip.NewReader(body)
	case "deflate":
		body, err = zlib.NewReader(body)
	case "zstd":
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(body, zstd.WithDecoderConcurrency(1)); err == nil {
			defer decoder.Close()
		}
		body = decoder
	case "br", "compress":
		return formats.Errorf("the server packed it with %s, which was not asked for", encoding).WithHint("download the file first")
	default:
		// Servers also put such things as utf-8 and binary in this header.
	}
	if err == nil {
		_, err = io.Copy(to, formats.Unpacked(body, func() int64 { return packed }))
	}
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	for _, damage := range []error{gzip.ErrHeader, gzip.ErrChecksum, zlib.ErrHeader, zlib.ErrChecksum, zstd.ErrMagicMismatch, zstd.ErrCRCMismatch} {
		if corrupt || errors.Is(err, damage) {
			return formats.Errorf("the server's %s reply is damaged", encoding)
		}
	}
	return err
}
