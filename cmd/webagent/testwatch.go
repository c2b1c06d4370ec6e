package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"webagent/cmd/webagent/internal/terminal"
	"webagent/flow"
)

// savingTime lets an editor finish: it may write a file in several steps.
const savingTime = 150 * time.Millisecond

// watch runs the flows, and then again those whose files are saved, until it is interrupted.
func (f *testFlags) watch(ctx context.Context, paths []string) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return broken(fmt.Errorf("files cannot be watched here: %w", err))
	}
	defer watcher.Close()
	screen := terminal.NewScreen(os.Stderr, false)
	var saved, inputs []string
	for first := true; ; first = false {
		suite, err := f.load(paths)
		if err == nil {
			inputs = suite.Inputs()
		}
		if failure := watchFolders(watcher, paths, inputs); failure != nil {
			return errors.Join(err, failure)
		}
		if err == nil && !first {
			suite = suite.Reading(saved...)
		}
		if err == nil {
			saved = nil
		}
		if err != nil || len(suite.Files()) > 0 {
			f.runAndSay(ctx, screen, suite, err)
		}
		matters := func(path string) bool {
			return err != nil || slices.Contains(inputs, path) || slices.Contains([]string{".yaml", ".yml", ""}, strings.ToLower(filepath.Ext(path)))
		}
		more, err := awaitSaves(ctx, watcher, func(path string) bool { return matters(path) && !f.isOutput(path) })
		if err != nil {
			return err
		}
		saved = append(saved, more...)
	}
}

// runAndSay goes on after a mistake in a file, which the next save may mend.
func (f *testFlags) runAndSay(ctx context.Context, screen *terminal.Screen, suite *flow.Suite, err error) {
	if err == nil {
		err = f.run(ctx, suite)
	} else {
		err = errors.Join(err, f.withdrawReports(err.Error()))
	}
	if e, ok := errors.AsType[*exit](err); ok {
		err = e.err
	}
	if err != nil {
		for line := range strings.Lines(err.Error()) {
			screen.Print(terminal.Bad, "%s", strings.TrimSpace(line))
		}
	}
	screen.Print(terminal.Faint, "Waiting for a file to be saved. Ctrl-C ends this.")
}

func (f *testFlags) isOutput(path string) bool {
	return slices.ContainsFunc([]string{f.junit, f.options.Report}, func(output string) bool {
		whole, _ := filepath.Abs(output)
		return output != "" && (path == whole || filepath.Dir(path) == whole)
	})
}

// watchFolders watches no file by itself, because many editors save by putting a new file in its place.
func watchFolders(watcher *fsnotify.Watcher, paths, inputs []string) error {
	var folders []string
	for _, path := range slices.Concat(paths, inputs) {
		path, _ = filepath.Abs(path)
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			folders = append(folders, filepath.Dir(path))
			continue
		}
		_ = filepath.WalkDir(path, func(inner string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && inner != path && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules") {
				return fs.SkipDir
			} else if err == nil && entry.IsDir() {
				folders = append(folders, inner)
			}
			return nil
		})
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		if err := watcher.Add(folder); err != nil {
			return fmt.Errorf("%s cannot be watched: %w", folder, err)
		}
	}
	if folders == nil {
		return errors.New("there is nothing to watch")
	}
	return nil
}

// awaitSaves returns the absolute paths of the files that have changed.
func awaitSaves(ctx context.Context, watcher *fsnotify.Watcher, matters func(path string) bool) (saved []string, _ error) {
	var quiet <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case err := <-watcher.Errors:
			return nil, broken(fmt.Errorf("watching files failed: %w", err))
		case event := <-watcher.Events:
			if event.Op != fsnotify.Chmod && matters(event.Name) {
				saved, quiet = append(saved, event.Name), time.After(savingTime)
			}
		case <-quiet:
			return saved, nil
		}
	}
}
