package miniwob

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const (
	release       = "miniwob-1.1.0"
	wheelHash     = "297006e84219d56ad037e843527ed773a4a82509dc43b6031ec4a3ad3e3e61d9"
	maxWheelBytes = 16 << 20
)

var wheelLink = regexp.MustCompile(`href="([^"]*` + regexp.QuoteMeta(release) + `-py3-none-any\.whl)[#"]`)

// InFolder finds the pages in a checkout of MiniWoB++, its Python package, or the html folder of either.
func InFolder(folder string) (fs.FS, error) {
	for _, inside := range []string{".", "html", "miniwob/html"} {
		pages := os.DirFS(filepath.Join(folder, inside))
		if _, err := fs.Stat(pages, "core/core.js"); err == nil && Tasks(pages) != nil {
			return pages, nil
		}
	}
	return nil, fmt.Errorf("%s does not hold MiniWoB++: name the folder that has core/core.js and miniwob/click-button.html", folder)
}

// Fetch returns the pages of the miniwob package, which it unpacks in a folder under home the first time.
// Like pip, it follows PIP_INDEX_URL.
func Fetch(ctx context.Context, home string) (fs.FS, error) {
	folder := filepath.Join(home, release)
	if pages, err := InFolder(folder); err == nil {
		return pages, nil
	}
	wheel, err := download(ctx, cmp.Or(os.Getenv("PIP_INDEX_URL"), "https://pypi.org/simple"))
	if err == nil {
		err = unpack(wheel, folder)
	}
	if err != nil {
		return nil, fmt.Errorf("could not download the package %s (%w): try again, or give --miniwob a folder with its pages", release, err)
	}
	return InFolder(folder)
}

func download(ctx context.Context, index string) ([]byte, error) {
	listing, at, err := get(ctx, strings.TrimRight(index, "/")+"/miniwob/")
	if err != nil {
		return nil, err
	}
	link := wheelLink.FindSubmatch(listing)
	if link == nil {
		return nil, errors.New("the index does not list it")
	}
	if at, err = at.Parse(string(link[1])); err != nil {
		return nil, err
	}
	wheel, _, err := get(ctx, at.String())
	if err == nil && fmt.Sprintf("%x", sha256.Sum256(wheel)) != wheelHash {
		err = errors.New("its checksum is wrong")
	}
	return wheel, err
}

func get(ctx context.Context, address string) ([]byte, *url.URL, error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, nil, err
	}
	response, err := (&http.Client{Timeout: 2 * time.Minute}).Do(r)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, nil, fmt.Errorf("%s answered %d", r.URL.Host, response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxWheelBytes))
	return body, response.Request.URL, err
}

func unpack(wheel []byte, folder string) error {
	archive, err := zip.NewReader(bytes.NewReader(wheel), int64(len(wheel)))
	if err != nil {
		return err
	}
	pages, _ := fs.Sub(archive, "miniwob/html")
	draft := fmt.Sprint(folder, ".", os.Getpid())
	defer os.RemoveAll(draft)
	if err := os.CopyFS(draft, pages); err != nil {
		return err
	}
	return os.Rename(draft, folder)
}
