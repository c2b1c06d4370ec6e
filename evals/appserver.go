package evals

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"sync"
	"time"

	"webagent/internal/process/child"
)

const (
	loopback  = "127.0.0.1"
	readyPoll = 25 * time.Millisecond
)

// appServer is a site's command, running for one episode.
type appServer struct {
	command *command
	cmd     *exec.Cmd
	process *child.Process
	port    string
	scratch string
}

// promisedPorts are those given to servers. Until one listens, the system could offer its port to another episode.
var promisedPorts sync.Map

// takePort returns a free port, which is the wanted one if that is free.
func takePort(wanted string) (string, error) {
	for ; ; wanted = "" {
		listener, err := net.Listen("tcp", net.JoinHostPort(loopback, cmp.Or(wanted, "0")))
		if err != nil && wanted == "" {
			return "", err
		} else if err != nil {
			continue
		}
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		_ = listener.Close()
		if _, promised := promisedPorts.LoadOrStore(port, true); !promised {
			return port, nil
		}
	}
}

// startServer keeps the port of the episode before, so that variants see the same address.
func (running *runningSite) startServer(ctx context.Context, seed int64, clock time.Time) error {
	port, err := takePort(running.base.Port())
	if err != nil {
		return err
	}
	running.base = &url.URL{Scheme: "http", Host: net.JoinHostPort(loopback, port), Path: "/"}
	running.server = &appServer{command: running.site.Command, port: port}
	ready, err := running.address(running.site.Ready)
	if err != nil {
		return running.site.At.Errorf("%v", err)
	}
	if err := running.server.start(episodeFacts{url: running.root(), port: port, seed: seed, clock: clock}); err != nil {
		return err
	}
	return running.server.await(ctx, ready)
}

func (a *appServer) start(facts episodeFacts) (err error) {
	if a.cmd, err = a.command.build(facts); err != nil {
		return err
	}
	if a.scratch, err = os.MkdirTemp("", "webagent-site-"); err != nil {
		return err
	}
	a.cmd.Env = append(a.cmd.Env, "WEBAGENT_SCRATCH="+a.scratch)
	if a.process, err = child.Start(a.cmd, a.scratch); err != nil {
		_ = os.Remove(a.scratch)
		return a.command.fault(fmt.Sprintf("the site's server did not start (%v)", err), "")
	}
	return nil
}

var readyClient = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func (a *appServer) await(ctx context.Context, ready string) error {
	limited, cancel := context.WithTimeout(ctx, a.command.limit())
	defer cancel()
	r, _ := http.NewRequestWithContext(limited, http.MethodGet, ready, nil)
	trouble := "nothing answered on port " + a.port + ": have it listen on ${port} or $PORT, or give it a longer timeout"
	for {
		if response, err := readyClient.Do(r); err == nil {
			_ = response.Body.Close()
			if response.StatusCode < http.StatusBadRequest {
				return nil
			}
			trouble = fmt.Sprintf("it answered %d to GET %s: give ready a path that works", response.StatusCode, r.URL.Path)
		}
		select {
		case <-a.process.Exited():
			return a.failure()
		case <-limited.Done():
			return cmp.Or(context.Cause(ctx), a.command.fault(fmt.Sprintf("the site's server was not ready in %s, as %s", a.command.limit(), trouble), a.process.Output()))
		case <-time.After(readyPoll):
		}
	}
}

// failure is not nil once the server has ended by itself.
func (a *appServer) failure() error {
	if a == nil || a.process == nil {
		return nil
	}
	select {
	case <-a.process.Exited():
		return a.command.fault(fmt.Sprintf("the site's server ended before the episode did (%s)", a.cmd.ProcessState), a.process.Output())
	default:
		return nil
	}
}

func (running *runningSite) stopServer() {
	a := running.server
	if a == nil {
		return
	}
	if a.process != nil {
		a.process.Stop()
	}
	promisedPorts.Delete(a.port)
	running.server = nil
}
