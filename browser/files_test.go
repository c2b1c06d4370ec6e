package browser

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

func TestUpload(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cv.txt")
	if err := os.WriteFile(path, []byte("my cv"), 0o600); err != nil {
		t.Fatal(err)
	}
	f := open(t, `<script>const tell = field => report(field.files[0].name + field.files[0].size)</script><label>Plain <input type=file onchange=tell(this)></label>
		<label>Styled <input type=file hidden onchange=tell(this)></label><button>Dead</button>
		<button onclick="Object.assign(document.createElement('input'), {type: 'file', onchange() { tell(this) }}).click()">Attach</button>`, PageOptions{Files: []string{path}})
	for _, name := range []string{"Plain", "Styled", "Attach"} {
		f.ok(f.Upload(f.ctx, f.ref(name), "cv.txt"))
	}
	f.shows(`value="cv.txt"`).click("Attach").says("use upload")
	f.refused(Invalid, "which are: cv.txt")(f.Upload(f.ctx, f.ref("Plain"), path))
	f.refused(Invalid, "no file chooser")(f.Upload(f.ctx, f.ref("Dead"), "cv.txt"))
	f.reported("cv.txt5", "cv.txt5", "cv.txt5")
	f.refused(Invalid, "check its path")(f.UploadFiles(f.ctx, f.ref("Plain"), path+".gone"))
	f.ok(f.UploadFiles(f.ctx, f.ref("Styled"), os.Args[0]))
	f.shows(filepath.Base(os.Args[0]))
}

func TestDownloads(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "got")
	site := pages{
		"/": `<a href=/file>Link</a> <a href=/file target=_blank>Tab</a> <a href=/slow download=slow.txt>Attribute</a>
			<button onclick="Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['paid'])), download: 'made.txt'}).click()">Script</button>`,
		"/slow": slowly("text/plain", "paid"),
		"/file": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", `attachment; filename="receipt.txt"`)
			fmt.Fprint(w, "paid")
		},
	}
	f := open(t, site, PageOptions{Downloads: folder})
	check := func(name string) {
		t.Helper()
		f.says("Downloaded "+`"`+name+`"`).shows("Script", "!Tabs")
		if got, err := os.ReadFile(filepath.Join(folder, name)); string(got) != "paid" || len(f.last.Downloads) != 1 {
			t.Errorf("%s: got %q, %v, %v", name, got, err, f.last.Downloads)
		}
	}
	for _, c := range [][2]string{{"Link", "receipt.txt"}, {"Tab", "receipt (2).txt"}, {"Attribute", "slow.txt"}, {"Script", "made.txt"}} {
		f.click(c[0])
		check(c[1])
	}
	f.ok(f.Navigate(f.ctx, "/file"))
	check("receipt (3).txt")
	open(t, site).click("Link").says("downloads are not kept")
}
