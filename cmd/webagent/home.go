package main

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
)

// home returns the folder where data lives. It may not exist yet.
func home() string {
	if folder := os.Getenv("WEBAGENT_HOME"); folder != "" {
		return folder
	}
	user, _ := os.UserHomeDir()
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(user, "Library", "Application Support", "webagent")
	case "windows":
		return filepath.Join(cmp.Or(os.Getenv("LocalAppData"), user), "webagent")
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(user, ".local", "share")), "webagent")
}
