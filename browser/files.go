package browser

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/dom"

	"webagent/browser/internal/devtools"
	"webagent/internal/untrusted"
)

const maxDownloadBytes = 2 << 30

func checkFiles(paths []string) error {
	names := map[string]string{}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a file that can be uploaded: check its path", path)
		}
		if other, taken := names[filepath.Base(path)]; taken && other != path {
			return fmt.Errorf("%s and %s have the same name: rename one, since files are chosen by name", other, path)
		}
		names[filepath.Base(path)] = path
	}
	return nil
}

// Files returns the names that Upload accepts.
func (p *Page) Files() (names []string) {
	for _, path := range p.options.Files {
		names = append(names, filepath.Base(path))
	}
	return names
}

func (p *Page) uploadPath(name string) (string, error) {
	names := p.Files()
	if i := slices.Index(names, name); i >= 0 {
		return filepath.Abs(p.options.Files[i])
	}
	if names == nil {
		return "", refuse(Invalid, "The user gave no files, so nothing can be uploaded.")
	}
	return "", refuse(Invalid, "%s is not one of the user's files, which are: %s.", untrusted.Quote(name), strings.Join(names, ", "))
}

// Upload gives one of PageOptions.Files, by its base name, to a file field or to the chooser that the element opens.
func (p *Page) Upload(ctx context.Context, ref, name string) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		path, err := p.uploadPath(name)
		if err != nil {
			return err
		}
		if p.browser.process == nil {
			return refuse(Invalid, "The browser runs elsewhere and cannot reach the user's files.")
		}
		if err := p.aimToWork(ctx, a, "upload "+untrusted.Quote(name)+" with", ref); err != nil {
			return err
		}
		s, params, err := p.fileField(ctx, a)
		if err != nil {
			return err
		}
		params.Files = []string{path}
		a.did, a.effective = fmt.Sprintf("Uploaded %s with %s", untrusted.Quote(name), a.target), true
		_, err = ask(ctx, p, s, dom.SetFileInputFiles, params)
		return err
	})
}

func (p *Page) fileField(ctx context.Context, a *action) (*devtools.Session, dom.SetFileInputFilesParams, error) {
	r, params := a.target, dom.SetFileInputFilesParams{}
	f, err := p.fieldOf(ctx, r)
	if err != nil {
		return nil, params, err
	}
	if f.Kind == "file" {
		object, err := p.object(ctx, r.world.invoke("field", plain(r.Ref)), 0)
		if err == nil {
			params.ObjectID = object.ObjectID
		}
		return r.world.session, params, err
	}
	if err := p.click(ctx, a, r, ClickOptions{}, "Clicked "+r.String()); err != nil {
		return nil, params, err
	}
	if opened, err := p.atMost(ctx, announceLimit, func() bool { return p.activity.chooser != nil }); err != nil {
		return nil, params, err
	} else if !opened {
		return nil, params, refuse(Invalid, "%s was clicked, but opened no file chooser. Use the element that does.", r)
	}
	chooser := locked(p, func() *fileChooser { return p.activity.chooser })
	params.BackendNodeID = chooser.node
	return chooser.session, params, nil
}

type download struct {
	name  string
	state cdpbrowser.DownloadProgressState
	slow  bool // An action has already waited for it in vain.
}

func (p *Page) acceptDownloads(ctx context.Context) (err error) {
	params := cdpbrowser.SetDownloadBehaviorParams{Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: p.id, EventsEnabled: new(true)}
	if p.options.Downloads != "" && p.browser.process != nil {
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
		f.requested, f.navigating = false, false
		p.downloads[e.GUID] = &download{name: p.Mask(e.SuggestedFilename), state: cdpbrowser.DownloadProgressStateInProgress}
		p.activity.downloads++
	}
}

func (p *Page) downloadProgressed(e *cdpbrowser.EventDownloadProgress) {
	if d := p.downloads[e.GUID]; d != nil {
		if d.state = e.State; max(e.TotalBytes, e.ReceivedBytes) > maxDownloadBytes {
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

// collectDownloads moves finished files to the user's folder, and says how each download stands.
func (p *Page) collectDownloads() (paths, notes []string) {
	ended := map[string]*download{}
	p.update(func() {
		for id, d := range p.downloads {
			if d.state == cdpbrowser.DownloadProgressStateInProgress {
				d.slow = true
				notes = append(notes, untrusted.Quote(d.name)+" is still downloading: wait for it.")
			} else {
				ended[id] = d
				delete(p.downloads, id)
			}
		}
	})
	for id, d := range ended {
		if p.inbox == "" {
			notes = append(notes, "The page offered "+untrusted.Quote(d.name)+", but downloads are not kept in this run.")
		} else if d.state != cdpbrowser.DownloadProgressStateCompleted {
			notes = append(notes, "The download of "+untrusted.Quote(d.name)+" failed.")
		} else if path, err := keepFile(filepath.Join(p.inbox, id), p.options.Downloads, d.name); err != nil {
			notes = append(notes, "The download of "+untrusted.Quote(d.name)+" could not be saved: "+untrusted.Escape(err.Error())+".")
		} else {
			paths, notes = append(paths, path), append(notes, "Downloaded "+untrusted.Quote(filepath.Base(path))+".")
		}
	}
	return paths, notes
}

// keepFile moves a file into folder under the name that the site suggested, never over another file.
func keepFile(from, folder, name string) (string, error) {
	if name = filepath.Base(name); !filepath.IsLocal(name) || name == "." {
		name = "download"
	}
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return "", err
	}
	source, err := os.Open(from)
	if err != nil {
		return "", err
	}
	defer os.Remove(from)
	defer source.Close()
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
		_, err = io.Copy(kept, source)
		return kept.Name(), errors.Join(err, kept.Close())
	}
}
