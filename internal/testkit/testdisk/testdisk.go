// Package testdisk gives a test a small disk of its own, to fill. It needs Linux, and root or sudo.
package testdisk

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Disk is a folder with a file system in memory.
type Disk struct{ Folder string }

func asRoot(args ...string) error {
	if os.Geteuid() != 0 {
		args = append([]string{"sudo", "-n"}, args...)
	}
	if said, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, said)
	}
	return nil
}

// Mount makes one until the test ends. It fails in a container that may not mount.
func Mount(t testing.TB, mebibytes int) (Disk, error) {
	folder, err := os.MkdirTemp("", "disk")
	if err != nil {
		return Disk{}, err
	}
	t.Cleanup(func() { _ = os.Remove(folder) })
	if err := asRoot("mount", "-t", "tmpfs", "-o", fmt.Sprintf("size=%dm", mebibytes), "tmpfs", folder); err != nil {
		return Disk{}, fmt.Errorf("no disk can be mounted here: %w", err)
	}
	t.Cleanup(func() { _ = asRoot("umount", "--lazy", folder) })
	return Disk{folder}, nil
}

// Fill takes every byte that is left, and returns what gives them back.
func (d Disk) Fill() (free func()) {
	file, err := os.CreateTemp(filepath.Clean(d.Folder), "filler")
	for block := make([]byte, 1<<20); err == nil; {
		_, err = file.Write(block)
	}
	_ = file.Close()
	return func() { _ = os.Remove(file.Name()) }
}
