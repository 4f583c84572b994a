package bucket

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/aws/smithy-go"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

const whereCredentialsAre = "credentials come from AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or from the profile in AWS_PROFILE, as they were when the session started"

// worded leaves out the SDK's account of its attempts, and all of a refusal but its code, since the rest may quote a key or a token.
func (b *Bucket) worded(err error) error {
	code := http.StatusText(statusOf(err))
	if refusal, refused := errors.AsType[smithy.APIError](err); refused {
		code = refusal.ErrorCode()
	}
	failure, ofNetwork := errors.AsType[*url.Error](err)
	switch status := statusOf(err); {
	case err == nil:
		return nil
	case code == "NoSuchKey":
		return os.ErrNotExist
	case status == http.StatusPreconditionFailed:
		return os.ErrExist
	case status == http.StatusForbidden && b.anonymous:
		return formats.Errorf("access is denied, and no AWS credentials were found").WithHint(whereCredentialsAre)
	case code == "SignatureDoesNotMatch", code == "InvalidAccessKeyId", code == "ExpiredToken", code == "InvalidToken":
		return formats.Errorf("the server refused the AWS credentials (%s)", code).WithHint(whereCredentialsAre)
	case status == http.StatusForbidden:
		return formats.Errorf("access is denied (%s)", code).WithHint(whereCredentialsAre)
	case status >= http.StatusMultipleChoices:
		return formats.Errorf("the server answered %d %s", status, code)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return formats.Errorf("the server sent nothing for %v", b.patience)
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE), errors.Is(err, net.ErrClosed):
		return formats.Errorf("the connection was lost")
	case ofNetwork:
		return formats.Errorf("cannot connect to the server: %v", failure.Err)
	case strings.Contains(err.Error(), "checksum did not match"):
		return formats.Errorf("it is damaged, as its checksum shows")
	}
	return err
}

// impatient makes a transport give up on a connection over which nothing has passed for so long. The SDK's own
// timeout counts only what is read, and so would end a slow upload.
func impatient(transport *http.Transport, patience time.Duration) *http.Transport {
	dialer := net.Dialer{Timeout: patience}
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dialer.DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return watchedConn{conn, patience}, nil
	}
	return transport
}

type watchedConn struct {
	net.Conn
	patience time.Duration
}

func (c watchedConn) Read(to []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.patience))
	return c.Conn.Read(to)
}

func (c watchedConn) Write(data []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.patience))
	return c.Conn.Write(data)
}
