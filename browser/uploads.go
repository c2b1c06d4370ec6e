package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"

	"webagent/browser/internal/devtools"
	"webagent/internal/safety/untrusted"
)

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
	for _, path := range locked(p, func() []string { return p.options.Files }) {
		names = append(names, filepath.Base(path))
	}
	return names
}

func (p *Page) uploadPath(name string) (string, error) {
	names := p.Files()
	if i := slices.Index(names, name); i >= 0 {
		return p.options.Files[i], nil
	}
	if names == nil {
		return "", refuse(Invalid, "The user gave no files, so nothing can be uploaded.")
	}
	return "", refuse(Invalid, "%s is not one of the user's files, which are: %s.", untrusted.Quote(name), strings.Join(names, ", "))
}

// Upload gives one of PageOptions.Files, by its base name, to a file field or to the chooser that the element opens.
// On any other element it drops the file, if the page takes that.
func (p *Page) Upload(ctx context.Context, ref, name string) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		path, err := p.uploadPath(name)
		if err != nil {
			return err
		}
		return p.upload(ctx, a, ref, []string{path})
	})
}

// UploadFiles is Upload for any files, by their paths. Those must not come from a model or a page.
func (p *Page) UploadFiles(ctx context.Context, ref string, paths ...string) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		if err := checkFiles(paths); err != nil {
			return refuse(Invalid, "%v.", err)
		}
		return p.upload(ctx, a, ref, paths)
	})
}

func (p *Page) upload(ctx context.Context, a *action, ref string, paths []string) error {
	a.mustShow = true
	if why := p.browser.whyNoFiles(); why != "" {
		return refuse(Invalid, "The user's files cannot be reached: %s.", why)
	}
	var names, whole []string
	for _, path := range paths {
		absolute, err := p.reachable(path)
		if err != nil {
			return refuse(Invalid, "%s could not be handed to the browser: %s.", untrusted.Quote(filepath.Base(path)), untrusted.Escape(err.Error()))
		}
		names, whole = append(names, filepath.Base(path)), append(whole, absolute)
	}
	if err := p.aimToWork(ctx, a, "upload "+list(names)+" with", ref); err != nil {
		return err
	}
	s, params, err := p.fileField(ctx, a)
	if err != nil {
		return err
	}
	if s == nil {
		return p.dropFiles(ctx, a, whole, names)
	}
	params.Files = whole
	a.did, a.effective = fmt.Sprintf("Uploaded %s with %s", list(names), a.target), true
	_, err = ask(ctx, p, s, dom.SetFileInputFiles, params)
	return err
}

// fileField returns no session if a click opens no file chooser.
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
	if opened, err := p.atMost(ctx, announceLimit, func() bool { return p.activity.chooser != nil }); err != nil || !opened {
		return nil, params, err
	}
	chooser := locked(p, func() *fileChooser { return p.activity.chooser })
	params.BackendNodeID = chooser.node
	return chooser.session, params, nil
}

func (p *Page) dropFiles(ctx context.Context, a *action, paths, names []string) error {
	const copying = 1 // The protocol's bit for that effect of a drag.
	r, data := a.target, &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: copying}
	noWay := refuse(Invalid, "%s was clicked, but opened no file chooser, and it takes no dropped file. Use the element that does.", r)
	at, err := p.reach(ctx, r, false)
	if err == nil {
		err = p.run(ctx, r.world, "watchDrop")
	}
	if err != nil {
		if isFatal(err) || errors.Is(err, errDialog) {
			return err
		}
		return noWay
	}
	if err := p.dragEvents(ctx, at, data, dragEnter, dragOver, dragOver); err != nil {
		return err
	}
	if welcome, err := call[bool](ctx, p, r.world, "welcomesDrop"); err != nil || !welcome {
		return cmp.Or[error](err, p.dragEvents(ctx, at, data, dragCancel), noWay)
	}
	// Many pages accept a drop anywhere only to ignore it, so what the page then shows has to tell.
	a.did = fmt.Sprintf("Dropped %s on %s", list(names), r)
	return p.dragEvents(ctx, at, data, drop)
}
