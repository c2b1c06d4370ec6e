package apps

import (
	"context"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"time"

	"webagent/internal/process/child"
)

// startLimit leaves room for a busy machine.
const startLimit = 2 * time.Minute

// A program is an app that has a server of its own. Its installed folder has the data to start with in seed, and
// a serve.sh that runs in a copy of that, with APP (the installed folder), PORT and SITE_URL set.
type program struct {
	ready      string // A path that answers 200 once the server is up.
	userHeader string // If set, a proxy in front signs each request in with this header.
}

func (p program) start(ctx context.Context, name string, site *Site) error {
	dir, err := installed(name)
	if err != nil {
		return err
	}
	port := site.place.Port
	if port == "" || p.userHeader != "" {
		if port, err = freePort(); err != nil {
			return err
		}
	}
	site.URL = "http://127.0.0.1:" + port
	if p.userHeader != "" {
		if err := site.serve(signedIn("127.0.0.1:"+port, p.userHeader)); err != nil {
			return err
		}
	}
	scratch := site.place.Data
	if scratch == "" {
		if scratch, err = os.MkdirTemp("", "webagent-"+name+"-"); err != nil {
			return err
		}
	}
	site.onStop(func() { _ = os.RemoveAll(scratch) })
	if err := os.CopyFS(scratch, os.DirFS(filepath.Join(dir, "seed"))); err != nil {
		return err
	}
	args, err := unprivileged(scratch, "/bin/sh", filepath.Join(dir, "serve.sh"))
	if err != nil {
		return err
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = scratch
	cmd.Env = append(child.Environment("PATH="), "HOME="+scratch, "LANG=C.UTF-8", "TZ=UTC", "APP="+dir, "PORT="+port, "SITE_URL="+site.URL)
	server, err := child.Start(cmd, scratch)
	if err != nil {
		return err
	}
	site.onStop(server.Stop)
	return await(ctx, server, site.URL+p.ready)
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}

// unprivileged makes root's command run as nobody, who is given the folder scratch.
// Gitea refuses to run as root, and JupyterLab runs whatever is typed into it.
func unprivileged(scratch string, args ...string) ([]string, error) {
	if os.Getuid() != 0 {
		return args, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	uid, err := strconv.Atoi(nobody.Uid)
	if err != nil {
		return nil, err
	}
	err = filepath.WalkDir(scratch, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, uid, -1)
	})
	return append([]string{"setpriv", "--reuid", nobody.Uid, "--regid", nobody.Gid, "--clear-groups"}, args...), err
}

func await(ctx context.Context, server *child.Process, url string) error {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	for !answers(ctx, url) {
		select {
		case <-server.Exited():
			return fmt.Errorf("the server ended:\n%s", server.Output())
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w\n%s", url, ctx.Err(), server.Output())
		case <-time.After(100 * time.Millisecond):
		}
	}
	return nil
}

func answers(ctx context.Context, url string) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return false
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}
