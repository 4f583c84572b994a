package download

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

func TestFetch(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/get":
			w.Header().Set("Content-Disposition", `attachment; filename="data.csv"`)
			_, _ = w.Write([]byte("x\n1\n"))
		case "/cut":
			w.Header().Set("Content-Length", "100")
			_, _ = w.Write([]byte("x\n1\n"))
		case "/stall":
			_ = http.NewResponseController(w).Flush()
			fallthrough
		case "/silent":
			<-r.Context().Done()
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	var body bytes.Buffer
	reply, err := Fetch(t.Context(), server.URL+"/get?id=1", &body, Patience)
	if err != nil || body.String() != "x\n1\n" || !slices.Contains(reply.Names, "data.csv") {
		t.Errorf("got %q under %v, and %v", body.String(), reply, err)
	}
	for path, want := range map[string]string{"/cut": "broke off", "/absent": "404", "/stall": "sent nothing", "/silent": "sent nothing"} {
		patience := Patience
		if want == "sent nothing" {
			patience = 50 * time.Millisecond
		}
		if _, err := Fetch(t.Context(), server.URL+path, &body, patience); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", path, err)
		}
	}
}

func TestAReplyThatUnpacksWithoutBoundIsRefused(t *testing.T) {
	packer, _ := zstd.NewWriter(nil)
	packed := bytes.Repeat(packer.EncodeAll(make([]byte, 1<<20), nil), 1100)
	if fault, _ := errors.AsType[*formats.Error](Unpack(io.Discard, bytes.NewReader(packed), "zstd")); fault == nil || !fault.Limit {
		t.Errorf("got %v", fault)
	}
}
