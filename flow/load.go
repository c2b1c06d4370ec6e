// Package flow runs QA flows: YAML files of scripted steps, checks, and steps in plain words
// that a model carries out once and that are replayed with no model from then on.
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

	"webagent/internal/text/table"
	"webagent/internal/text/textfile"
)

const (
	maxFiles = 10_000
	// maxChain limits subflows inside subflows, and flows that need flows.
	maxChain = 32
)

// Suite is a set of flows that have been read.
type Suite struct {
	// flows has each one after all that it needs.
	flows []*flow
	// aside are the files in folders that only run as subflows.
	aside []string
}

// flow is a file that runs in a browser of its own.
type flow struct {
	*file
	source     source
	all, any   []*flow
	recordings []recording
}

func (f *flow) name() string {
	return cmp.Or(fold(f.Name), strings.TrimSuffix(filepath.Base(f.At.File), filepath.Ext(f.At.File)))
}

func (f *flow) needed() []*flow { return slices.Concat(f.all, f.any) }

// withSubflows lists a file and all that it runs, each once.
func (f *file) withSubflows() []*file {
	all := []*file{f}
	for i := 0; i < len(all); i++ {
		all[i].eachStep(func(s *step) {
			if s.subflow != nil && !slices.Contains(all, s.subflow) {
				all = append(all, s.subflow)
			}
		})
	}
	return all
}

// Load reads flow files, and those in folders, with all that they run and need.
// The error lists the first fault of each file, with its line.
func Load(paths ...string) (*Suite, error) {
	l := newLoader(disk{})
	var found []*file
	var faults []error
	named := map[*file]bool{}
	for _, path := range paths {
		inside, err := flowFiles(path)
		faults = append(faults, err)
		for _, each := range inside {
			f, err := l.read(each, nil)
			faults = append(faults, err)
			if err == nil {
				found, named[f] = append(found, f), named[f] || each == path
			}
		}
	}
	for _, f := range found {
		if named[f] || !l.subflows[f] {
			_, err := l.link(f, nil)
			faults = append(faults, err)
		}
	}
	if err := joinDistinct(faults); err != nil {
		return nil, err
	}
	for _, f := range found {
		if l.flows[f] == nil {
			l.suite.aside = append(l.suite.aside, f.At.File)
		}
	}
	return &l.suite, nil
}

func joinDistinct(faults []error) error {
	seen := map[string]bool{}
	return errors.Join(slices.DeleteFunc(faults, func(err error) bool {
		if err == nil || seen[err.Error()] {
			return true
		}
		seen[err.Error()] = true
		return false
	})...)
}

func flowFiles(root string) (paths []string, err error) {
	if info, err := os.Stat(root); err != nil {
		return nil, textfile.Explain(root, err)
	} else if !info.IsDir() {
		return []string{root}, nil
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		name := strings.ToLower(filepath.Base(path))
		switch aside := path != "." && (name[0] == '.' || name[0] == '_' || name == "node_modules"); {
		case err != nil:
			return textfile.Explain(filepath.Join(root, path), err)
		case aside && entry.IsDir():
			return fs.SkipDir
		case len(paths) == maxFiles:
			return fmt.Errorf("%s has over %d flows: run part of it", root, maxFiles)
		case !aside && !entry.IsDir() && (filepath.Ext(name) == ".yaml" || filepath.Ext(name) == ".yml"):
			paths = append(paths, filepath.Join(root, path))
		}
		return nil
	})
	if err == nil && paths == nil {
		err = fmt.Errorf("%s holds no flows: their names end in .yaml or .yml", root)
	}
	return paths, err
}

type loader struct {
	source   source
	suite    Suite
	files    map[string]*file
	faults   map[string]error
	flows    map[*file]*flow
	subflows map[*file]bool
}

func newLoader(from source) *loader {
	return &loader{source: from, files: map[string]*file{}, faults: map[string]error{}, flows: map[*file]*flow{}, subflows: map[*file]bool{}}
}

// checkChain refuses to add a file to a chain that it is in, or that is too long.
func checkChain(chain []*file, next *file, verb string) error {
	at := slices.Index(chain, next)
	if at < 0 && len(chain) < maxChain {
		return nil
	} else if at < 0 {
		return fmt.Errorf("over %d flows are chained here: flatten them", maxChain)
	}
	var names []string
	for _, f := range append(chain[at:len(chain):len(chain)], next) {
		names = append(names, filepath.Base(f.At.File))
	}
	return fmt.Errorf("this is a cycle (%s): remove one link", strings.Join(names, " "+verb+" "))
}

// read parses a file once, however it is reached, and the subflows and tables that it names.
func (l *loader) read(path string, callers []*file) (f *file, err error) {
	id := l.source.identify(path)
	f = l.files[id]
	if f != nil {
		return f, cmp.Or(l.faults[id], checkChain(callers, f, "runs"))
	}
	f = &file{}
	l.files[id] = f
	if err = cmp.Or(readYAML(l.source, filepath.Clean(path), f), checkChain(callers, f, "runs")); err == nil {
		texts := map[string]int{}
		f.eachStep(func(s *step) {
			s.nth, texts[fold(s.AI)] = texts[fold(s.AI)], texts[fold(s.AI)]+1
			s.strict = f.Version >= 2
			if err == nil {
				err = placed(s.At, l.attach(s, append(slices.Clip(callers), f)))
			}
		})
	}
	l.faults[id] = err
	return f, err
}

func (l *loader) attach(s *step, callers []*file) (err error) {
	switch {
	case referenced(s.Run) != nil || (s.ForEach != nil && referenced(s.ForEach.CSV) != nil):
		return errVariableInPath
	case s.Stub != nil && s.Stub.File != "":
		return s.Stub.load(l.source, s.At.Beside(s.Stub.File))
	case s.Run != "":
		s.subflow, err = l.read(s.At.Beside(s.Run), callers)
		l.subflows[s.subflow] = true
		if err == nil && (s.subflow.Needs != nil || s.subflow.Browser != nil) {
			return fmt.Errorf("%s has needs or browser, and a subflow runs in its caller's browser: move them to the caller", s.Run)
		}
	case s.ForEach != nil && s.ForEach.CSV != "":
		path := s.At.Beside(s.ForEach.CSV)
		var text []byte
		if text, err = l.source.read(path, table.MaxBytes); err == nil {
			s.ForEach.table, err = table.Parse(path, text, map[string]rune{"comma": ',', "semicolon": ';', "tab": '\t'}[s.ForEach.Delimiter])
		}
		if line, kind := s.ForEach.table.StrayRow(); err == nil && line > 0 && !s.ForEach.AllRows {
			return fmt.Errorf("%s:%d looks like a row of %s, and would be run as data: remove it, or if it is data, add all_rows: true", path, line, kind)
		}
	}
	return err
}

// link adds a file to the suite as a flow, after those that it needs.
func (l *loader) link(f *file, dependants []*file) (_ *flow, err error) {
	if err := checkChain(dependants, f, "needs"); err != nil || l.flows[f] != nil {
		return l.flows[f], err
	}
	linked, wanted := &flow{file: f, source: l.source}, cmp.Or(f.Needs, &needs{})
	for i, path := range slices.Concat(wanted.All, wanted.Any) {
		other, err := l.read(f.At.Beside(path), nil)
		var needed *flow
		if err == nil {
			needed, err = l.link(other, append(slices.Clip(dependants), f))
		}
		if err != nil {
			return nil, placed(wanted.At, err)
		}
		if i < len(wanted.All) {
			linked.all = append(linked.all, needed)
		} else {
			linked.any = append(linked.any, needed)
		}
	}
	if i := slices.IndexFunc(l.suite.flows, func(other *flow) bool { return lockPath(other.At.File) == lockPath(f.At.File) }); i >= 0 {
		return nil, fmt.Errorf("%s and %s would share a lock file: rename one", l.suite.flows[i].At.File, f.At.File)
	}
	l.flows[f], l.suite.flows = linked, append(l.suite.flows, linked)
	linked.recordings, err = readLock(l.source, lockPath(f.At.File))
	return linked, err
}

// answersWithEffect holds for a dialog's answer that is compared with the page from before the dialog opened.
func (s step) answersWithEffect() bool { return s.Dialog != nil && s.Effect != nil }

func (f *file) asksWhatAppeared() (asks bool) {
	for _, each := range f.withSubflows() {
		each.eachStep(func(s *step) {
			c := cmp.Or(s.Expect, s.If, &cmp.Or(s.Repeat, &repeat{}).Until)
			asks = asks || c.Appeared != nil || s.answersWithEffect()
		})
	}
	return asks
}
