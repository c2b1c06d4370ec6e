package browser

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

func TestAPDFBecomesADownload(t *testing.T) {
	f := open(t, pages{
		"/": `<a href=/bill.pdf>Here</a> <a href=/bill.pdf target=_blank>In a tab</a>`,
		"/bill.pdf": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/pdf")
			fmt.Fprint(w, "%PDF-1.4")
		},
	}, PageOptions{Downloads: t.TempDir()})
	f.click("Here").says(`Downloaded "bill.pdf"`).click("In a tab").says(`Downloaded "bill (2).pdf"`)
	f.ok(f.Navigate(f.ctx, "/bill.pdf")).says(`Downloaded "bill (3).pdf"`)
}

func TestOtherPreferencesAreKept(t *testing.T) {
	const only = `{"net":{"network_prediction_options":2},"plugins":{"always_open_pdf_externally":true}}`
	for before, want := range map[string]string{
		`{"big":12345678901234567890,"plugins":{"always_open_pdf_externally":false,"other":[1]}}`: `{"big":12345678901234567890,"net":{"network_prediction_options":2},"plugins":{"always_open_pdf_externally":true,"other":[1]}}`,
		`{"plugins":null}`: only,
		`{"cut off`:        only,
	} {
		folder := t.TempDir()
		path := filepath.Join(folder, "Default", "Preferences")
		_ = os.Mkdir(filepath.Dir(path), 0o700)
		_ = os.WriteFile(path, []byte(before), 0o600)
		err := setPreferences(folder, preferences)
		if got, _ := os.ReadFile(path); string(got) != want || err != nil {
			t.Errorf("%s became %s, %v", before, got, err)
		}
	}
}
