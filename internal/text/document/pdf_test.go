package document

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"
)

func show(text string) string { return "BT /F 12 Tf 50 700 Td (" + text + ") Tj ET" }

// plainPDF has a page for each content stream. Drawing /X takes for ever, since it draws ten forms that each draw ten, and so on.
func plainPDF(pages ...string) string {
	const nesting, firstForm = 12, 100
	var file strings.Builder
	file.WriteString("%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n")
	stream := func(id int, entries, content string) {
		fmt.Fprintf(&file, "%d 0 obj <<%s/Length %d>> stream\n%s\nendstream endobj\n", id, entries, len(content), content)
	}
	var kids string
	for i, content := range pages {
		id := 3 + 2*i
		kids += fmt.Sprintf("%d 0 R ", id)
		fmt.Fprintf(&file, "%d 0 obj <</Type/Page/Parent 2 0 R/Contents %d 0 R>> endobj\n", id, id+1)
		stream(id+1, "", content)
		for level := 0; level < nesting && content == "/X Do"; level++ {
			stream(firstForm+level, fmt.Sprintf("/Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</X %d 0 R>>>>", firstForm+level+1), strings.Repeat("/X Do ", 10))
		}
	}
	fmt.Fprintf(&file, "2 0 obj <</Type/Pages/Count %d/Kids[%s]/MediaBox[0 0 612 792]", len(pages), kids)
	fmt.Fprintf(&file, "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/XObject<</X %d 0 R>>>>>> endobj\n", firstForm)
	return file.String() + "trailer <</Root 1 0 R>>\n%%EOF\n"
}

func borrow(t *testing.T) pdfium.Pdfium {
	t.Helper()
	pool, err := sandboxes()
	if err != nil {
		t.Fatal(err)
	}
	sandbox, err := pool.GetInstanceWithContext(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return sandbox
}

func TestPDFPrintedByChrome(t *testing.T) {
	wantText(t, sample(t, "invoice.pdf"), `Page 1 of 3
Invoice 00417
Café Müller, Москва 😀
Office chair €1,234.50
Desk €99.00

Page 2 of 3
[This page has no text. It may be a scan, a picture or blank.]

Page 3 of 3
The left column begins,
and ends.
The right column begins,
and ends too.
A well-known name
`)
}

func TestPDFFormShowsWhatWasFilledIn(t *testing.T) {
	wantText(t, sample(t, "form.pdf"), "Page 1 of 1\nBalance 42\nAda Lovelace\n")
}

func TestPDFAfterAServersWarning(t *testing.T) {
	wantText(t, "Notice: undefined index\n"+plainPDF(show("one")), "Page 1 of 1\none\n")
}

func TestPDFWithALostPage(t *testing.T) {
	lost := strings.Replace(plainPDF(show("one"), show("two")), "5 0 obj", "9 0 obj", 1)
	wantText(t, lost, "Page 1 of 2\none\n\nPage 2 of 2\n[This page is damaged.]\n")
}

func TestPDFsThatCannotBeRead(t *testing.T) {
	wantRefusal(t, save(t, sample(t, "locked.pdf")), "it is locked with a password")
	wantRefusal(t, save(t, sample(t, "scan.pdf")), "it has no text layer")
	wantRefusal(t, save(t, sample(t, "invoice.pdf")[:2000]), "it is damaged or incomplete")
	wantRefusal(t, save(t, "%PDF-1.7\n"), "it is damaged or incomplete")
}

// stalling tells when PDFium is about to load the second page.
type stalling struct {
	pdfium.Pdfium
	stalled func()
}

func (s stalling) FPDF_LoadPage(page *requests.FPDF_LoadPage) (*responses.FPDF_LoadPage, error) { //nolint:revive // The name is PDFium's.
	if page.Index == 1 {
		go s.stalled()
	}
	return s.Pdfium.FPDF_LoadPage(page)
}

func TestAPageThatNeverEndsIsInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	got, err := readPages(ctx, stalling{borrow(t), cancel}, []byte(plainPDF(show("one"), "/X Do", show("three"))))
	want := "Page 1 of 3\none\n\n[The rest of the file is left out. Reading stopped at page 2 of 3, because it takes over 30 seconds to read.]\n"
	if err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
	wantText(t, plainPDF(show("next")), "Page 1 of 1\nnext\n")
}

func TestPDFiumSeesNoFiles(t *testing.T) {
	sandbox, path := borrow(t), save(t, plainPDF(show("one")))
	defer sandbox.Close()
	if _, err := sandbox.OpenDocument(&requests.OpenDocument{FilePath: &path}); !errors.Is(err, pdferrors.ErrFile) {
		t.Errorf("got %v", err)
	}
}
