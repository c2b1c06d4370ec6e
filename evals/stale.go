package evals

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"webagent/internal/safety/urlpassword"
	"webagent/internal/text/render"
)

// MarkNotStarted rewrites the reports in a folder to say that a later eval failed to start, so that they are not taken for its own.
// No episode is lost. It does nothing to a folder that no eval made, or that one is writing to.
func MarkNotStarted(path string, cause error) error {
	if _, err := os.Stat(filepath.Join(path, journalFile)); err != nil {
		return nil
	}
	f := folderAt(path)
	if locked, _ := f.lock.TryLock(); !locked {
		return nil
	}
	defer f.Close()
	if f.read() != nil || len(f.results.Variants) == 0 {
		return f.remove(ReportFile, junitFile) // The JSON may be the last good copy of the episodes.
	}
	f.results.NotStarted = urlpassword.Mask(fmt.Sprintf("The eval of %s did not start: %v", render.Date(time.Now()), cause))
	return f.Publish()
}

func (f *Folder) remove(names ...string) error {
	for _, name := range names {
		if err := os.Remove(filepath.Join(f.path, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
