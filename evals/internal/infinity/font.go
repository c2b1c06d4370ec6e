package infinity

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"webagent/internal/text/textfile"
)

const (
	fontRelease     = "material-icons-1.13.14"
	fontInPackage   = "package/iconfont/material-icons.woff2"
	maxPackageBytes = 8 << 20
	fontLink        = "https://fonts.googleapis.com/icon?family=Material+Icons"
)

// packageHash is a variable for the test, which has a package of its own.
var packageHash = "31196d01fc9f0615eb35bd0c51a40a2248351268432c5939fe8a2ebee21aa599"

func (c *Checkout) fontPath() string { return filepath.Join(c.cache, fontRelease+".woff2") }

// provideFont downloads the icon font if the app links to it. Without it each icon is drawn as its name, which breaks the layout.
func (c *Checkout) provideFont(ctx context.Context, app string) error {
	index, err := os.ReadFile(filepath.Join(c.apps, app, "index.html"))
	if err != nil {
		return fmt.Errorf("the app %s is not whole (%w): restore it with git", app, err)
	}
	if _, err := os.Stat(c.fontPath()); err == nil || !bytes.Contains(index, []byte(fontLink)) {
		return nil
	}
	font, err := downloadFont(ctx, cmp.Or(os.Getenv("NPM_CONFIG_REGISTRY"), os.Getenv("npm_config_registry"), "https://registry.npmjs.org"))
	if err != nil {
		return fmt.Errorf("could not download the icon font of %s (%w): try again, or copy %s from the npm package %s to %s",
			app, err, filepath.Base(fontInPackage), fontRelease, c.fontPath())
	}
	if err := os.MkdirAll(c.cache, 0o700); err != nil {
		return err
	}
	return textfile.Replace(c.fontPath(), font, 0o644)
}

func downloadFont(ctx context.Context, registry string) ([]byte, error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimRight(registry, "/")+"/material-icons/-/"+fontRelease+".tgz", nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: 2 * time.Minute}).Do(r)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %d", r.URL.Host, response.StatusCode)
	}
	packed, err := io.ReadAll(io.LimitReader(response.Body, maxPackageBytes))
	if err != nil {
		return nil, err
	} else if fmt.Sprintf("%x", sha256.Sum256(packed)) != packageHash {
		return nil, errors.New("its checksum is wrong")
	}
	return unpackFont(packed)
}

func unpackFont(packed []byte) ([]byte, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	for archive := tar.NewReader(unzipped); ; {
		if file, err := archive.Next(); err != nil {
			return nil, err
		} else if file.Name == fontInPackage {
			return io.ReadAll(archive)
		}
	}
}
