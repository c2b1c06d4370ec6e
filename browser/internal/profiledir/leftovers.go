package profiledir

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"
)

// leftovers are what an earlier Chrome may have left in the data folder that the next must not find.
var leftovers = []string{
	// Chrome's own lock, which it takes for a live one if the machine has another name now or the process id is in use again.
	"SingletonLock", "SingletonSocket", "SingletonCookie",
	// Service workers, which would answer for a host that this run may not reach. Sites install them anew.
	"Default/Service Worker/Database", "Default/Service Worker/ScriptCache",
}

// Tidy removes the leftovers and the saved tabs. No Chrome may be running on the folder.
func (d *Dir) Tidy() error { return errors.Join(d.ForgetTabs(), d.remove(leftovers...)) }

// ForgetTabs removes the saved tabs, which Chrome would open again with its next first window.
func (d *Dir) ForgetTabs() error { return d.remove("Default/Sessions", "Default/Sessions_Encrypted") }

func (d *Dir) remove(names ...string) (err error) {
	for _, name := range names {
		err = errors.Join(err, os.RemoveAll(filepath.Join(d.Data(), name)))
	}
	return err
}

// isOpenInChrome finds a Chrome that someone started on the folder by hand. That of a killed webagent gets a moment to go.
func (d *Dir) isOpenInChrome() bool {
	socket, err := os.Readlink(filepath.Join(d.Data(), "SingletonSocket"))
	if err != nil {
		return false
	}
	for range 10 {
		conn, err := net.DialTimeout("unix", socket, time.Second)
		if err != nil {
			return false
		}
		_ = conn.Close()
		time.Sleep(100 * time.Millisecond)
	}
	return true
}
