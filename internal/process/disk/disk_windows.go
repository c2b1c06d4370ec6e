// Package disk tells how much room is left.
package disk

import "golang.org/x/sys/windows"

// ErrFull is what a write to a full disk fails with.
const ErrFull = windows.ERROR_DISK_FULL

// Free returns the bytes that are left where a folder is.
func Free(folder string) (free uint64, err error) {
	name, err := windows.UTF16PtrFromString(folder)
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	}
	return free, err
}
