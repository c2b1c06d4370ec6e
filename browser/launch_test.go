package browser

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestLaunchFailuresSayWhatToDo(t *testing.T) {
	for _, options := range []Options{{Path: "/no/such/chrome"}, {Path: "false"}} {
		if _, err := Launch(t.Context(), options); err == nil || !strings.Contains(err.Error(), "WEBAGENT_CHROME") {
			t.Errorf("%+v: got %v", options, err)
		}
	}
	crashing := script(t, t.TempDir(), "chrome", `echo '[1:1:0101/000000.1:WARNING:a.cc:1] Minor' >&2
echo '[1:1:0101/000000.2:ERROR:b.cc:2] The first cause' >&2
echo '[1:1:0101/000000.3:FATAL:c.cc:3] The last straw' >&2
for n in $(seq 200); do echo "#$n 0x55d0 (/usr/lib/chromium/chromium+0x1)" >&2; done; echo Aborted >&2`)
	_, err := Launch(t.Context(), Options{Path: crashing})
	holds(t, err, "It said:\n  The first cause\n  The last straw\nCheck", "!Minor", "!0x55d0")
	t.Setenv("TMPDIR", "/no/such/folder")
	_, err = Launch(t.Context(), Options{Path: "false"})
	holds(t, err, "set TMPDIR")
}

func TestAMissingSandboxIsExplained(t *testing.T) {
	for _, output := range []string{
		"[9:9:1229/021500.5:ERROR:content/browser/zygote_host/zygote_host_impl_linux.cc:130] No usable sandbox! If this is a Debian system, please install the chromium-sandbox package",
		"Failed to move to new namespace: PID namespaces supported, Network namespace supported, but failed: errno = Operation not permitted",
	} {
		holds(t, explainStart(Options{}, output, errors.New("closed")), "user namespaces", "install chromium-sandbox", "--no-sandbox", "!zygote")
	}
}

func TestTheSandboxIsOffOnlyForRootOrOnRequest(t *testing.T) {
	for _, root := range []bool{false, true} {
		for _, asked := range []bool{false, true} {
			args := chromeArguments(Options{Headed: true, NoSandbox: asked}, "p", root)
			if slices.Contains(args, "--no-sandbox") != (root || asked) || slices.Contains(args, "--headless") || !slices.Contains(args, "--disable-background-networking") {
				t.Errorf("root %v, asked %v: %v", root, asked, args)
			}
		}
	}
}

func script(t *testing.T, folder, name, text string) string {
	path := filepath.Join(folder, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte("#!/bin/sh\n"+text+"\n"), 0o700)); err != nil {
		t.Fatal(err)
	}
	return path
}

// openForFiles starts a Chrome of its own, on a page that takes an upload and offers a download. The file to upload is in TMPDIR.
func openForFiles(t *testing.T, program string) *fixture {
	upload, downloads := filepath.Join(os.TempDir(), "cv.txt"), filepath.Join(os.TempDir(), "got")
	if err := os.WriteFile(upload, []byte("my cv"), 0o600); err != nil {
		t.Fatal(err)
	}
	own, err := Launch(t.Context(), Options{Path: program})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(own.Close)
	shorten(t, &chrome, own)
	return open(t, pages{
		"/": `<label>CV <input type=file onchange="this.files[0].text().then(text => $('p').append(this.files[0].name + ': ' + text))"></label><a href=/file>Receipt</a><p>`,
		"/file": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", `attachment; filename="receipt.txt"`)
			fmt.Fprint(w, "paid")
		},
	}, PageOptions{Files: []string{upload}, Downloads: downloads})
}

func (f *fixture) passesFilesBothWays() {
	f.t.Helper()
	f.ok(f.Upload(f.ctx, f.ref("CV"), "cv.txt"))
	f.ok(f.Wait(f.ctx, startLimit, "cv.txt: my cv")).shows("cv.txt: my cv").click("Receipt").says(`Downloaded "receipt.txt"`)
	if got, err := os.ReadFile(f.last.Downloads[0]); string(got) != "paid" {
		f.t.Errorf("downloaded %q, %v", got, err)
	}
}

func TestALongTemporaryFolder(t *testing.T) {
	needChrome(t)
	long := filepath.Join(t.TempDir(), strings.Repeat("deep-", 30))
	_ = os.Mkdir(long, 0o700)
	t.Setenv("TMPDIR", long)
	openForFiles(t, os.Getenv("WEBAGENT_CHROME")).passesFilesBothWays()
}

func TestAChromeWithATemporaryFolderOfItsOwn(t *testing.T) {
	needChrome(t)
	if err := exec.Command("unshare", "--map-root-user", "--mount", "true").Run(); err != nil && os.Getenv("CI") == "" {
		t.Skip("this needs Linux's mount namespaces")
	}
	program, _ := findChrome(os.Getenv("WEBAGENT_CHROME"))
	bin, home, temp := t.TempDir(), t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("TMPDIR", temp)
	// As a snap does, this hides the temporary folder behind an empty one.
	confined := script(t, bin, "snap/bin/snap", fmt.Sprintf(
		`exec unshare --map-root-user --mount sh -c 'mount -t tmpfs none %[1]s && cd %[1]s && TMPDIR=. exec %s --no-sandbox "$@"' - "$@"`, temp, program))
	command := filepath.Join(bin, "snap/bin/chromium")
	if err := errors.Join(os.Symlink("snap", command), os.Symlink(command, filepath.Join(bin, "browser"))); err != nil {
		t.Fatal(err)
	}
	for _, other := range []string{filepath.Join(bin, "browser"), script(t, bin, "chromium-browser", `exec /snap/bin/chromium "$@"`)} {
		if name := snapName(other); name != "chromium" {
			t.Errorf("%s starts the snap %q", other, name)
		}
	}
	t.Run("a snap", func(t *testing.T) {
		f := openForFiles(t, command)
		f.passesFilesBothWays()
		f.Close()
		if copies, _ := filepath.Glob(filepath.Join(home, "snap/chromium/common/*/upload-*")); copies != nil {
			t.Errorf("left %v", copies)
		}
	})
	t.Run("confined in another way", func(t *testing.T) {
		f := openForFiles(t, confined)
		f.refused(Invalid, "confined", "set TMPDIR")(f.Upload(f.ctx, f.ref("CV"), "cv.txt"))
		f.click("Receipt").says("cannot be kept", "confined")
	})
}
