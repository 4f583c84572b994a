package spark

import (
	"cmp"
	"net"
	"net/url"
	"os"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
)

const (
	addressVariable = "SPARK_REMOTE"
	// tokenVariable is the one in which Spark's own clients look for a token.
	tokenVariable = "SPARK_CONNECT_AUTHENTICATE_TOKEN"
	defaultPort   = "15002"
)

const howToStart = `to start one on this machine, install Java 17 and pyspark 4.1, and run
  env -u SPARK_REMOTE spark-submit --conf spark.connect.grpc.binding.address=127.0.0.1 --class org.apache.spark.sql.connect.service.SparkConnectServer
and then here: set spark_remote "sc://127.0.0.1:15002"`

// address is a Spark Connect connection string, sc://host:port/;name=value;name=value. Messages may have only its server.
type address struct {
	server      string
	secure      bool
	token, user string
	// headers are the parameters that Spark leaves to a proxy.
	headers map[string]string
}

// parseAddress takes "" for the address in the environment. Its errors quote no part of the text.
func parseAddress(text string) (address, error) {
	// The environment's token is only for the environment's server: a script could name any other.
	token := ""
	if text == "" {
		text, token = os.Getenv(addressVariable), os.Getenv(tokenVariable)
	}
	if text == "" {
		return address{}, lang.Errorf(lang.ExecutionError, "engine=spark needs a Spark Connect server, and neither %s nor set spark_remote names one", addressVariable).
			Hintf("%s", howToStart)
	}
	malformed := lang.Errorf(lang.ExecutionError, "the address of the Spark server is not one of Spark Connect").
		Hintf(`write it as sc://HOST:PORT, and after that any /;use_ssl=true;token=TOKEN`)
	place, parameters, _ := strings.Cut(strings.TrimSpace(text), ";")
	parsed, err := url.Parse(place)
	if err != nil || parsed.Scheme != "sc" || parsed.Hostname() == "" || parsed.User != nil || parsed.RawQuery != "" || strings.Trim(parsed.Path, "/") != "" {
		return address{}, malformed
	}
	a := address{server: net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), defaultPort)), headers: map[string]string{}}
	for parameter := range strings.SplitSeq(parameters, ";") {
		name, encoded, hasValue := strings.Cut(parameter, "=")
		value, err := url.PathUnescape(encoded)
		if parameter != "" && (!hasValue || err != nil) {
			return address{}, malformed
		}
		switch name = strings.ToLower(name); name {
		case "token":
			a.token = value
		case "use_ssl":
			a.secure = strings.EqualFold(value, "true")
		case "user_id":
			a.user = value
		case "", "user_agent", "session_id":
			// We change our session's settings and end it, so it cannot be one that others use.
		default:
			a.headers[name] = value
		}
	}
	a.token, a.user = cmp.Or(a.token, token), cmp.Or(a.user, os.Getenv("USER"), os.Getenv("USERNAME"), "tabdat")
	// As in PySpark, a token goes in the clear only to this machine, by that name.
	a.secure = a.secure || a.token != "" && parsed.Hostname() != "localhost"
	return a, nil
}
