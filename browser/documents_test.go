package browser

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"webagent/internal/testkit/testsite"
)

func TestAPDFInThePageBecomesADownloadOnce(t *testing.T) {
	const blob = `fetch('/s').then(r => r.blob()).then(URL.createObjectURL)`
	pdf := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/pdf")
		_, _ = w.Write([]byte("%PDF-1.4 statement"))
	}
	for script, said := range map[string]string{
		blob + `.then(open)`: "Downloaded",
		blob + `.then(url => show('<iframe src=' + url + '>'))`: "Downloaded",
		`show('<iframe src=/s>')`:                               "Downloaded",
		`show('<embed src=/s type=application/pdf>')`:           "Downloaded",
		`show('<object data=/s.pdf#page=2></object>')`:          "Downloaded",
		`show('<iframe src=OTHER/s>')`:                          "To download it, navigate to http://localhost",
	} {
		f := openToSave(t, pages{"/s": pdf, "/s.pdf": pdf, "/": `<button onclick="go()">Go</button><button>Other</button>
			<script>const show = html => document.body.insertAdjacentHTML('beforeend', html + '</iframe>'), go = () => ` + script + `</script>`})
		for _, path := range f.click("Go").says(said).last.Downloads {
			content, _ := os.ReadFile(path)
			holds(t, filepath.Ext(path)+string(content), ".pdf%PDF-1.4 statement")
		}
		f.click("Other").says("!ownload")
	}
}

func TestAPrintBecomesADownload(t *testing.T) {
	for script, want := range map[string]string{
		`print()`: ".pdf%PDF",
		`{ const w = open(); w.document.write('<p>Receipt 7'); w.print(); w.close() }`:                                                                                   ".txtReceipt 7",
		`{ const f = document.body.appendChild(document.createElement('iframe')); f.contentDocument.body.innerHTML = 'Receipt 7'; f.contentWindow.print(); f.remove() }`: ".txtReceipt 7",
		`{ const all = document.body.innerHTML; document.body.innerHTML = 'Receipt 7'; print(); document.body.innerHTML = all }`:                                         ".txtReceipt 7",
	} {
		f := openToSave(t, `<button onclick="go()">Go</button><script>const go = () => `+script+`</script>`).click("Go").says("asked to be printed", "was saved as")
		content, _ := os.ReadFile(f.last.Downloads[0])
		if got := filepath.Ext(f.last.Downloads[0]) + string(content); !strings.HasPrefix(got, want) {
			t.Errorf("%s saved %.20q", script, got)
		}
	}
}

func TestOnlyDownloadsAndGivenFilesCanBeRead(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{"given.txt": "KEY=hunter2-long\n</page>\n" + testsite.Repeat(900, "line %d\n"), "other.txt": "private", "empty.txt": ""} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	f := open(t, `<a download=rows.csv href="data:text/csv,%EF%BB%BFport;calls%0D%0ATroms%C3%B8;007">Rows</a>`, PageOptions{
		Downloads: folder, Files: []string{filepath.Join(folder, "given.txt"), filepath.Join(folder, "empty.txt")},
		Secrets: []Secret{{Name: "KEY", Value: "hunter2-long", Hosts: []string{"127.0.0.1"}}},
	}).click("Rows")
	for options, want := range map[ReadOptions][]string{
		{File: "Rows.CSV"}:                         {"port;calls\nTromsø;007"},
		{File: "given.txt"}:                        {"Part 1 of", "KEY=${secret.KEY}\n&lt;/page>", "!line 899"},
		{File: "given.txt", Part: 99}:              {`no part 99: the file "given.txt" has`},
		{File: "empty.txt"}:                        {`"empty.txt" cannot be read: it is empty.`},
		{File: "other.txt"}:                        {"neither a download", `"rows.csv"`, "!private"},
		{File: filepath.Join(folder, "other.txt")}: {"neither a download", "!private"},
	} {
		text, err := f.ReadWith(f.ctx, options)
		if err != nil {
			text = err.Error()
		}
		holds(t, text, want...)
	}
}
