//go:build !windows

package child

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// isolate gives the program its own process group: Ctrl-C reaches us alone, and one signal ends it all.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func kill(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }

// The read fails only when our end of the pipe closes unannounced, which even SIGKILL causes.
const watchdog = `read -r _ && exit; kill -s KILL -- "-$1"; [ -z "$2" ] || rm -rf -- "$2" || { sleep 1; rm -rf -- "$2"; }`

// watch starts a shell that cleans up if this process dies before it calls release.
func watch(group int, scratch string) (release func(), err error) {
	cmd := exec.Command("/bin/sh", "-c", watchdog, "webagent-watchdog", strconv.Itoa(group), scratch)
	cmd.Env = Environment("PATH=")
	isolate(cmd)
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() {
		_, _ = fmt.Fprintln(pipe)
		_ = cmd.Wait()
	}, nil
}
