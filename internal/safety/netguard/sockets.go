package netguard

import (
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"slices"
)

var errGreeted = errors.New("the greeting has been read")

// overheard lets crypto/tls read a connection without answering on it.
type overheard struct {
	net.Conn
	from io.Reader
}

func (o overheard) Read(into []byte) (int, error) { return o.from.Read(into) }

func (o overheard) Write(sent []byte) (int, error) { return len(sent), nil }

// opensSocket reads the start of a tunnel, and returns a reader that has all of it still.
// For requests, Chrome begins with a TLS greeting that offers HTTP/2. For a WebSocket or WebRTC it does not.
func opensSocket(near net.Conn, from io.Reader) (socket bool, whole io.Reader) {
	var read bytes.Buffer
	requests := false
	_ = tls.Server(overheard{near, io.TeeReader(from, &read)}, &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		requests = slices.Contains(hello.SupportedProtos, "h2")
		return nil, errGreeted
	}}).Handshake()
	return !requests && read.Len() > 0, io.MultiReader(&read, from)
}
