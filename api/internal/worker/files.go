package worker

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"webagent/api/internal/store"
	"webagent/browser"
	"webagent/internal/text/document"
	"webagent/loop"
)

// folder holds a page's uploads and downloads. It is made when the first one needs it.
type folder string

func newFolder() folder { return folder(filepath.Join(os.TempDir(), "webagent-run-"+rand.Text())) }

func (f folder) downloads() string { return filepath.Join(string(f), "downloads") }

func (f folder) remove() { _ = os.RemoveAll(string(f)) }

func (a *attempt) fetchUploads(ctx context.Context, into folder) (paths []string, err error) {
	for _, id := range a.Request.Common().Files {
		var file store.File
		err := persist(ctx, func(ctx context.Context) (err error) {
			file, err = a.Store.File(ctx, id)
			return err
		})
		path := filepath.Join(string(into), id, file.Name)
		if err == nil {
			err = a.copyTo(ctx, path, file)
		}
		if errors.Is(err, store.ErrNotFound) {
			return nil, fmt.Errorf("the upload %s has been deleted: upload it again", id)
		} else if err != nil {
			return nil, fmt.Errorf("the upload %s could not be fetched: %w", id, err)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func (a *attempt) copyTo(ctx context.Context, path string, file store.File) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	copied, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil // An earlier run of the session has fetched it, and a form may still hold it.
	} else if err != nil {
		return err
	}
	return errors.Join(a.Store.Copy(ctx, copied, file), copied.Close())
}

// keepDownloads copies the folder's new downloads to the store. Those that the model can read stay while the page is open.
func (a *attempt) keepDownloads(ctx context.Context, from folder) {
	entries, _ := os.ReadDir(from.downloads())
	for _, entry := range entries {
		path := filepath.Join(from.downloads(), entry.Name())
		mark := filepath.Join(string(from), "stored", entry.Name())
		if _, err := os.Stat(mark); err == nil {
			continue
		}
		if err := a.keepDownload(ctx, path); errors.Is(err, store.ErrTooLarge) {
			a.warn(fmt.Sprintf("the download %q was not kept: %v", entry.Name(), err))
		} else if err != nil {
			a.warn(fmt.Sprintf("the download %q was not kept: the database did not take it", entry.Name()))
		}
		if info, err := entry.Info(); err != nil || info.Size() > document.MaxFileBytes || os.MkdirAll(mark, 0o700) != nil {
			_ = os.Remove(path)
		}
	}
}

func (a *attempt) keepDownload(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > store.MaxFileBytes {
		return store.ErrTooLarge
	}
	return persist(ctx, func(context.Context) error {
		// A large file needs longer than most calls.
		slow, cancel := context.WithTimeout(context.WithoutCancel(ctx), 6*tryLimit)
		defer cancel()
		kept, err := a.Store.Keep(slow, a.Run.ID, store.File{Kind: store.Download, Name: filepath.Base(path)}, io.NewSectionReader(file, 0, store.MaxFileBytes))
		if err == nil {
			a.announce(kept)
		}
		return err
	})
}

// screenshot keeps none while a dialog is open or the database is away. The run is not worth failing for it.
func (a *attempt) screenshot(ctx context.Context, page *browser.Page, step int) {
	if image, err := page.Screenshot(ctx, false); err == nil {
		a.keepScreenshot(ctx, image, step)
	}
}

func (a *attempt) keepScreenshot(ctx context.Context, image []byte, step int) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), tryLimit)
	defer cancel()
	file := store.File{Kind: store.Screenshot, Name: "last.jpg", Step: step}
	if step > 0 {
		file.Name = fmt.Sprintf("step-%d.jpg", step)
	}
	if kept, err := a.Store.Keep(ctx, a.Run.ID, file, bytes.NewReader(image)); err == nil {
		a.announce(kept)
	}
}

func (a *attempt) announce(file store.File) {
	a.journal.add(store.Event{Event: loop.Event{Kind: store.FileKept, Step: file.Step}, File: &file})
}
