package jupyter

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const (
	handshakeTimeout = 10 * time.Second
	// maxQueuedBytes is how far a peer may fall behind. Past that it is disconnected, which it
	// can notice, where dropping single messages would leave silent gaps.
	maxQueuedBytes = 128 << 20
	// farBehind is where a cell's output waits for a peer, and stallTimeout for how long it waits if the peer reads nothing.
	farBehind    = 16 << 20
	stallTimeout = 2 * time.Second
	catchUpPoll  = 5 * time.Millisecond
	// frameOverhead is charged for each queued frame, so that empty ones count too.
	frameOverhead = 32
)

// peer is one connection, past its handshake. Sending never blocks: a goroutine of the
// peer's own writes out the queue.
type peer struct {
	identity string
	frames   frameReader
	wire     *bufferedConn
	zmtp     *zmq4.Conn
	wake     chan struct{}

	mu      sync.Mutex
	queue   []zmq4.Msg
	queued  int
	closing bool
	// stalledAt is what had been written when the peer was last given up on.
	stalledAt int64
}

// bufferedConn gathers zmq4's many small writes into one system call.
type bufferedConn struct {
	net.Conn
	in  *bufio.Reader
	out *bufio.Writer
	// written counts the bytes that the system has taken.
	written atomic.Int64
}

// Read serves only the greeting, which a peer completes after it has seen ours.
func (c *bufferedConn) Read(p []byte) (int, error) {
	if err := c.out.Flush(); err != nil {
		return 0, err
	}
	return c.in.Read(p)
}

// Write passes a large frame on in parts, so that a peer which is reading it shows progress.
func (c *bufferedConn) Write(p []byte) (total int, err error) {
	for part := range slices.Chunk(p, c.out.Size()) {
		n, err := c.out.Write(part)
		c.written.Add(int64(n))
		if total += n; err != nil {
			return total, err
		}
	}
	return total, nil
}

// boundedNull is the NULL mechanism, with the peer's READY read through a frameReader.
type boundedNull struct {
	zmq4.Security
	peer *peer
}

func (s boundedNull) Handshake(conn *zmq4.Conn, _ bool) error {
	ours, err := conn.Meta.MarshalZMTP()
	if err != nil {
		return err
	}
	if err := conn.SendCmd(zmq4.CmdReady, ours); err != nil {
		return err
	}
	if err := s.peer.wire.out.Flush(); err != nil {
		return err
	}
	flags, size, err := s.peer.frames.header()
	if err != nil {
		return err
	}
	body, err := s.peer.frames.command(flags, size)
	if err != nil {
		return err
	}
	theirs, ok := bytes.CutPrefix(body, []byte("\x05READY"))
	if !ok {
		return errFraming
	}
	return conn.Peer.Meta.UnmarshalZMTP(theirs)
}

func handshake(conn net.Conn, kind zmq4.SocketType) (p *peer, err error) {
	defer func() {
		// zmq4 indexes past the end of a cut-off READY, and panics on an unknown socket type.
		if cause := recover(); cause != nil {
			p, err = nil, fmt.Errorf("bad handshake: %v", cause)
		}
	}()
	wire := &bufferedConn{Conn: conn, in: bufio.NewReader(conn), out: bufio.NewWriterSize(conn, 32<<10)}
	p = &peer{wire: wire, wake: make(chan struct{}, 1)}
	p.frames = frameReader{in: wire.in, onCommand: p.answerPing}
	if err := conn.SetDeadline(time.Now().Add(handshakeTimeout)); err != nil {
		return nil, err
	}
	if p.zmtp, err = zmq4.Open(wire, boundedNull{null.Security(), p}, kind, nil, true, nil); err != nil {
		return nil, err
	}
	p.identity = p.zmtp.Peer.Meta["Identity"]
	return p, conn.SetDeadline(time.Time{})
}

// answerPing keeps clients that use ZeroMQ's own heartbeats from hanging up.
func (p *peer) answerPing(command []byte) {
	const ttlBytes = 2
	if rest, ok := bytes.CutPrefix(command, []byte("\x04PING")); ok && len(rest) >= ttlBytes {
		p.enqueue(zmq4.Msg{Type: zmq4.CmdMsg, Frames: [][]byte{rest[ttlBytes:]}})
	}
}

func (p *peer) send(frames [][]byte) { p.enqueue(zmq4.Msg{Frames: frames}) }

func cost(msg zmq4.Msg) (total int) {
	for _, frame := range msg.Frames {
		total += len(frame) + frameOverhead
	}
	return total
}

func (p *peer) enqueue(msg zmq4.Msg) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.closing:
		return
	case p.queued > maxQueuedBytes:
		p.queue, p.closing = nil, true
		discard(p.wire)
	default:
		p.queue = append(p.queue, msg)
		p.queued += cost(msg)
	}
	p.nudge()
}

// catchUp waits while the peer is far behind and still reading, so that a fast cell does not
// get a slow client disconnected. One that has stalled is not waited for again until it reads.
func (p *peer) catchUp(cancelled <-chan struct{}) {
	for seen, seenAt := p.wire.written.Load(), time.Now(); ; {
		if written := p.wire.written.Load(); written != seen {
			seen, seenAt = written, time.Now()
		}
		p.mu.Lock()
		if time.Since(seenAt) > stallTimeout {
			p.stalledAt = seen
		}
		waits := p.queued > farBehind && !p.closing && p.stalledAt != seen
		p.mu.Unlock()
		if !waits {
			return
		}
		select {
		case <-cancelled:
			return
		case <-time.After(catchUpPoll):
		}
	}
}

// finish takes no more messages, and closes the connection once the queue is written.
func (p *peer) finish() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closing = true
	p.nudge()
}

func (p *peer) nudge() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

func (p *peer) writeQueue() {
	defer discard(p.wire)
	for range p.wake {
		p.mu.Lock()
		batch, last := p.queue, p.closing
		p.queue = nil
		p.mu.Unlock()
		if p.write(batch) != nil || last {
			return
		}
	}
}

func (p *peer) write(batch []zmq4.Msg) error {
	for _, msg := range batch {
		var err error
		if msg.Type == zmq4.CmdMsg {
			err = p.zmtp.SendCmd(zmq4.CmdPong, msg.Frames[0])
		} else {
			err = p.zmtp.SendMsg(msg)
		}
		if err != nil {
			return err
		}
		p.mu.Lock()
		p.queued -= cost(msg)
		p.mu.Unlock()
	}
	return p.wire.out.Flush()
}

// discard closes something that nobody will use again, so an error changes nothing.
func discard(c io.Closer) { _ = c.Close() }
