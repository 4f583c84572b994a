package jupyter

import (
	"crypto/sha256"
	"crypto/sha512"
	"encoding/json"
	"fmt"
	"hash"
	"net"
	"os"
	"strconv"
)

// Connection is the content of the file in which a client tells a kernel where to listen.
type Connection struct {
	Transport       string `json:"transport"`
	IP              string `json:"ip"`
	ShellPort       int    `json:"shell_port"`
	ControlPort     int    `json:"control_port"`
	StdinPort       int    `json:"stdin_port"`
	IOPubPort       int    `json:"iopub_port"`
	HeartbeatPort   int    `json:"hb_port"`
	Key             string `json:"key"`
	SignatureScheme string `json:"signature_scheme"`
}

// ReadConnection reads a connection file.
func ReadConnection(path string) (Connection, error) {
	c := Connection{Transport: "tcp", IP: "127.0.0.1", SignatureScheme: "hmac-sha256"}
	data, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	if err := json.Unmarshal(data, &c); err != nil {
		return c, fmt.Errorf("%s is not a connection file: %w", path, err)
	}
	if min(c.ShellPort, c.ControlPort, c.StdinPort, c.IOPubPort, c.HeartbeatPort) <= 0 {
		return c, fmt.Errorf("%s is not a connection file: it must give all five ports", path)
	}
	return c, nil
}

func (c Connection) hash() (func() hash.Hash, error) {
	switch c.SignatureScheme {
	case "hmac-sha256":
		return sha256.New, nil
	case "hmac-sha512":
		return sha512.New, nil
	}
	return nil, fmt.Errorf("signature scheme %q is not hmac-sha256 or hmac-sha512", c.SignatureScheme)
}

func (c Connection) listen(port int) (net.Listener, error) {
	switch c.Transport {
	case "tcp":
		host := c.IP
		if host == "*" {
			host = ""
		}
		return net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	case "ipc":
		path := fmt.Sprintf("%s-%d", c.IP, port)
		// A restart reuses the paths, and a killed kernel leaves its sockets behind.
		if info, err := os.Lstat(path); err == nil && info.Mode().Type() == os.ModeSocket {
			if err := os.Remove(path); err != nil {
				return nil, fmt.Errorf("remove old socket %s: %w", path, err)
			}
		}
		return net.Listen("unix", path)
	}
	return nil, fmt.Errorf("transport %q is not tcp or ipc", c.Transport)
}
