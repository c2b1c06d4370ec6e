package localmodel

import "golang.org/x/sys/windows"

const errDiskFull = windows.ERROR_DISK_FULL

func freeBytes(folder string) (free uint64, err error) {
	name, err := windows.UTF16PtrFromString(folder)
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	}
	return free, err
}
