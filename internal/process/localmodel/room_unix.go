//go:build !windows

package localmodel

import "golang.org/x/sys/unix"

const errDiskFull = unix.ENOSPC

func freeBytes(folder string) (uint64, error) {
	var disk unix.Statfs_t
	err := unix.Statfs(folder, &disk)
	return disk.Bavail * uint64(disk.Bsize), err
}
