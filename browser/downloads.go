package browser

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"

	"webagent/browser/internal/devtools"
	"webagent/internal/safety/untrusted"
)

const maxDownloadBytes = 2 << 30

type download struct {
	name  string
	state cdpbrowser.DownloadProgressState
	slow  bool // An action has already waited for it in vain.
}

func (p *Page) acceptDownloads(ctx context.Context) (err error) {
	params := cdpbrowser.SetDownloadBehaviorParams{Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: p.id, EventsEnabled: new(true)}
	if p.options.Downloads != "" && p.browser.whyNoFiles() == "" {
		if p.inbox, err = os.MkdirTemp(p.browser.scratch, "downloads-"); err != nil {
			return err
		}
		params.Behavior, params.DownloadPath = cdpbrowser.SetDownloadBehaviorBehaviorAllowAndName, p.inbox
	}
	_, err = reply(ctx, devtools.Send(p.browser.root, cdpbrowser.SetDownloadBehavior, params))
	return err
}

// downloadBegan, downloadProgressed and isDownloading run under mu.
func (p *Page) downloadBegan(e *cdpbrowser.EventDownloadWillBegin) {
	if f := p.frames[e.FrameID]; f != nil {
		f.requested, f.navigating, f.pdf = false, false, ""
		p.downloads[e.GUID] = &download{name: p.Mask(e.SuggestedFilename), state: cdpbrowser.DownloadProgressStateInProgress}
		p.activity.downloads++
	}
}

func (p *Page) downloadProgressed(e *cdpbrowser.EventDownloadProgress) {
	if d := p.downloads[e.GUID]; d != nil {
		d.state = e.State
		if max(e.TotalBytes, e.ReceivedBytes) > maxDownloadBytes {
			devtools.Send(p.browser.root, cdpbrowser.CancelDownload, cdpbrowser.CancelDownloadParams{GUID: e.GUID, BrowserContextID: p.id})
		}
	}
}

func (p *Page) isDownloading() bool {
	for _, d := range p.downloads {
		if d.state == cdpbrowser.DownloadProgressStateInProgress && !d.slow {
			return true
		}
	}
	return false
}

// collectDownloads says how each download stands that no Outcome has reported as ended.
func (p *Page) collectDownloads() (paths, notes []string) {
	p.keepDownloads()
	paths, notes, p.news.paths, p.news.notes = p.news.paths, p.news.notes, nil, nil
	p.update(func() {
		for _, d := range p.downloads {
			d.slow = true
			notes = append(notes, untrusted.Quote(d.name)+" is still downloading: wait for it.")
		}
	})
	return paths, notes
}

// keepDownloads moves finished files to the user's folder.
func (p *Page) keepDownloads() {
	ended := map[string]*download{}
	p.update(func() {
		for id, d := range p.downloads {
			if d.state != cdpbrowser.DownloadProgressStateInProgress {
				ended[id] = d
				delete(p.downloads, id)
			}
		}
	})
	for id, d := range ended {
		var note string
		if why := p.browser.whyNoFiles(); why != "" && p.options.Downloads != "" {
			note = "The page offered " + untrusted.Quote(d.name) + ", but it cannot be kept: " + why + "."
		} else if p.inbox == "" {
			note = "The page offered " + untrusted.Quote(d.name) + ", but downloads are not kept in this run."
		} else if d.state != cdpbrowser.DownloadProgressStateCompleted {
			note = "The download of " + untrusted.Quote(d.name) + " failed."
		} else if path, err := keepFile(filepath.Join(p.inbox, id), p.options.Downloads, d.name); err != nil {
			note = "The download of " + untrusted.Quote(d.name) + " could not be saved: " + untrusted.Escape(err.Error()) + "."
		} else {
			p.kept, p.news.paths = append(p.kept, path), append(p.news.paths, path)
			note = "Downloaded " + untrusted.Quote(filepath.Base(path)) + "."
		}
		p.news.notes = append(p.news.notes, note)
	}
}

// keepFile moves a file into folder under the name that the site suggested, never over another file.
func keepFile(from, folder, name string) (string, error) {
	name = filepath.Base(name)
	if !filepath.IsLocal(name) || name == "." {
		name = "download"
	}
	defer os.Remove(from)
	return copyFile(from, folder, name)
}

func copyFile(from, folder, name string) (string, error) {
	source, err := os.Open(from)
	if err != nil {
		return "", err
	}
	defer source.Close()
	return createFile(folder, name, func(file io.Writer) error {
		_, err := io.Copy(file, source)
		return err
	})
}

// createFile numbers the name if it is taken.
func createFile(folder, name string, write func(io.Writer) error) (string, error) {
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return "", err
	}
	extension := filepath.Ext(name)
	for n, free := 2, name; ; n++ {
		kept, err := os.OpenFile(filepath.Join(folder, free), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o640)
		if errors.Is(err, fs.ErrExist) {
			free = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), n, extension)
			continue
		}
		if err != nil {
			return "", err
		}
		return kept.Name(), errors.Join(write(kept), kept.Close())
	}
}

// saveDownload adds a file of our own making to the downloads.
func (p *Page) saveDownload(name string, write func(io.Writer) error) (string, error) {
	path, err := createFile(p.options.Downloads, name, write)
	if err == nil {
		p.kept, p.news.paths = append(p.kept, path), append(p.news.paths, path)
	}
	return path, err
}

var notInFileName = regexp.MustCompile(`[^\pL\pM\pN]+`)

// fileNameFor makes a name of a page's title. kind follows it, which also keeps it from being one that Windows reserves.
func fileNameFor(title, kind, extension string) string {
	return strings.Trim(fmt.Sprintf("%.40s", notInFileName.ReplaceAllString(title, "-")), "-") + when(squeeze(title) != "", "-") + kind + extension
}
