// Package download fetches a data file over HTTP or HTTPS. It gives up on a server that falls silent,
// and never on one that is merely slow.
package download

import (
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path"
	"syscall"
	"time"

	"github.com/tabdat/tabdat-jupyter/internal/secrets"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// Patience is how long a server may send nothing.
const Patience = 30 * time.Second

const maxRedirects = 10

// Reply is what a server says of the file that it sent.
type Reply struct {
	// Names are those that the file goes by, most telling first.
	Names     []string
	MediaType string
}

// Fetch copies what is at an address.
func Fetch(ctx context.Context, address string, to io.Writer, patience time.Duration) (Reply, error) {
	silence := formats.Errorf("the server sent nothing for %v", patience)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(patience, func() { cancel(silence) })
	defer timer.Stop()
	reply, err := fetch(ctx, address, to, func() { timer.Reset(patience) })
	if failure, ok := errors.AsType[*url.Error](err); ok {
		if err = failure.Err; failure.Op == "parse" || secrets.Unclear(address) {
			// The cause would quote a piece of the password.
			err = formats.BadAddress()
		}
	}
	switch {
	case err != nil && ctx.Err() != nil:
		err = context.Cause(ctx)
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF), errors.Is(err, syscall.ECONNRESET):
		err = formats.Errorf("the download broke off")
	}
	return reply, err
}

func fetch(ctx context.Context, address string, to io.Writer, alive func()) (Reply, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return Reply{}, err
	}
	request.Close = true
	// With this header set, the client leaves the unpacking to us, who bound it.
	request.Header.Set("Accept-Encoding", "gzip, zstd")
	// Some archives set a cookie as they redirect, and ask for it at the next address.
	cookies, _ := cookiejar.New(nil)
	client := http.Client{Jar: cookies, CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		alive()
		// It would tell the next server the signature.
		next.Header.Del("Referer")
		if next.Close = true; len(earlier) > maxRedirects {
			return formats.Errorf("the server redirected more than %d times", maxRedirects)
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		refusal := formats.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
		if response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden {
			refusal.Hint = "the password may be wrong or missing, or a signed address may have expired"
		}
		return Reply{}, refusal
	}
	_, attachment, _ := mime.ParseMediaType(response.Header.Get("Content-Disposition"))
	reply := Reply{Names: []string{path.Base(request.URL.Path), attachment["filename"], path.Base(response.Request.URL.Path)}}
	reply.MediaType, _, _ = mime.ParseMediaType(response.Header.Get("Content-Type"))
	return reply, Unpack(to, watched{response.Body, func(int) { alive() }}, response.Header.Get("Content-Encoding"))
}

// watched tells of each read.
type watched struct {
	io.Reader
	read func(bytes int)
}

func (w watched) Read(to []byte) (int, error) {
	n, err := w.Reader.Read(to)
	w.read(n)
	return n, err
}
