//go:build !windows

// Package disk tells how much room is left.
package disk

import "golang.org/x/sys/unix"

// ErrFull is what a write to a full disk fails with.
const ErrFull = unix.ENOSPC

// Free returns the bytes that are left where a folder is.
func Free(folder string) (uint64, error) {
	var disk unix.Statfs_t
	err := unix.Statfs(folder, &disk)
	return disk.Bavail * uint64(disk.Bsize), err
}
