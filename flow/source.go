package flow

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"webagent/internal/text/textfile"
	"webagent/internal/text/yamlfile"
)

// source is all that a flow can reach besides its page.
type source interface {
	// identify gives the same text for every path to one file.
	identify(path string) string
	read(path string, limit int64) ([]byte, error)
	// readBytes is read for what need not be text.
	readBytes(path string, limit int64) ([]byte, error)
	write(path string, text []byte) error
	remove(path string) error
	// uploads returns the paths of files that are named at a place. given are those of the whole run.
	uploads(at yamlfile.Place, written, given []string) ([]string, error)
	// variables are those that a flow starts with.
	variables() variables
}

func readYAML(from source, path string, into any) error {
	text, err := from.read(path, yamlfile.MaxBytes)
	if err != nil {
		return err
	}
	return yamlfile.Parse(path, text, into)
}

// disk is this machine, with its files and its environment.
type disk struct{}

func (disk) identify(path string) string {
	real, _ := filepath.EvalSymlinks(path)
	id, _ := filepath.Abs(cmp.Or(real, path))
	return id
}

func (disk) read(path string, limit int64) ([]byte, error) { return textfile.Read(path, limit) }
func (disk) write(path string, text []byte) error          { return textfile.Replace(path, text, 0o644) }
func (disk) remove(path string) error                      { return os.Remove(path) }
func (disk) variables() variables                          { return variables{} }

func (disk) readBytes(path string, limit int64) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > limit {
		return nil, fmt.Errorf("%s is over the limit of %d MiB: make it smaller", path, limit>>20)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, textfile.Explain(path, err)
	}
	return content, nil
}

func (disk) uploads(at yamlfile.Place, written, _ []string) (paths []string, err error) {
	for _, each := range written {
		path := at.Beside(each)
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return nil, fail("there is no file %s: paths are relative to %s", path, filepath.Base(at.File))
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// Texts are flows, locks and tables in memory, by their paths with forward slashes.
type Texts map[string]string

// Parse reads the flow with the given path, for a caller who does not trust it. It reaches no file but the
// texts, where a run also keeps its lock, and no environment variable. It can upload only the files
// of Options.Page, by their base names, and cannot need other flows.
func (t Texts) Parse(path string) (*Suite, error) {
	l := newLoader(t)
	f, err := l.read(path, nil)
	if err != nil {
		return nil, err
	}
	if f.Needs != nil {
		return nil, f.Needs.At.Errorf("this flow runs alone, so it cannot need others: make them run steps")
	}
	if _, err := l.link(f, nil); err != nil {
		return nil, err
	}
	return &l.suite, nil
}

func (Texts) identify(path string) string { return filepath.ToSlash(filepath.Clean(path)) }
func (Texts) variables() variables        { return variables{enclosed: ""} }

// absentText is a path that Texts has not got.
type absentText string

func (m absentText) Error() string {
	return fmt.Sprintf("%s was not given with the flow: add its text", string(m))
}

func (absentText) Is(target error) bool { return errors.Is(target, fs.ErrNotExist) }

func (t Texts) read(path string, limit int64) ([]byte, error) {
	text, given := t[t.identify(path)]
	if !given {
		return nil, absentText(t.identify(path))
	}
	return textfile.ReadFrom(path, strings.NewReader(text), limit)
}

func (t Texts) readBytes(path string, limit int64) ([]byte, error) { return t.read(path, limit) }

func (t Texts) write(path string, text []byte) error {
	t[t.identify(path)] = string(text)
	return nil
}

func (t Texts) remove(path string) error {
	delete(t, t.identify(path))
	return nil
}

func (Texts) uploads(at yamlfile.Place, written, given []string) (paths []string, err error) {
	for _, each := range written {
		name := filepath.Base(at.Beside(each))
		i := slices.IndexFunc(given, func(path string) bool { return filepath.Base(path) == name })
		if i < 0 {
			return nil, fail("no file named %s was given with the flow: upload one, and list it in files", name)
		}
		paths = append(paths, given[i])
	}
	return paths, nil
}
