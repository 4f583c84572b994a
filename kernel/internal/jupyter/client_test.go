package jupyter

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
	"github.com/google/uuid"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const testKey = "secret"

// puppet is an interpreter whose cells say what it should do.
type puppet struct{}

func (puppet) Info() Info { return Info{Implementation: "puppet", Language: Language{Name: "orders"}} }

func (puppet) Execute(ctx context.Context, cell Cell, out Output) *Error {
	verb, argument, _ := strings.Cut(cell.Code, " ")
	n, _ := strconv.Atoi(argument)
	switch verb {
	case "count":
		for i := range n {
			out.Show(Display{Data: Bundle{"text/plain": strconv.Itoa(i)}})
		}
	case "mebibyte":
		for range max(1, n) {
			out.Show(Display{Data: Bundle{"text/plain": strings.Repeat("x", 1<<20)}})
		}
	case "id":
		out.Show(Display{Data: Bundle{"text/plain": "working"}, ID: "bar"})
		out.Update(Display{Data: Bundle{"text/plain": cell.ID}, ID: "bar"})
	case "wait":
		<-ctx.Done()
		return NewError("Interrupted", "stopped")
	case "fail":
		return NewError("Mistake", "as ordered")
	case "panic":
		panic("as ordered")
	}
	return nil
}

func (puppet) Evaluate(_ context.Context, expression string) (Bundle, *Error) {
	if expression == "" {
		return nil, NewError("Mistake", "empty")
	}
	return Bundle{"text/plain": strings.ToUpper(expression)}, nil
}

func (puppet) Complete(code string, cursor int) Completion {
	start := strings.LastIndex(code[:cursor], " ") + 1
	return Completion{Start: start, End: cursor, Matches: []Match{{code[start:cursor] + "!", "word"}}}
}

func (puppet) Inspect(_ context.Context, code string, _ int, _ bool) Bundle {
	if code == "panic" {
		panic("as ordered")
	}
	return nil
}

func (puppet) Comm(target string) CommHandler {
	if target != "echo" {
		return nil
	}
	return func(_ context.Context, data json.RawMessage) any { return data }
}

func (puppet) IsComplete(string) Completeness { return Incomplete }

// rig is a served puppet with one client.
type rig struct {
	*testing.T
	server                *Server
	shell, control, iopub *link
	ended                 chan struct{}
}

const (
	shellSocket = iota
	controlSocket
	stdinSocket
	iopubSocket
	heartbeatSocket
)

func start(t *testing.T) *rig {
	return startOn(t, Connection{Transport: "tcp", IP: "127.0.0.1"})
}

func ipcConnection(t *testing.T) Connection {
	// A test's own folder can be too long a path for a socket.
	folder, err := os.MkdirTemp("", "ipc")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(folder)) })
	return Connection{Transport: "ipc", IP: filepath.Join(folder, "k"), ShellPort: 1, ControlPort: 2, StdinPort: 3, IOPubPort: 4, HeartbeatPort: 5}
}

func startOn(t *testing.T, c Connection) *rig {
	c.Key, c.SignatureScheme = testKey, "hmac-sha256"
	server, err := Listen(c)
	must(t, err)
	r := &rig{T: t, server: server, ended: make(chan struct{})}
	go func() {
		defer close(r.ended)
		server.Serve(t.Context(), puppet{})
	}()
	t.Cleanup(func() { <-r.ended })
	r.shell, r.control, r.iopub = r.dial(shellSocket, zmq4.Dealer, ""), r.dial(controlSocket, zmq4.Dealer, ""), r.subscribe("")
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same(t testing.TB, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func (r *rig) plain(socket int) net.Conn {
	address := r.server.sockets[socket].listener.Addr()
	conn, err := net.Dial(address.Network(), address.String())
	must(r, err)
	must(r, conn.SetDeadline(time.Now().Add(2*time.Minute)))
	r.Cleanup(func() { discard(conn) })
	return conn
}

// link is the client's end of one channel.
type link struct {
	t *testing.T
	*zmq4.Conn
}

func (r *rig) dial(socket int, kind zmq4.SocketType, identity string) *link {
	conn, err := zmq4.Open(r.plain(socket), null.Security(), kind, zmq4.SocketIdentity(identity), false, nil)
	must(r, err)
	return &link{r.T, conn}
}

func (r *rig) subscribe(topic string) *link {
	l := r.dial(iopubSocket, zmq4.Sub, "")
	l.sendFrames([]byte("\x01" + topic))
	welcome := l.next()
	same(r, []any{welcome.kind, welcome.content["subscription"]}, []any{"iopub_welcome", topic})
	return l
}

func signature(key string, parts [][]byte) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	for _, part := range parts {
		mac.Write(part)
	}
	return []byte(hex.EncodeToString(mac.Sum(nil)))
}

func signed(key, kind string, content any) (id string, frames [][]byte) {
	id = uuid.NewString()
	parts := [][]byte{marshal(object{"msg_id": id, "msg_type": kind}), []byte("{}"), []byte(`{"cellId": "c7"}`), marshal(content)}
	return id, append([][]byte{[]byte(delimiter), signature(key, parts)}, parts...)
}

func (l *link) sendFrames(frames ...[]byte) { must(l.t, l.SendMsg(zmq4.NewMsgFrom(frames...))) }

func (l *link) send(kind string, content any) string {
	id, frames := signed(testKey, kind, content)
	l.sendFrames(frames...)
	return id
}

type received struct {
	kind, parent string
	content      object
}

func (l *link) next() received {
	l.t.Helper()
	msg, err := l.RecvMsg()
	must(l.t, err)
	_, parts := split(msg.Frames)
	same(l.t, parts[signatureFrame], signature(testKey, parts[headerFrame:]))
	var head, parent header
	var content object
	must(l.t, json.Unmarshal(parts[headerFrame], &head))
	must(l.t, json.Unmarshal(parts[parentFrame], &parent))
	must(l.t, json.Unmarshal(parts[contentFrame], &content))
	return received{head.Type, parent.ID, content}
}

// reply reads the next message, which must answer id.
func (l *link) reply(id string) object {
	l.t.Helper()
	msg := l.next()
	same(l.t, msg.parent, id)
	return msg.content
}

func (l *link) ask(kind string, content any) object {
	l.t.Helper()
	return l.reply(l.send(kind, content))
}

// outputs reads what id publishes between its busy and its idle.
func (l *link) outputs(id string) (outputs []received) {
	l.t.Helper()
	for {
		msg := l.next()
		if msg.parent != id {
			continue
		}
		if msg.content["execution_state"] == "idle" {
			same(l.t, outputs[0].content["execution_state"], "busy")
			return outputs[1:]
		}
		outputs = append(outputs, msg)
	}
}

// begin starts a cell that runs until it is interrupted.
func (r *rig) begin(shell *link) string {
	id := shell.send("execute_request", object{"code": "wait", "stop_on_error": false})
	for r.iopub.next().parent != id {
	}
	return id
}

func kinds(messages []received) (kinds []string) {
	for _, msg := range messages {
		kinds = append(kinds, msg.kind)
	}
	return kinds
}
