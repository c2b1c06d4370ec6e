package document

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// sample returns a file that testdata/generate.py wrote.
func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// save gives the file no extension, as a download may have none.
func save(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "download")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantText(t *testing.T, content, want string) {
	t.Helper()
	if got, err := Text(t.Context(), save(t, content)); err != nil || got != want {
		t.Errorf("got %.600q, %v\nwant %.600q", got, err, want)
	}
}

func wantRefusal(t *testing.T, path, want string) {
	t.Helper()
	got, err := Text(t.Context(), path)
	if err == nil || got != "" || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), path) {
		t.Errorf("got %.200q, %v\nwant an error with %q and no path", got, err, want)
	}
}

// watched calls a function whenever it is asked for its error, so that a test can end it at a chosen point.
type watched struct {
	context.Context
	onErr func()
}

func (w watched) Err() error {
	w.onErr()
	return w.Context.Err()
}

func TestTextFilesPassThrough(t *testing.T) {
	for name, test := range map[string]struct{ content, want string }{
		"CSV":                 {"zip;name\r\n00501;\"Müller; A\"\r\n", "zip;name\n00501;\"Müller; A\"\n"},
		"old Mac line ends":   {"a\tb\r1\t2\r", "a\tb\n1\t2\n"},
		"UTF-8 mark":          {"\ufeff{\"id\": 1.10}", `{"id": 1.10}`},
		"UTF-16LE":            {"\xff\xfea\x00\xe9\x00\r\x00\n\x00", "aé\n"},
		"UTF-16BE":            {"\xfe\xff\x00a\x00\xe9", "aé"},
		"HTML":                {"<html><p>a &amp; b", "<html><p>a &amp; b"},
		"log with controls":   {"\x1b[31mfailed\x07\n", "\x1b[31mfailed\x07\n"},
		"log that names PDF":  {"expected %PDF-1.4\n", "expected %PDF-1.4\n"},
		"program's signature": {"MZ,Mozambique\n", "MZ,Mozambique\n"},
	} {
		t.Run(name, func(t *testing.T) { wantText(t, test.content, test.want) })
	}
}

func TestLongTextIsCutAndSaysSo(t *testing.T) {
	const why = ", because its text is over the limit of 10 MB.]\n"
	line := strings.Repeat("1", 999) + "\n"
	wantText(t, strings.Repeat(line, 10_500), strings.Repeat(line, 10_485)+"\n[The rest of the file is left out. Reading stopped at line 10486"+why)

	var out transcript
	err := out.add(strings.Repeat("€", maxTextBytes/3+1))
	if !errors.Is(err, errTooMuchText) || out.Len() != maxTextBytes/3*3 {
		t.Errorf("one long line was cut to %d bytes: %v", out.Len(), err)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	var picture, packed bytes.Buffer
	if err := errors.Join(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))), gzip.NewWriter(&packed).Close()); err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]struct{ content, want string }{
		"empty":                {"", "it is empty"},
		"only a mark":          {"\ufeff\r\n", "it is empty"},
		"Windows-1252":         {"name\nM\xfcller\n", "line 2 is not UTF-8"},
		"Windows-1252, late":   {strings.Repeat("a,b\n", 5000) + "\x80", "line 5001 is not UTF-8"},
		"Windows-1252, marked": {"\ufeffM\xfcller\n", "line 1 is not UTF-8"},
		"NUL":                  {"a,b\x00\n", "text with NUL bytes"},
		"NUL, late":            {strings.Repeat("a,b\n", 5000) + "\x00", "line 5001 holds a NUL byte"},
		"picture":              {picture.String(), "it is a picture (PNG), and only PDF, XLSX and text files"},
		"gzip":                 {packed.String(), "an archive (GZ)"},
		"zip":                  {zipped(t, part{"a.txt", "a"}), "an archive (ZIP)"},
		"DOCX":                 {zipped(t, part{"[Content_Types].xml", ""}, part{"word/document.xml", ""}), "a Word document (DOCX)"},
		"XLSB":                 {zipped(t, part{"[Content_Types].xml", ""}, part{"xl/workbook.bin", ""}), "XLSB"},
		"XLS":                  {sample(t, "old.xls"), "an old Excel workbook (XLS)"},
		"unknown":              {"\x01\x00\x02\x03", "binary data of an unknown kind"},
	} {
		t.Run(name, func(t *testing.T) { wantRefusal(t, save(t, test.content), test.want) })
	}
}

func TestPathsThatCannotBeRead(t *testing.T) {
	large := save(t, "a")
	if err := os.Truncate(large, MaxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, large, "it is over the limit of 50 MB")
	wantRefusal(t, t.TempDir(), "it is a folder")
	wantRefusal(t, filepath.Join(t.TempDir(), "missing"), "it does not exist")
	wantRefusal(t, large+"\x00", "the system could not open it")
}

func TestAPanicBecomesAnErrorAndFreesItsSlot(t *testing.T) {
	for range maxAtOnce + 1 {
		if _, err := guarded(t.Context(), func() (string, error) { panic("index out of range") }); !errors.Is(err, errDamaged) {
			t.Errorf("got %v", err)
		}
	}
}

func TestCancellingDoesNotWaitForTheLibrary(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	release := make(chan struct{})
	defer close(release)
	_, err := guarded(ctx, func() (string, error) {
		cancel()
		<-release
		return "late", nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestManyReadAtOnce(t *testing.T) {
	var readers sync.WaitGroup
	pdf, workbook := sample(t, "print-only.pdf"), sample(t, "calculated.xlsx")
	for range 2 * maxAtOnce {
		readers.Go(func() { wantText(t, pdf, "Page 1 of 1\nBalance 42\n") })
		readers.Go(func() { wantText(t, workbook, calculatedText) })
	}
	readers.Wait()
}

func mutated(t *rapid.T, content string) string {
	for range rapid.IntRange(1, 4).Draw(t, "changes") {
		start := rapid.IntRange(0, 1<<20).Draw(t, "start") * 7919 % (len(content) + 1) // Spread out, since rapid favours small numbers.
		end := min(len(content), start+rapid.SampledFrom([]int{0, 1, 1, 8, 200}).Draw(t, "length"))
		insert := rapid.SampledFrom([]string{"", "0", "9", "-1", "99999999999", "\x00", "\xff", "<", `"`, "XFD", "<c/>", "<f/>", "<row>"}).Draw(t, "insert")
		content = content[:start] + insert + content[end:]
	}
	return content
}

func TestMutatedFilesGiveTextOrAnError(t *testing.T) {
	files := []string{sample(t, "orders.xlsx"), sample(t, "locked.xlsx"), plainPDF(show("one")), sample(t, "old.xls"), "\xff\xfea\x00,\x00b\x00"}
	workbooks := [][]part{unzipped(t, "orders.xlsx"), unzipped(t, "calculated.xlsx")}
	rapid.Check(t, func(r *rapid.T) {
		// A change to a packed workbook seldom gets past its checksums, so change one of its parts as well.
		parts := append([]part(nil), rapid.SampledFrom(workbooks).Draw(r, "workbook")...)
		chosen := &parts[rapid.IntRange(0, len(parts)-1).Draw(r, "part")]
		chosen.content = mutated(r, chosen.content)
		for _, content := range []string{zipped(t, parts...), mutated(r, rapid.SampledFrom(files).Draw(r, "file"))} {
			text, err := Text(t.Context(), save(t, content))
			if (err == nil) == (text == "") || !utf8.ValidString(text) || strings.Contains(text, errTooSlow.Error()) || errors.Is(err, errTooSlow) {
				r.Fatalf("got %q, %v", text, err)
			}
		}
	})
}
