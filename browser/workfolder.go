package browser

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
)

// maxTempPath leaves room, within the 104 bytes that a socket's path may have, for the socket that Chrome makes in its temporary folder.
// With a longer path, Chrome starts inside that folder and is given a relative one.
const maxTempPath = 55

// snapCommand finds the snap that a launcher script starts, as Ubuntu's /usr/bin/chromium-browser does.
var snapCommand = regexp.MustCompile(`\bexec\s+"?\S*/snap/bin/([\w-]+)`)

// snapName returns the name of the snap that program starts, or "" if it is no snap.
func snapName(program string) string {
	// A snap's command is a link, under the snap's name, to the snap program. Other links may lead to that one.
	for link, hops := program, 0; hops < 8; hops++ {
		target, err := os.Readlink(link)
		if err != nil {
			break
		}
		if filepath.Base(target) == "snap" {
			return filepath.Base(link)
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(link), target)
		}
		link = target
	}
	file, err := os.Open(program)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 16<<10))
	if match := snapCommand.FindSubmatch(start); match != nil && bytes.HasPrefix(start, []byte("#!")) {
		return string(match[1])
	}
	return ""
}

// makeWorkFolder makes the folder for Chrome's profile, its temporary files and its downloads.
// A snap has a /tmp of its own, so it gets a folder in the one place that both it and we can use.
func makeWorkFolder(snap string) (string, error) {
	parent, fix := os.TempDir(), "set TMPDIR to a folder of yours that has room"
	if snap != "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		parent, fix = filepath.Join(home, "snap", snap, "common"), "a snap needs a home folder that can be written to"
		_ = os.MkdirAll(parent, 0o700) // MkdirTemp reports a failure.
	}
	folder, err := os.MkdirTemp(parent, "webagent-")
	if err != nil {
		return "", fmt.Errorf("cannot make a folder for the browser (%w): %s", err, fix)
	}
	return filepath.Abs(folder)
}

// dataFolder is where Chrome keeps its profile.
func (b *Browser) dataFolder() string {
	if b.profile != nil {
		return b.profile.dir.Data()
	}
	return filepath.Join(b.scratch, "profile")
}

// whyNoFiles says why files cannot pass between Chrome and this process, or returns "" if they can.
func (b *Browser) whyNoFiles() string {
	if b.process == nil {
		return "the browser runs elsewhere"
	}
	// Chrome has put files beside our preferences by now. If we cannot see them, something has given it another file system.
	if entries, _ := os.ReadDir(b.dataFolder()); len(entries) < 2 {
		return "the browser is confined, and does not share the temporary folder (set TMPDIR to a folder that it can use)"
	}
	return ""
}

// reachable returns a path by which Chrome can read the file. A snap may not read /tmp or hidden folders, so it gets a copy.
func (p *Page) reachable(path string) (string, error) {
	if p.browser.snap == "" {
		return filepath.Abs(path)
	}
	_ = os.Mkdir(p.uploadFolder(), 0o700) // MkdirTemp reports a failure.
	folder, err := os.MkdirTemp(p.uploadFolder(), "")
	if err != nil {
		return "", err
	}
	return copyFile(path, folder, filepath.Base(path))
}

func (p *Page) uploadFolder() string { return filepath.Join(p.browser.scratch, "upload-"+string(p.id)) }
