//go:build !windows

package browser

import (
	"os"
	"os/exec"
)

// passPipes makes the pipes Chrome's descriptors 3 and 4.
func passPipes(cmd *exec.Cmd, in, out *os.File) error {
	cmd.ExtraFiles = []*os.File{in, out}
	return nil
}
