package document

import (
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/requests"
)

// PDFium joins a word that is hyphenated over two lines, and leaves a mark in place of the hyphen.
var pdfMarks = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufffe", "-", "\x02", "-", "\x00", "")

func pageText(sandbox pdfium.Pdfium, which requests.FPDF_LoadPage, isForm bool) (text string, err error) {
	// What is filled into a form is no part of the page until it is flattened, and the page is loaded anew.
	if isForm {
		err = withPage(sandbox, which, func(page requests.Page) error {
			_, err := sandbox.FPDFPage_Flatten(&requests.FPDFPage_Flatten{Page: page, Usage: requests.FPDFPage_FlattenUsageNormalDisplay})
			return err
		})
		if err != nil {
			return "", err
		}
	}
	err = withPage(sandbox, which, func(page requests.Page) error {
		text, err = textLayer(sandbox, page)
		return err
	})
	return strings.TrimSpace(pdfMarks.Replace(text)), err
}

func withPage(sandbox pdfium.Pdfium, which requests.FPDF_LoadPage, use func(requests.Page) error) error {
	loaded, err := sandbox.FPDF_LoadPage(&which)
	if err != nil {
		return err
	}
	if err := use(requests.Page{ByReference: &loaded.Page}); err != nil {
		return err
	}
	_, err = sandbox.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: loaded.Page})
	return err
}

func textLayer(sandbox pdfium.Pdfium, page requests.Page) (string, error) {
	layer, err := sandbox.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return "", err
	}
	count, err := sandbox.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: layer.TextPage})
	if err != nil {
		return "", err
	}
	text, err := sandbox.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: layer.TextPage, Count: count.Count})
	if err != nil {
		return "", err
	}
	_, err = sandbox.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: layer.TextPage})
	return text.Text, err
}
