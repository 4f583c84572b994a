package spark

import (
	"reflect"
	"strings"
	"testing"
)

func TestAddresses(t *testing.T) {
	t.Setenv("USER", "me")
	t.Setenv(addressVariable, "sc://there")
	t.Setenv(tokenVariable, "of-there")
	none := map[string]string{}
	for text, want := range map[string]address{
		"":                                    {"there:15002", true, "of-there", "me", none},
		"sc://localhost/;token=a":             {"localhost:15002", false, "a", "me", none},
		"sc://other":                          {"other:15002", false, "", "me", none},
		"sc://other:443/;use_ssl=true":        {"other:443", true, "", "me", none},
		"sc://other/;use_ssl=false;token=a=":  {"other:15002", true, "a=", "me", none},
		"sc://[::1]:1/;token=a%3Bb;user_id=u": {"[::1]:1", true, "a;b", "u", none},
		"sc://h/;X-Cluster=7;session_id=1;":   {"h:15002", false, "", "me", map[string]string{"x-cluster": "7"}},
	} {
		if got, err := parseAddress(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"host:15002/;token=hidden", "spark://host;token=hidden", "sc://host:port/;token=hidden", "sc://host/token=hidden", "sc://host/;hidden", "sc://me:hidden@host"} {
		if _, err := parseAddress(text); err == nil || strings.Contains(err.Error(), "hidden") {
			t.Errorf("%q gives the error %v", text, err)
		}
	}
}
