//go:build !windows

package profiledir

import (
	"net"
	"os"
	"path/filepath"
	"testing"

	"webagent/internal/testkit/testsite"
)

func mustOpen(t *testing.T, path string) *Dir {
	t.Helper()
	d, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.Close)
	return d
}

func TestAProfileIsPrivateAndHasOneUser(t *testing.T) {
	empty := t.TempDir()
	_ = os.Chmod(empty, 0o755)
	for _, path := range []string{empty, filepath.Join(t.TempDir(), "a", "new one")} {
		d := mustOpen(t, path)
		if info, _ := os.Stat(path); info.Mode().Perm() != 0o700 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		_, err := Open(path)
		testsite.Holds(t, err, "in use by another webagent")
		d.Close()
		mustOpen(t, path)
	}
}

func TestWhatIsNoProfileIsLeftAlone(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"Local State", "{}", "not a webagent profile"},
		{markerName, `{"version": 2}`, "has version 2, and this webagent reads version 1"},
		{markerName, `{`, "damaged"},
	} {
		path := t.TempDir()
		_ = os.Chmod(path, 0o755)
		_ = os.WriteFile(filepath.Join(path, c.file), []byte(c.text), 0o600)
		_, err := Open(path)
		testsite.Holds(t, err, c.want)
		_, err = Open(filepath.Join(path, c.file))
		testsite.Holds(t, err, "is a file")
		entries, _ := os.ReadDir(path)
		if info, _ := os.Stat(path); len(entries) != 1 || info.Mode().Perm() != 0o755 {
			t.Errorf("the folder now has %v, and the mode %v", entries, info.Mode())
		}
	}
}

func TestChromesLockCountsOnlyWhileItRuns(t *testing.T) {
	path := t.TempDir()
	d := mustOpen(t, path)
	d.Close()
	t.Chdir(t.TempDir()) // A socket's path has to be short.
	chrome, err := net.Listen("unix", "socket")
	if err != nil {
		t.Fatal(err)
	}
	_ = os.Mkdir(d.Data(), 0o700)
	_ = os.Symlink("socket", filepath.Join(d.Data(), "SingletonSocket"))
	_ = os.Symlink("another-machine-1", filepath.Join(d.Data(), "SingletonLock"))
	_, err = Open(path)
	testsite.Holds(t, err, "a Chrome that is still running")
	_ = chrome.Close()
	err = mustOpen(t, path).Tidy()
	if left, _ := os.ReadDir(d.Data()); len(left) > 0 || err != nil {
		t.Errorf("left %v, %v", left, err)
	}
}
