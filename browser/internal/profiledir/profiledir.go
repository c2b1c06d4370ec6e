// Package profiledir keeps the folder of a lasting profile: its version, its lock, and what one run must not leave to the next.
package profiledir

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"webagent/internal/text/textfile"
)

const (
	version    = 1
	markerName = "webagent-profile.json"
	lockName   = ".webagent-lock"
)

// Dir is a profile's folder, which this process has to itself.
type Dir struct {
	path string
	lock *flock.Flock
}

// Open makes the folder if it is missing or empty, and locks it. Nothing is written to a folder that holds something else.
func Open(path string) (*Dir, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if _, err := inspect(path); err != nil {
		return nil, err
	}
	if err := cmp.Or(os.MkdirAll(path, 0o700), os.Chmod(path, 0o700)); err != nil {
		return nil, unusable(path, err)
	}
	// The system lets go of this lock however the process ends.
	d := &Dir{path, flock.New(filepath.Join(path, lockName))}
	if locked, err := d.lock.TryLock(); err != nil {
		return nil, unusable(path, err)
	} else if !locked {
		return nil, fmt.Errorf("the profile %s is in use by another webagent: wait for that one to end, or name another folder", path)
	}
	if err := d.claim(); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// claim runs under the lock.
func (d *Dir) claim() error {
	marked, err := inspect(d.path)
	if err != nil {
		return err
	}
	if d.isOpenInChrome() {
		return fmt.Errorf("the profile %s is in use by a Chrome that is still running: close that one first", d.path)
	}
	if !marked {
		err = textfile.Replace(filepath.Join(d.path, markerName), fmt.Appendf(nil, "{\"version\": %d}\n", version), 0o600)
	}
	if err := cmp.Or(err, os.RemoveAll(d.Work()), os.Mkdir(d.Work(), 0o700)); err != nil {
		return unusable(d.path, err)
	}
	return nil
}

// Close lets other processes have the folder.
func (d *Dir) Close() { _ = d.lock.Close() }

// Data is Chrome's data folder.
func (d *Dir) Data() string { return filepath.Join(d.path, "chrome") }

// Work is for files that last no longer than one run.
func (d *Dir) Work() string { return filepath.Join(d.path, "work") }

// inspect tells a profile from a place for a new one, and refuses anything else.
func inspect(path string) (marked bool, err error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err == nil && !info.IsDir() {
		return false, fmt.Errorf("%s is a file, and a profile is a folder: name a new or empty folder", path)
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return false, unusable(path, err)
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == markerName }) {
		return true, checkVersion(path)
	}
	if slices.ContainsFunc(entries, isForeign) {
		return false, fmt.Errorf("%s holds other files, and is not a webagent profile: name a new or empty folder, and sign in there once", path)
	}
	return false, nil
}

// isForeign is false for our lock and drafts, and for what systems put in an empty folder.
func isForeign(e fs.DirEntry) bool {
	return !strings.HasPrefix(e.Name(), ".webagent-") && e.Name() != ".DS_Store" && e.Name() != "lost+found"
}

func checkVersion(path string) error {
	text, err := os.ReadFile(filepath.Join(path, markerName))
	if err != nil {
		return unusable(path, err)
	}
	var marker struct{ Version int }
	if json.Unmarshal(text, &marker) != nil || marker.Version < 1 {
		return fmt.Errorf("%s is damaged: restore it, or name a new folder", filepath.Join(path, markerName))
	}
	if marker.Version > version {
		return fmt.Errorf("the profile %s has version %d, and this webagent reads version %d: upgrade webagent", path, marker.Version, version)
	}
	return nil
}

func unusable(path string, err error) error {
	return fmt.Errorf("cannot keep a profile in %s (%w): name a folder of yours", path, err)
}
