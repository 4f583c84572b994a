package jupyter

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
)

func TestOnlySignedFreshMessagesAreAnswered(t *testing.T) {
	r := start(t)
	first, frames := signed(testKey, "kernel_info_request", object{})
	_, forged := signed("wrong", "kernel_info_request", object{})
	r.shell.sendFrames(frames...)
	r.shell.reply(first)

	r.shell.sendFrames(frames...)
	r.shell.sendFrames(forged...)
	r.shell.sendFrames([]byte("no delimiter"))
	r.shell.sendFrames(frames[:4]...)
	r.shell.send("unheard_of_request", object{})
	same(t, r.shell.ask("kernel_info_request", object{})["status"], "ok")

	r.control.sendFrames(frames...)
	same(t, r.control.ask("kernel_info_request", object{})["status"], "ok")
}

func TestReplayWindow(t *testing.T) {
	var seen recentSet
	nth := func(n int) fingerprint { return fingerprint{byte(n), byte(n >> 8), byte(n >> 16)} }
	for n := range 2*replayWindow + 1 {
		seen.add(nth(n))
	}
	same(t, seen.add(nth(replayWindow)), false)
	same(t, len(seen.young)+len(seen.older), replayWindow+1)
}

func TestOversizedRequestGetsLimitExceeded(t *testing.T) {
	r := start(t)
	content := object{"code": strings.Repeat("x", maxMessageBytes)}
	_, forged := signed("wrong", "execute_request", content)
	r.shell.sendFrames(forged...)
	reply := r.shell.ask("execute_request", content)
	same(t, []any{reply["ename"], reply["evalue"]}, "[LimitExceeded a message may hold at most 32 MiB]")
	same(t, r.shell.ask("execute_request", object{})["status"], "ok")
}

const greeting = "\xff\x00\x00\x00\x00\x00\x00\x00\x00\x7f\x03\x00NULL"

func greeted(rest string) string { return greeting + strings.Repeat("\x00", 64-len(greeting)) + rest }

const dealerReady = "\x04\x1c\x05READY\x0bSocket-Type\x00\x00\x00\x06DEALER"

func strays() []string {
	return []string{
		strings.Repeat("GET / HTTP/1.1\r\n\r\n", 5),
		greeted("\x06\x40\x00\x00\x00\x00\x00\x00\x00"),
		greeted("\x04\x08\x05READY\x01A"),
		greeted("\x04\x06\x05READY"),
		greeted(dealerReady + "\x02\xff\xff\xff\xff\xff\xff\xff\xff"),
		greeted(dealerReady + strings.Repeat("\x01\x00", maxFrames)),
	}
}

func TestStrayConnectionsAreClosedAndBlockNobody(t *testing.T) {
	r := start(t)
	for socket := range r.server.sockets {
		r.plain(socket) // stays silent
		for _, stray := range strays() {
			conn := r.plain(socket)
			_, err := io.WriteString(conn, stray)
			must(t, err)
			if _, err := io.ReadAll(conn); os.IsTimeout(err) {
				t.Fatalf("socket %d stayed open after %q", socket, stray)
			}
		}
	}
	same(t, r.dial(shellSocket, zmq4.Dealer, "").ask("kernel_info_request", object{})["status"], "ok")
}

func TestHeartbeatAndPingAnswerWhileBusy(t *testing.T) {
	r := start(t)
	r.begin(r.shell)
	heart := r.dial(heartbeatSocket, zmq4.Req, "")
	heart.sendFrames(nil, []byte("beat"))
	msg, err := heart.RecvMsg()
	must(t, err)
	same(t, msg.Frames, [][]byte{nil, []byte("beat")})

	must(t, r.shell.SendCmd(zmq4.CmdPing, []byte("\x00\x0acontext")))
	pong, err := r.shell.RecvCmd()
	must(t, err)
	same(t, pong.Name+" "+string(pong.Body), "PONG context")
}

func TestReplyFollowsAReconnectedIdentity(t *testing.T) {
	r := start(t)
	old := r.dial(shellSocket, zmq4.Dealer, "tab")
	id := r.begin(old)
	must(t, old.Close())
	fresh := r.dial(shellSocket, zmq4.Dealer, "tab")
	// A pong shows that the server has finished the handshake too.
	must(t, fresh.SendCmd(zmq4.CmdPing, []byte{0, 0}))
	_, err := fresh.RecvCmd()
	must(t, err)
	r.server.Interrupt()
	same(t, fresh.reply(id)["ename"], "Interrupted")
}

func TestSlowSubscriberLosesNothing(t *testing.T) {
	r := start(t)
	id := r.shell.send("execute_request", object{"code": "count 10000"})
	r.shell.reply(id)
	outputs := r.iopub.outputs(id)[1:]
	same(t, len(outputs), 10000)
	for i, output := range outputs {
		same(t, output.content["data"], object{"text/plain": i})
	}
}

func TestACellWaitsForASubscriberThatIsSlowerThanItself(t *testing.T) {
	r := start(t)
	const sent = 3 * maxQueuedBytes >> 21
	r.shell.send("execute_request", object{"code": fmt.Sprint("mebibyte ", sent)})
	most := 0
	for range sent {
		_, err := r.iopub.RecvMsg()
		must(t, err)
		time.Sleep(15 * time.Millisecond)
		for _, p := range r.server.iopub.subscribers() {
			p.mu.Lock()
			most = max(most, p.queued)
			p.mu.Unlock()
		}
	}
	if most > 2*farBehind {
		t.Errorf("%d bytes were queued", most)
	}
}

func TestStalledSubscriberIsDisconnected(t *testing.T) {
	r := start(t)
	stalled, statuses := r.iopub, r.subscribe("status")
	const sent = maxQueuedBytes>>20 + 32
	for range sent {
		id := r.shell.send("execute_request", object{"code": "mebibyte"})
		r.shell.reply(id)
		same(t, len(statuses.outputs(id)), 0)
	}
	arrived, err := io.Copy(io.Discard, struct{ io.Reader }{stalled})
	if os.IsTimeout(err) || arrived > maxQueuedBytes {
		t.Errorf("the stalled subscriber got %d bytes, then %v", arrived, err)
	}
}

func TestIPCReplacesTheSocketsOfAKilledKernel(t *testing.T) {
	c := ipcConnection(t)
	stale, err := net.ListenUnix("unix", &net.UnixAddr{Name: c.IP + "-1", Net: "unix"})
	must(t, err)
	stale.SetUnlinkOnClose(false)
	must(t, stale.Close())
	r := startOn(t, c)
	same(t, r.shell.ask("shutdown_request", object{})["status"], "ok")
	<-r.ended
	left, err := os.ReadDir(filepath.Dir(c.IP))
	must(t, err)
	same(t, left, "[]")
}

func TestBadConnectionFilesAreNamed(t *testing.T) {
	const ports = `"shell_port":1,"control_port":2,"stdin_port":3,"iopub_port":4,"hb_port":5`
	for content, want := range map[string]string{
		"use data.csv":                          "is not a connection file",
		`{"shell_port": 1}`:                     "all five ports",
		`{"transport":"udp",` + ports + `}`:     `"udp" is not tcp or ipc`,
		`{"signature_scheme":"",` + ports + `}`: "is not hmac-sha256",
	} {
		path := filepath.Join(t.TempDir(), "kernel.json")
		must(t, os.WriteFile(path, []byte(content), 0o600))
		c, err := ReadConnection(path)
		if err == nil {
			_, err = Listen(c)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
}
