package document

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gabriel-vasile/mimetype"
)

const xlsxType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

// A locked Office file of any kind is an OLE container with a stream of this name, in UTF-16.
var encryptedPackage = []byte(strings.Join(strings.Split("EncryptedPackage", ""), "\x00"))

// convert hands data to the reader for its kind.
func convert(ctx context.Context, data []byte) (string, error) {
	kind := mimetype.Detect(data)
	if descends(kind, "application/zip") && isWorkbook(data) {
		return readXLSX(ctx, data)
	}
	// Text outranks a signature, since a CSV file may well begin with "BM" or "MZ", and a log may quote "%PDF-".
	text, textErr := decode(data)
	switch {
	case kind.Is("application/pdf") && (textErr != nil || framedAsPDF(text)):
		return readPDF(ctx, data)
	case textErr == nil:
		return readPlain(text)
	case descends(kind, "text/plain"):
		return "", textErr
	case kind.Is(xlsxType) && !isArchive(data):
		return "", errDamaged
	case descends(kind, "application/x-ole-storage") && bytes.Contains(data, encryptedPackage):
		return "", errors.New("it is an Office file that is locked with a password: ask for a copy without one")
	}
	return "", fmt.Errorf("it is %s, and only PDF, XLSX and text files (such as CSV, JSON or HTML) can be read", describe(kind))
}

func framedAsPDF(text []byte) bool {
	text = bytes.TrimSpace(text)
	return bytes.HasPrefix(text, []byte("%PDF-")) || bytes.HasSuffix(text, []byte("%%EOF"))
}

func descends(kind *mimetype.MIME, ancestor string) bool {
	return kind != nil && (kind.Is(ancestor) || descends(kind.Parent(), ancestor))
}

func describe(kind *mimetype.MIME) string {
	format := strings.ToUpper(strings.TrimPrefix(kind.Extension(), "."))
	switch format {
	case "":
		return "binary data of an unknown kind, or text with NUL bytes in it (such as UTF-16 with no byte order mark)"
	case "XLSX":
		return "a workbook in another format than XLSX, such as XLSB"
	case "XLS":
		return "an old Excel workbook (XLS)"
	case "DOC", "DOCX":
		return "a Word document (" + format + ")"
	case "PPT", "PPTX":
		return "a PowerPoint presentation (" + format + ")"
	case "ZIP", "GZ", "TAR", "7Z", "RAR", "BZ2", "XZ", "ZST":
		return "an archive (" + format + ")"
	}
	switch family, _, _ := strings.Cut(kind.String(), "/"); family {
	case "image":
		return "a picture (" + format + ")"
	case "audio", "video":
		return "a recording (" + format + ")"
	}
	return "a binary file (" + format + ")"
}
