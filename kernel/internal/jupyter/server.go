package jupyter

import (
	"context"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
)

const (
	// subscriberWait bounds how long the first request waits for somebody to hear its output.
	subscriberWait = 500 * time.Millisecond
	// maxWaiting is how many requests are read ahead. Later ones wait in the client's socket.
	maxWaiting = 256
)

// Server is one kernel's five channels.
type Server struct {
	codec   *codec
	iopub   *publisher
	sockets []*socket

	shell, control chan request
	// stopping ends with a shutdown request, or with the context given to Serve.
	stopping context.Context
	stop     context.CancelFunc

	interpreter Interpreter
	// These belong to the goroutine that serves the shell channel.
	count   int
	history history
	comms   comms
	aborted []request

	mu         sync.Mutex
	cancelWork context.CancelFunc
}

// request is a message, and the way back to its sender.
type request struct {
	message
	socket *socket
	sender *peer
	// aborted marks a request that was waiting when a cell failed.
	aborted bool
}

// Listen binds the channels. Call it before any slow preparation: a client whose first
// attempt to connect is refused waits 100 to 200 ms before the next. Serve releases them.
func Listen(c Connection) (*Server, error) {
	codec, err := newCodec(c)
	if err != nil {
		return nil, err
	}
	s := &Server{
		codec:      codec,
		iopub:      newPublisher(codec),
		shell:      make(chan request, maxWaiting),
		control:    make(chan request, maxWaiting),
		cancelWork: func() {},
	}
	s.sockets = []*socket{
		s.router(s.shell),
		s.router(s.control),
		s.router(nil), // stdin: no interpreter asks for input, so nothing here needs an answer
		{kind: zmq4.XPub, read: s.iopub.follow},
		{kind: zmq4.Rep, read: echo},
	}
	for i, port := range []int{c.ShellPort, c.ControlPort, c.StdinPort, c.IOPubPort, c.HeartbeatPort} {
		s.sockets[i].newest = map[string]*peer{}
		if s.sockets[i].listener, err = c.listen(port); err != nil {
			for _, bound := range s.sockets[:i] {
				discard(bound.listener)
			}
			return nil, err
		}
	}
	s.stopping, s.stop = context.WithCancel(context.Background())
	return s, nil
}

func (s *Server) router(requests chan<- request) *socket {
	router := &socket{kind: zmq4.Router}
	router.read = func(p *peer) {
		for {
			msg, err := s.codec.read(&p.frames)
			if err != nil {
				return
			}
			if requests == nil {
				continue
			}
			select {
			case requests <- request{message: msg, socket: router, sender: p}:
			case <-s.stopping.Done():
			}
		}
	}
	return router
}

// Serve answers requests until a client asks for a shutdown or ctx ends. When it returns, the
// interpreter is idle and all that was sent has left.
func (s *Server) Serve(ctx context.Context, interpreter Interpreter) {
	s.interpreter = interpreter
	defer context.AfterFunc(ctx, s.stop)()

	// The sockets outlive the handlers, whose last reply and status must still get out.
	open, closeSockets := context.WithCancel(context.Background())
	var sockets, control sync.WaitGroup
	for _, socket := range s.sockets {
		sockets.Go(func() { socket.serve(open) })
	}
	control.Go(s.serveControl)
	s.serveShell()
	control.Wait()
	closeSockets()
	sockets.Wait()
}

// Interrupt cancels the request that is running, if there is one.
func (s *Server) Interrupt() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cancelWork()
}

func (s *Server) serveControl() {
	for {
		select {
		case r := <-s.control:
			s.answer(r, func() (object, *Error) { return s.controlReply(r) })
		case <-s.stopping.Done():
			return
		}
	}
}

func (s *Server) serveShell() {
	r, ok := s.nextOnShell()
	select {
	case <-s.iopub.heard:
	case <-s.stopping.Done():
		return
	case <-time.After(subscriberWait):
	}
	for ; ok; r, ok = s.nextOnShell() {
		// The context exists before busy is published, so no interrupt that follows busy is lost.
		ctx, cancel := context.WithCancel(s.stopping)
		s.mu.Lock()
		s.cancelWork = cancel
		s.mu.Unlock()
		s.answer(r, func() (object, *Error) { return s.shellReply(ctx, r) })
		cancel()
	}
}

func (s *Server) nextOnShell() (r request, ok bool) {
	if s.stopping.Err() != nil {
		return r, false
	}
	if len(s.aborted) > 0 {
		r, s.aborted[0] = s.aborted[0], request{}
		s.aborted = s.aborted[1:]
		return r, true
	}
	select {
	case r = <-s.shell:
		return r, true
	case <-s.stopping.Done():
		return r, false
	}
}
