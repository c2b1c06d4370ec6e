package document

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
)

var (
	errLockedPDF = errors.New("it is locked with a password: ask for a copy without one")
	errScanned   = errors.New("it has no text layer, so its pages are scans, pictures or blank: ask for a copy with text")
	errCrashed   = fmt.Errorf("it is damaged, or needs over %d MB of memory", maxPDFMemory>>20)
)

func readPDF(ctx context.Context, data []byte) (string, error) {
	pool, err := sandboxes()
	if err != nil {
		return "", fmt.Errorf("the PDF reader did not start (%w)", err)
	}
	ctx, cancel := context.WithTimeout(ctx, maxTime)
	defer cancel()
	sandbox, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return "", fmt.Errorf("the PDF reader did not start (%w)", err)
	}
	return readPages(ctx, sandbox, data)
}

// readPages kills the sandbox when ctx ends, which both interrupts an endless page and frees the memory.
func readPages(ctx context.Context, sandbox pdfium.Pdfium, data []byte) (string, error) {
	context.AfterFunc(ctx, func() { _ = sandbox.Kill() })
	opened, err := sandbox.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		return "", pdfCause(ctx, err)
	}
	count, err := sandbox.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return "", pdfCause(ctx, err)
	}
	form, err := sandbox.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: opened.Document})
	if err != nil {
		return "", pdfCause(ctx, err)
	}
	var out transcript
	hasText, damaged := false, count.PageCount == 0
	for i := range count.PageCount {
		text, err := pageText(sandbox, requests.FPDF_LoadPage{Document: opened.Document, Index: i}, form.FormType != enums.FPDF_FORMTYPE_NONE)
		switch {
		case errors.Is(err, pdferrors.ErrPage):
			text, err, damaged = "[This page is damaged.]", nil, true
		case err != nil:
			err = pdfCause(ctx, err)
		case text == "":
			text = "[This page has no text. It may be a scan, a picture or blank.]"
		default:
			hasText = true
		}
		if err == nil {
			err = out.add(fmt.Sprintf("Page %d of %d\n%s\n\n", i+1, count.PageCount, text))
		}
		if err != nil && hasText {
			return out.stop(fmt.Sprintf("at page %d of %d", i+1, count.PageCount), err), nil
		} else if err != nil {
			return "", err
		}
	}
	switch {
	case hasText:
		return strings.TrimSuffix(out.String(), "\n"), nil
	case damaged:
		return "", errDamaged
	}
	return "", errScanned
}

func pdfCause(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return errTooSlow
	case errors.Is(err, pdferrors.ErrPassword):
		return errLockedPDF
	case errors.Is(err, pdferrors.ErrSecurity):
		return errors.New("it is locked with a certificate or rights management: ask for an unlocked copy")
	case errors.Is(err, pdferrors.ErrFormat):
		return errDamaged
	}
	return errCrashed
}
