package jupyter

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
)

const (
	// maxMessageBytes is the most that is kept of one message. A larger request is read to its
	// end, so that its signature can be checked, and answered with LimitExceeded.
	maxMessageBytes = 32 << 20
	// maxSmallBytes bounds what carries no signature: handshakes, heartbeats and subscriptions.
	maxSmallBytes = 8 << 10
	// maxFrames bounds the frames of one message.
	maxFrames = 1024
	// maxFrameBytes is past anything that a client would send. The connection is closed.
	maxFrameBytes = 1 << 32
)

// The flags of a frame, from https://rfc.zeromq.org/spec/23/.
const (
	flagMore = 1 << iota
	flagLong
	flagCommand
)

var errFraming = errors.New("the peer broke the framing rules or their limits")

// frameReader splits a ZMTP stream into frames. zmq4's own reader allocates whatever size a
// peer declares; this one holds only bytes that have arrived, up to a budget.
type frameReader struct {
	in *bufio.Reader
	// onCommand receives the command frames that stand between messages.
	onCommand func(body []byte)
}

func (r *frameReader) header() (flags byte, size int64, err error) {
	var head [9]byte
	if _, err := io.ReadFull(r.in, head[:2]); err != nil {
		return 0, 0, err
	}
	if head[0]&flagLong == 0 {
		return head[0], int64(head[1]), nil
	}
	if _, err := io.ReadFull(r.in, head[2:]); err != nil {
		return 0, 0, err
	}
	declared := binary.BigEndian.Uint64(head[1:])
	if declared > maxFrameBytes {
		return 0, 0, errFraming
	}
	return head[0], int64(declared), nil
}

func (r *frameReader) body(size int64) ([]byte, error) {
	if size <= maxSmallBytes {
		body := make([]byte, size)
		_, err := io.ReadFull(r.in, body)
		return body, err
	}
	var body bytes.Buffer
	_, err := io.CopyN(&body, r.in, size)
	return body.Bytes(), err
}

// command reads the rest of a command frame.
func (r *frameReader) command(flags byte, size int64) ([]byte, error) {
	if flags&(flagCommand|flagMore) != flagCommand || size > maxSmallBytes {
		return nil, errFraming
	}
	return r.body(size)
}

// message reads the frames of the next message, keeping at most budget bytes. A frame that
// does not fit is nil, and its bytes go to the writer that spill gives for the frames before
// it. With a nil spill, such a frame is an error.
func (r *frameReader) message(budget int64, spill func(before [][]byte) io.Writer) ([][]byte, error) {
	var frames [][]byte
	for len(frames) < maxFrames {
		flags, size, err := r.header()
		if err != nil {
			return nil, err
		}
		var frame []byte
		switch {
		case flags&flagCommand != 0:
			if frame, err = r.command(flags, size); err != nil {
				return nil, err
			}
			r.onCommand(frame)
			continue
		case size <= budget:
			budget -= size
			frame, err = r.body(size)
		case spill != nil:
			_, err = io.CopyN(spill(frames), r.in, size)
		default:
			err = errFraming
		}
		if err != nil {
			return nil, err
		}
		frames = append(frames, frame)
		if flags&flagMore == 0 {
			return frames, nil
		}
	}
	return nil, errFraming
}
