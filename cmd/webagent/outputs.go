package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"webagent/browser"
	"webagent/internal/text/textfile"
)

// checkWritable finds out before a run that what it saves would be lost after it.
func checkWritable(flag, path string) error {
	if path == "" {
		return nil
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file: give %s a file's path", path, flag)
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".webagent-")
	if err != nil {
		return fmt.Errorf("cannot write in %s: give %s a path in a folder of yours", filepath.Dir(path), flag)
	}
	_ = probe.Close()
	return os.Remove(probe.Name())
}

func saveState(ctx context.Context, page *browser.Page, path string) error {
	if path == "" {
		return nil
	}
	state, err := page.State(ctx)
	if err != nil {
		return err
	}
	text, _ := json.MarshalIndent(state, "", "  ")
	return textfile.Replace(path, append(text, '\n'), 0o600)
}

// prepareOutput makes a file's folder, and finds out before a run that its results would be lost after it.
func prepareOutput(flag, path string) error {
	if path == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return fmt.Errorf("cannot make the folder for %s (%w): give a path of yours", flag, err)
	}
	return checkWritable(flag, path)
}
