package infinity

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"webagent/internal/testkit/testsite"
)

var holds = testsite.Holds

func packageWith(font string) []byte {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	_ = archive.WriteHeader(&tar.Header{Name: fontInPackage, Size: int64(len(font))})
	_, _ = archive.Write([]byte(font))
	_, _ = archive.Close(), zipped.Close()
	return packed.Bytes()
}

func TestTheIconFontIsFetchedForTheAppsThatNeedIt(t *testing.T) {
	packed := packageWith("glyphs")
	registry := testsite.Serve(t, testsite.Pages{
		"/material-icons/-/" + fontRelease + ".tgz": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(packed) },
	})
	t.Setenv("NPM_CONFIG_REGISTRY", registry.URL)
	c, err := Open("../../testdata/infinity", filepath.Join(t.TempDir(), "home"))
	if err != nil {
		t.Fatal(err)
	}
	holds(t, c.provideFont(t.Context(), "gmail"), "<nil>")
	holds(t, c.provideFont(t.Context(), "wallet"), "its checksum is wrong", c.fontPath())

	defer func(pinned string) { packageHash = pinned }(packageHash)
	packageHash = fmt.Sprintf("%x", sha256.Sum256(packed))
	holds(t, c.provideFont(t.Context(), "wallet"), "<nil>")
	font, _ := os.ReadFile(c.fontPath())
	holds(t, string(font), "glyphs")
}

func TestAMissingPythonOrPackageComesWithItsFix(t *testing.T) {
	programs := t.TempDir()
	t.Setenv("PATH", programs)
	holds(t, checkPython(t.Context(), nil), "install Python 3.9")

	const bare = "#!/bin/sh\necho \"ModuleNotFoundError: No module named 'requests'\" >&2; exit 1"
	if err := os.WriteFile(filepath.Join(programs, python), []byte(bare), 0o700); err != nil {
		t.Fatal(err)
	}
	holds(t, checkPython(t.Context(), nil), "pip install requests")
}
