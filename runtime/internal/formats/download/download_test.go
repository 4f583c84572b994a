package download

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"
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
	names, err := Fetch(t.Context(), server.URL+"/get?id=1", &body, Patience)
	if err != nil || body.String() != "x\n1\n" || !slices.Contains(names, "data.csv") {
		t.Errorf("got %q under %v, and %v", body.String(), names, err)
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

func TestShownHidesSecrets(t *testing.T) {
	if got := Shown("https://me:secret@localhost/a.csv?token=1"); got != "https://localhost/a.csv" {
		t.Error(got)
	}
}
