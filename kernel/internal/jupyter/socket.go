package jupyter

import (
	"context"
	"errors"
	"net"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
)

const (
	// drainTimeout is how long queued messages may take to leave at shutdown.
	drainTimeout = time.Second
	acceptPause  = 50 * time.Millisecond
)

// socket accepts the connections of one channel. It stands in for zmq4's socket types, which
// let one silent or stalled connection hold up all others.
type socket struct {
	kind     zmq4.SocketType
	listener net.Listener
	// read handles one peer's messages, until it fails.
	read func(*peer)

	mu     sync.Mutex
	newest map[string]*peer // by identity
}

// serve accepts connections until ctx ends, and returns once their queues are drained.
func (s *socket) serve(ctx context.Context) {
	var connections sync.WaitGroup
	defer connections.Wait()
	context.AfterFunc(ctx, func() { discard(s.listener) })
	for {
		conn, err := s.listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			// Out of file descriptors, most likely. Some will be free soon.
			time.Sleep(acceptPause)
		default:
			connections.Go(func() { s.attend(ctx, conn) })
		}
	}
}

func (s *socket) attend(ctx context.Context, conn net.Conn) {
	defer discard(conn)
	unwatch := context.AfterFunc(ctx, func() { discard(conn) })
	p, err := handshake(conn, s.kind)
	if !unwatch() || err != nil {
		return
	}
	leave := func() {
		// This fails only on a closed connection, whose writes fail too.
		_ = conn.SetWriteDeadline(time.Now().Add(drainTimeout))
		p.finish()
	}
	defer context.AfterFunc(ctx, leave)()

	var writer sync.WaitGroup
	writer.Go(p.writeQueue)
	s.join(p)
	s.read(p)
	s.part(p)
	leave()
	writer.Wait()
}

func (s *socket) join(p *peer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p.identity != "" {
		s.newest[p.identity] = p
	}
}

func (s *socket) part(p *peer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.newest[p.identity] == p {
		delete(s.newest, p.identity)
	}
}

// successor gives the newest connection with p's identity, so that a client that
// reconnects while its cell runs still gets the reply.
func (s *socket) successor(p *peer) *peer {
	s.mu.Lock()
	defer s.mu.Unlock()
	if newest, ok := s.newest[p.identity]; ok {
		return newest
	}
	return p
}

// echo answers heartbeats.
func echo(p *peer) {
	for {
		frames, err := p.frames.message(maxSmallBytes, nil)
		if err != nil {
			return
		}
		p.send(frames)
	}
}
