package evals

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"webagent/browser"
	"webagent/evals/internal/miniwob"
	"webagent/internal/sites/demosite"
	"webagent/internal/text/yamlfile"
)

const (
	noReset       = "none"
	maxStateBytes = 8 << 20
)

type site struct {
	At      yamlfile.Place `json:"-"`
	Builtin string         `key:"builtin,short" doc:"demo, for the built-in shop."`
	Folder  string         `key:"folder" doc:"A folder to serve, relative to this file."`
	URL     string         `key:"url" doc:"The address of a site that is running."`
	Reset   string         `key:"reset" doc:"With url: the path to POST to before each episode, or none."`
	State   string         `key:"state" doc:"With url or command: the path of JSON that js graders get as state."`
	Command *command       `key:"command" doc:"A server to start for each episode, on ${port}." json:",omitempty"`
	Ready   string         `key:"ready" doc:"With command: a path that answers once the server is ready. Default: /." json:",omitempty"`

	files, miniwob fs.FS
}

// Validate is called by the reader.
func (s *site) Validate() (err error) {
	switch kinds := len(yamlfile.Given(site{Builtin: s.Builtin, Folder: s.Folder, URL: s.URL, Command: s.Command})); {
	case kinds != 1 || (s.Builtin != "" && !strings.EqualFold(s.Builtin, "demo")):
		return errors.New("a site is demo, {folder: PATH}, {command: [PROGRAM, ARGUMENTS]} or {url: ADDRESS, reset: PATH}")
	case s.URL == "" && s.Reset != "":
		return errors.New("reset goes with url")
	case s.URL == "" && s.Command == nil && s.State != "":
		return errors.New("state goes with url or command")
	case s.Command == nil && s.Ready != "":
		return errors.New("ready goes with command")
	case s.Ready != "" && (!strings.HasPrefix(s.Ready, "/") || strings.HasPrefix(s.Ready, "//")):
		return errors.New("ready is a path on the site, such as /health")
	case s.URL != "" && s.Reset == "":
		return errors.New("each episode needs a fresh site: give reset a path to POST to, or none if the site keeps no state")
	case s.URL != "":
		s.URL, err = browser.ParseURL(s.URL)
	}
	return err
}

func folderBeside(suite string) func(string) (fs.FS, error) {
	return func(folder string) (fs.FS, error) {
		folder = yamlfile.Place{File: suite}.Beside(folder)
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("there is no folder %s: paths are relative to %s", folder, filepath.Base(suite))
		}
		return os.DirFS(folder), nil
	}
}

func (s *site) prepare(open func(string) (fs.FS, error)) (err error) {
	if s.Folder != "" {
		if s.files, err = open(s.Folder); err != nil {
			return s.At.Errorf("%v", err)
		}
	}
	return nil
}

// alias names a site whose address changes from one episode to the next.
func (s *site) alias() string {
	if s.Command != nil {
		return strings.ToLower(strings.Join(s.Command.Run, " "))
	}
	return strings.ToLower(cmp.Or(s.Builtin, s.Folder, "miniwob"))
}

func (s *site) isReset() bool { return s.URL != "" && !strings.EqualFold(s.Reset, noReset) }

// runningSite is where the episodes of one task and seed are played, one after the other.
// They all see the same address, so their prompts differ only as their settings do.
type runningSite struct {
	site    *site
	base    *url.URL
	handler atomic.Pointer[http.Handler]
	// episode is set on a MiniWoB++ site.
	episode *miniwob.Episode
	// server is set while a site's command runs.
	server *appServer
	close  func()
}

// turns keeps the episodes on a running site, which has only one state, from overlapping.
type turns struct{ hosts sync.Map }

func (t *turns) take(host string) (release func()) {
	turn, _ := t.hosts.LoadOrStore(host, &sync.Mutex{})
	turn.(*sync.Mutex).Lock()
	return turn.(*sync.Mutex).Unlock
}

func (s *site) open(shared *turns) (*runningSite, error) {
	running := &runningSite{site: s, close: func() {}}
	if s.Command != nil {
		running.base = &url.URL{}
		return running, nil
	}
	if s.URL != "" {
		running.base, _ = url.Parse(s.URL)
		if s.isReset() {
			running.close = shared.take(running.base.Host)
		}
		return running, nil
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		(*running.handler.Load()).ServeHTTP(w, r)
	})}
	running.handler.Store(new(http.NotFoundHandler()))
	go func() { _ = server.Serve(listener) }()
	running.base, running.close = &url.URL{Scheme: "http", Host: listener.Addr().String(), Path: "/"}, func() { _ = server.Close() }
	return running, nil
}

// reset gives the next episode a site on which nothing has been done.
func (running *runningSite) reset(ctx context.Context, seed int64, clock time.Time) error {
	var fresh http.Handler
	switch s := running.site; {
	case s.Command != nil:
		return running.startServer(ctx, seed, clock)
	case s.isReset():
		_, err := running.request(ctx, http.MethodPost, withSeed(s.Reset, seed))
		return err
	case s.miniwob != nil:
		running.episode = &miniwob.Episode{Pages: s.miniwob, Seed: seed}
		fresh = running.episode
	case s.files != nil:
		fresh = http.FileServerFS(s.files)
	case s.Builtin != "":
		fresh = demosite.New()
	}
	running.handler.Store(&fresh)
	return nil
}

func withSeed(text string, seed int64) string {
	return strings.ReplaceAll(text, "${seed}", fmt.Sprint(seed))
}

// root is the site's address, ready to have a path added.
func (running *runningSite) root() string { return strings.TrimSuffix(running.base.String(), "/") }

func (running *runningSite) address(path string) (string, error) {
	u, err := running.base.Parse(path)
	if err != nil {
		return "", fmt.Errorf("%q is not a path on the site", path)
	}
	return u.String(), nil
}

// state returns the site's own record, or null if it has none.
func (running *runningSite) state(ctx context.Context) (json.RawMessage, error) {
	path := running.site.State
	if running.site.Builtin != "" {
		path = "/state"
	} else if path == "" {
		return json.RawMessage("null"), nil
	}
	text, err := running.request(ctx, http.MethodGet, path)
	if err == nil && !json.Valid(text) {
		err = fmt.Errorf("the site's state at %s is not JSON of up to 8 MiB", path)
	}
	return text, err
}

var siteClient = &http.Client{Timeout: time.Minute, Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}}

func (running *runningSite) request(ctx context.Context, method, path string) ([]byte, error) {
	address, err := running.address(path)
	if err != nil {
		return nil, err
	}
	r, _ := http.NewRequestWithContext(ctx, method, address, nil)
	response, err := siteClient.Do(r)
	if err != nil {
		return nil, fmt.Errorf("the site cannot be reached (%w): check that it is running", err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return nil, fmt.Errorf("the site answered %d to %s %s: check the suite's reset and state", response.StatusCode, method, path)
	}
	return io.ReadAll(io.LimitReader(response.Body, maxStateBytes))
}
