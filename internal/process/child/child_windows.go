package child

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate keeps Ctrl-C from reaching the program before we have finished with it.
func isolate(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= syscall.CREATE_NEW_PROCESS_GROUP
}

func kill(p *os.Process) { _ = p.Kill() }

func watch(int, string) (release func(), err error) { return func() {}, nil }
