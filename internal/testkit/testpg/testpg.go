//go:build unix

// Package testpg runs a PostgreSQL server of the tests' own, on loopback.
package testpg

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Server starts when it is first needed. The zero value is ready, and must be closed.
type Server struct {
	// Durable has it flush to disk as a real one does.
	Durable bool
	// Parent is the folder for its data. Default: the system's temporary one.
	Parent string

	once             sync.Once
	err              error
	programs, folder string
	port             int
	owner            *syscall.Credential
}

// Database returns the URL of a new, empty database.
func (s *Server) Database(t testing.TB) string {
	t.Helper()
	if testing.Short() {
		t.Skip("it needs PostgreSQL")
	}
	s.once.Do(func() { s.err = s.create() })
	if s.err != nil {
		t.Fatal(s.err)
	}
	ctx, name := context.Background(), "t"+strings.ToLower(rand.Text())
	address := fmt.Sprintf("postgres://webagent@127.0.0.1:%d/", s.port)
	conn, err := pgx.Connect(ctx, address+"postgres")
	if err == nil {
		defer conn.Close(ctx)
		_, err = conn.Exec(ctx, "CREATE DATABASE "+name)
	}
	if err != nil {
		t.Fatal(err)
	}
	return address + name
}

func (s *Server) create() (err error) {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if onPath, err := exec.LookPath("initdb"); err == nil {
		found = append(found, onPath)
	}
	if len(found) == 0 {
		return fmt.Errorf("found no PostgreSQL: run scripts/test, which installs it")
	}
	s.programs = filepath.Dir(found[len(found)-1])
	if s.folder, err = os.MkdirTemp(s.Parent, "pg"); err != nil {
		return err
	}
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root.
		nobody, err := user.Lookup("nobody")
		if err != nil {
			return err
		}
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		s.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		if err := os.Chown(s.folder, uid, gid); err != nil {
			return err
		}
	}
	if err := s.run("initdb", "--username=webagent", "--auth=trust", "--no-sync", "--encoding=UTF8", "--locale=C"); err != nil {
		return err
	}
	// The port is chosen last, since any connection may take it in the meantime.
	probe, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	s.port = probe.Addr().(*net.TCPAddr).Port
	_ = probe.Close()
	return s.Start()
}

func (s *Server) run(program string, args ...string) error {
	cmd := exec.Command(filepath.Join(s.programs, program), append([]string{"--pgdata=" + filepath.Join(s.folder, "data")}, args...)...)
	cmd.Dir, cmd.SysProcAttr = s.folder, &syscall.SysProcAttr{Credential: s.owner}
	if said, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, said)
	}
	return nil
}

// Start brings the server back after a Crash.
func (s *Server) Start() error {
	return s.run("pg_ctl", "start", "--wait", "--log="+filepath.Join(s.folder, "log"),
		fmt.Sprintf("--options=-p %d -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c max_connections=200 -c fsync=%t", s.port, s.Durable))
}

// Crash stops the server with no checkpoint.
func (s *Server) Crash() error { return s.run("pg_ctl", "stop", "--wait", "--mode=immediate") }

// Close stops the server and removes its data.
func (s *Server) Close() {
	if s.folder != "" {
		_ = s.Crash()
		_ = os.RemoveAll(s.folder)
	}
}

// Both runs a test on a fresh SQLite file and on a fresh database of the server, each in parallel.
func (s *Server) Both(t *testing.T, test func(t *testing.T, address string)) {
	t.Parallel()
	t.Run("SQLite", func(t *testing.T) {
		t.Parallel()
		test(t, filepath.Join(t.TempDir(), "runs #1?.db"))
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		t.Parallel()
		test(t, s.Database(t))
	})
}
