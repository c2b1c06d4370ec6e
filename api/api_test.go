package api

import (
	"errors"
	"log/slog"
	"net"
	"path/filepath"
	"testing"

	"webagent/internal/testkit/testsite"
)

type brokenListener struct{ net.Listener }

func (brokenListener) Accept() (net.Conn, error) { return nil, errors.New("the socket is gone") }

func TestAListenerThatFailsEndsTheService(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	err = Serve(t.Context(), Config{
		Database: Database{Address: filepath.Join(t.TempDir(), "db"), Key: "a key for the tests"}, Listener: brokenListener{listener}, Log: slog.New(slog.DiscardHandler),
	})
	testsite.Holds(t, err, "stopped listening", "the socket is gone")
}
