// Package download fetches a data file over HTTP or HTTPS. It gives up on a server that falls silent,
// and never on one that is merely slow.
package download

import (
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// Patience is how long a server may send nothing.
const Patience = 30 * time.Second

// IsAddress reports whether a path is to be downloaded.
func IsAddress(path string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(path), "://")
	return found && (scheme == "http" || scheme == "https")
}

// Shown gives an address without its password and query, which may hold secrets that a notebook would keep.
func Shown(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return "that address"
	}
	return parsed.Scheme + "://" + parsed.Host + parsed.Path
}

// Fetch copies what is at an address. It gives the names that the file goes by, most telling first.
func Fetch(ctx context.Context, address string, to io.Writer, patience time.Duration) (names []string, err error) {
	silence := formats.Errorf("the server sent nothing for %v", patience)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(patience, func() { cancel(silence) })
	defer timer.Stop()
	names, err = fetch(ctx, address, watched{to, func() { timer.Reset(patience) }})
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, formats.Errorf("the download broke off")
	}
	return names, err
}

func fetch(ctx context.Context, address string, to io.Writer) ([]string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, formats.Errorf("the server answered %s", response.Status)
	}
	_, attachment, _ := mime.ParseMediaType(response.Header.Get("Content-Disposition"))
	names := []string{path.Base(request.URL.Path), attachment["filename"], path.Base(response.Request.URL.Path)}
	// text/csv, application/json and application/vnd.apache.parquet end in their extension.
	if media, _, err := mime.ParseMediaType(response.Header.Get("Content-Type")); err == nil {
		names = append(names, strings.ReplaceAll(media, "/", "."))
	}
	// Many servers send a .gz file as a compressed transfer, which the client has already unpacked.
	if response.Uncompressed {
		for i := range names {
			names[i] = strings.TrimSuffix(names[i], ".gz")
		}
	}
	_, err = io.Copy(to, response.Body)
	return names, err
}

type watched struct {
	io.Writer
	alive func()
}

func (w watched) Write(data []byte) (int, error) {
	w.alive()
	return w.Writer.Write(data)
}
