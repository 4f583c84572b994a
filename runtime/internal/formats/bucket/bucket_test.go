package bucket

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"
)

func TestAServerThatFailsMidway(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Amz-Checksum-Crc32", "AAAAAA==")
		_, _ = io.WriteString(w, "id\n1\n")
		if r.URL.Path == "/b/sent nothing" {
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}
	}))
	defer server.Close()
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": server.URL, "AWS_ENDPOINT_URL_S3": server.URL, "AWS_EC2_METADATA_DISABLED": "true", "AWS_PROFILE": "",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_ACCESS_KEY_ID": "me", "AWS_SECRET_ACCESS_KEY": "secret",
	} {
		t.Setenv(name, value)
	}
	b, err := Open(t.Context(), "b", time.Second)
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	for _, fault := range []string{"sent nothing", "damaged"} {
		if err := b.Get(t.Context(), fault, io.Discard); err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("%s gave %v", fault, err)
		}
	}
}
