//go:build postgres || s3

package files_test

import (
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// freePorts gives ports of the loopback address that nothing listens on.
func freePorts(t *testing.T, count int) (ports []string) {
	for range count {
		listener := listen(t)
		defer func() { _ = listener.Close() }()
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		ports = append(ports, port)
	}
	return ports
}

// start runs a server until the test ends, and waits until it is ready.
func start(t *testing.T, server *exec.Cmd, stop syscall.Signal, ready func() bool) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	server.Stdout, server.Stderr = log, log
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		_, _ = server.Wait(), log.Close()
		close(ended)
	}()
	t.Cleanup(func() {
		_ = server.Process.Signal(stop)
		<-ended
	})
	for deadline := time.After(3 * time.Minute); !ready(); {
		select {
		case <-ended:
			t.Fatalf("the server ended:\n%s", read(t, log.Name()))
		case <-deadline:
			t.Fatalf("the server did not start:\n%s", read(t, log.Name()))
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// relay stands before a server. Once so many bytes of a connection have passed either way, it calls then, and cuts that connection.
func relay(t *testing.T, server string, bytes int64, then func()) (address string) {
	listener := listen(t)
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			onward, err := net.Dial("tcp", server)
			if err != nil {
				_ = client.Close()
				continue
			}
			pass := func(to, from net.Conn) {
				if _, err := io.CopyN(to, from, bytes); err == nil {
					then()
				}
				_, _ = to.Close(), from.Close()
			}
			go pass(client, onward)
			go pass(onward, client)
		}
	}()
	return listener.Addr().String()
}

func expectShown(t *testing.T, shown string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(shown, phrase) {
			t.Errorf("%q is not in\n%s", phrase, shown)
		}
	}
}
