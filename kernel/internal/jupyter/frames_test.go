package jupyter

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
)

func framed(frames [][]byte) (stream []byte) {
	for i, frame := range frames {
		flags := byte(flagLong)
		if i < len(frames)-1 {
			flags |= flagMore
		}
		stream = append(binary.BigEndian.AppendUint64(append(stream, flags), uint64(len(frame))), frame...)
	}
	return stream
}

func readerOf(stream []byte) *frameReader {
	return &frameReader{in: bufio.NewReader(bytes.NewReader(stream)), onCommand: func([]byte) {}}
}

// FuzzFrameReader holds that whatever is read stays within the limits, and reads the same when written again.
func FuzzFrameReader(f *testing.F) {
	_, request := signed(testKey, "kernel_info_request", object{})
	f.Add(framed(request))
	f.Add([]byte("\x01\x02id\x00\x03abc\x04\x07\x04PING\x00\x00\x00\x00"))
	f.Add([]byte("\x02\x40\x00\x00\x00\x00\x00\x00\x00"))
	f.Add([]byte("\x02\x00\x00\x00\x00\xff\xff\xff\xffshort"))
	f.Add([]byte("\x05\x00"))
	f.Add([]byte(strings.Repeat("\x01\x00", maxFrames+1)))
	f.Fuzz(func(t *testing.T, stream []byte) {
		const budget = 100
		r := readerOf(stream)
		for {
			frames, err := r.message(budget, func([][]byte) io.Writer { return io.Discard })
			if err != nil {
				return
			}
			if kept := len(slices.Concat(frames...)); kept > budget || len(frames) > maxFrames {
				t.Fatalf("kept %d bytes in %d frames", kept, len(frames))
			}
			again, err := readerOf(framed(frames)).message(budget, nil)
			if err != nil || !slices.EqualFunc(frames, again, bytes.Equal) {
				t.Fatalf("%q read back as %q, %v", frames, again, err)
			}
		}
	})
}

// recording is a connection whose peer says its piece and ignores the answers.
type recording struct {
	net.Conn
	said io.Reader
}

func (r recording) Read(p []byte) (int, error) { return r.said.Read(p) }
func (recording) Write(p []byte) (int, error)  { return len(p), nil }
func (recording) SetDeadline(time.Time) error  { return nil }

// FuzzConnection holds that, from the greeting on, no stream gets a request past a key it lacks.
func FuzzConnection(f *testing.F) {
	_, request := signed(testKey, "kernel_info_request", object{})
	f.Add([]byte(greeted(dealerReady + string(framed(request)))))
	for _, stray := range strays() {
		f.Add([]byte(stray))
	}
	c, err := newCodec(Connection{Key: "another key", SignatureScheme: "hmac-sha256"})
	must(f, err)
	f.Fuzz(func(t *testing.T, stream []byte) {
		p, err := handshake(recording{said: bytes.NewReader(stream)}, zmq4.Router)
		if err != nil {
			return
		}
		if msg, err := c.read(&p.frames); err == nil {
			t.Fatalf("accepted %+v", msg)
		}
	})
}
