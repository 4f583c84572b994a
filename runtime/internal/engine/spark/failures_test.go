//go:build spark

package spark_test

import (
	"context"
	"crypto/tls"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
)

func TestAnInterruptStopsTheJob(t *testing.T) {
	s := commandtest.New(t)
	claims(s, "claims.parquet", 300_000)
	s.Must("use claims.parquet" + onSpark)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var seen script.Progress
	// A rolling window is added up afresh in each row, so this would take hours.
	status := s.Run(ctx, script.Cell{Text: "generate slow = rollsd(cost, 250000)"}, script.Listener{Progress: func(progress script.Progress) {
		if progress.Tasks > 0 {
			seen = progress
			interrupt()
		}
	}})
	if !status.Interrupted || seen.Tasks == 0 || seen.TasksDone > seen.Tasks {
		t.Fatalf("it ended as %+v, after %+v", status, seen)
	}
	eventually(t, "no task is left running", func() bool {
		return !slices.ContainsFunc(account[struct{ ActiveTasks int }](t, "executors"), func(e struct{ ActiveTasks int }) bool { return e.ActiveTasks > 0 })
	})
	if got := fmt.Sprint(s.Rows("count"), len(s.State().Data.Columns), cachedTables(t)); got != "[[300000]] 5 0" {
		t.Errorf("the rows, the variables and the cached tables are %s", got)
	}
}

// executors gives the processes of this server's, and of no other's.
func executors(t *testing.T) (processes []int) {
	_, id := application(t)
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if line, _ := os.ReadFile(path); strings.Contains(string(line), "CoarseGrainedExecutorBackend") && strings.Contains(string(line), id) {
			process, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			processes = append(processes, process)
		}
	}
	return processes
}

func TestALostExecutorChangesNoResult(t *testing.T) {
	s := commandtest.New(t)
	claims(s, "claims.parquet", 60_000)
	// So many draws make a plan that is cut, and whose start Spark then cannot make again by itself.
	const steps, look = "seed 3\nforvalues i = 1/8 {\nreplace cost = cost + runiform()\n}\nsort region cost\ngenerate u = runiform()\nby patient: generate place = _n\nkeep if u < 0.5\ngenerate n = _n", "list if mod(n, 5000) == 1"
	want := fmt.Sprint(s.Rows("use claims.parquet", steps, look))
	s.Must("use claims.parquet"+onSpark, steps, look)
	lost := executors(t)
	if len(lost) != 2 {
		t.Fatalf("the executors are %v", lost)
	}
	// Both go, so that the stored rows are surely lost.
	for _, process := range lost {
		must(t, syscall.Kill(process, syscall.SIGKILL))
	}
	if got := fmt.Sprint(s.Rows(look)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

const token = "s3cret-t0ken"

// startByHint starts a server of the test's own, as the error for a missing one says to.
func startByHint(t *testing.T, hint, address string) (stop func()) {
	_, port, _ := net.SplitHostPort(address)
	words := strings.Fields(strings.Split(hint, "\n")[1])
	server := exec.Command(words[0], append(words[1:], "--conf", "spark.connect.grpc.binding.port="+port,
		"--conf", "spark.ui.enabled=false", "--conf", "spark.connect.authenticate.token="+token, "--driver-java-options", "-XX:TieredStopAtLevel=1")...)
	server.Dir = t.TempDir()
	server.Env = append(os.Environ(), "SPARK_LOCAL_DIRS="+server.Dir, "PATH="+filepath.Join(os.Getenv("SPARK_HOME"), "bin")+":"+os.Getenv("PATH"))
	must(t, server.Start())
	stop = func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	}
	t.Cleanup(stop)
	eventually(t, "the server listens", func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	})
	return stop
}

// behindTLS passes connections on to a server, as a cluster's gateway does. Its certificate is trusted from then on.
func behindTLS(t *testing.T, server string) string {
	certified := httptest.NewTLSServer(nil)
	certified.Close()
	authority := filepath.Join(t.TempDir(), "authority.pem")
	must(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certified.Certificate().Raw}), 0o600))
	t.Setenv("SSL_CERT_FILE", authority)
	listener := tls.NewListener(listen(t), &tls.Config{Certificates: certified.TLS.Certificates, NextProtos: []string{"h2"}})
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			if behind, err := net.Dial("tcp", server); err == nil {
				go pass(behind, client)
				go pass(client, behind)
			} else {
				_ = client.Close()
			}
		}
	}()
	return listener.Addr().String()
}

func TestAServerWithATokenThatIsLostAndComesBack(t *testing.T) {
	s, address := commandtest.New(t), unusedAddress(t)
	claims(s, "claims.parquet", 50)
	const use = "use claims.parquet" + onSpark
	hint := s.Fails(`set spark_remote "sc://`+address+`"`, use).Hint
	stop, gateway := startByHint(t, hint, address), behindTLS(t, address)
	shown := ""
	for tried, words := range map[string]string{
		address: "refused us", gateway + "/;use_ssl=true;token=wrong": "refused us", gateway: "use_ssl=true", address + "/;token=" + token: "does not speak",
	} {
		text := printed(s, `set spark_remote "sc://`+tried+`"`, use)
		requireWords(t, text, words)
		shown += text
	}
	want := fmt.Sprint(s.Rows(`set spark_remote "sc://`+gateway+`/;use_ssl=true;token=`+token+`"`, use, "join made on id", "sort cost", "list"))
	stop()
	text := printed(s, "list", "sort id", "preserve", "use made", "count", "restore", "history")
	requireWords(t, text, "lost the connection to the Spark server at "+gateway, "50")
	if shown += text; strings.Contains(shown, token) {
		t.Errorf("the token is in %s", shown)
	}
	startByHint(t, hint, address)
	if got := fmt.Sprint(s.Rows("list")); got != want {
		t.Errorf("on the new server the data are %s, not %s", got, want)
	}
}
