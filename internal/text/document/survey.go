package document

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"
)

const (
	maxUnpackedBytes = 250 << 20
	// Real workbooks unpack to about ten times their size. Small ones are let off the ratio.
	maxUnpackRatio  = 100
	smallUnpacked   = 10 << 20
	maxSheets       = 1000
	maxHeldElements = 3_000_000
	maxRowBytes     = 128 << 20
	maxDepth        = 100
)

var errTooComplex = errors.New("it would take too much memory to open: ask for the data as CSV")

// These are the roots of the parts that excelize holds in memory as trees. It streams the sheets.
var heldRoots = []string{"sst", "styleSheet", "workbook", "theme", "calcChain", "Relationships", "Types"}

// surveyor measures a workbook's XML.
type surveyor struct {
	sheets, heldElements     int
	widestRow, longestString int
	longestFormat, repeats   int // Each @ in a number format repeats the cell's text.
}

// survey reads a workbook's XML before excelize does, and returns the formulas that have no value, by part.
// excelize would show these as empty cells, end a damaged sheet without an error, and allocate whatever the file asks for.
func survey(ctx context.Context, data []byte) (map[string][]formulaCell, error) {
	archive, err := openArchive(data)
	if err != nil {
		return nil, errDamaged
	}
	if err := checkUnpackedSize(archive, len(data)); err != nil {
		return nil, err
	}
	var s surveyor
	formulas, finder := map[string][]formulaCell{}, formulaFinder{zeroIsNone: awaitsCalculation(archive)}
	for _, part := range archive.File {
		if formulas[partName(part)], err = s.readPart(ctx, part, finder); err != nil {
			return nil, err
		}
	}
	if s.sheets > maxSheets {
		return nil, fmt.Errorf("it has over %d sheets", maxSheets)
	}
	// Cells share strings and formats, so a short row of XML can stand for gigabytes.
	longestCell := float64(s.longestString)*float64(max(1, s.repeats)) + float64(s.longestFormat)
	if float64(s.widestRow)*longestCell > maxRowBytes {
		return nil, errTooComplex
	}
	return formulas, nil
}

// checkUnpackedSize can trust the index, because archive/zip reads no further than it says.
func checkUnpackedSize(archive *zip.Reader, packed int) error {
	var size uint64
	for _, part := range archive.File {
		size += min(part.UncompressedSize64, maxUnpackedBytes+1)
	}
	switch {
	case size > maxUnpackedBytes:
		return fmt.Errorf("it unpacks to over %d MB: ask for the data as CSV", maxUnpackedBytes>>20)
	case size > smallUnpacked && size > uint64(packed)*maxUnpackRatio:
		return fmt.Errorf("it unpacks to over %d times its size, unlike an ordinary workbook", maxUnpackRatio)
	}
	return nil
}

func (s *surveyor) readPart(ctx context.Context, part *zip.File, finder formulaFinder) ([]formulaCell, error) {
	content, err := part.Open()
	if err != nil {
		return nil, errDamaged
	}
	defer content.Close()
	decoder, transcoded := xml.NewDecoder(content), false
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		transcoded = true
		return charset.NewReaderLabel(label, input)
	}
	var position partPosition
	for {
		offset := decoder.InputOffset()
		token, err := decoder.Token()
		switch {
		case ctx.Err() != nil:
			return nil, errTooSlow
		case errors.Is(err, io.EOF) && transcoded && finder.found != nil:
			return nil, errors.New("its sheets are not in UTF-8: ask for a copy saved by Excel")
		case errors.Is(err, io.EOF):
			return finder.cells(), nil
		case err != nil && (position.held || position.root == "worksheet" || path.Dir(partName(part)) == "xl/worksheets"):
			return nil, errDamaged
		case err != nil:
			return nil, nil // A picture, or something else that is not read.
		}
		s.measure(token, &position)
		if s.heldElements > maxHeldElements || position.depth > maxDepth {
			return nil, errTooComplex
		}
		if !position.held {
			finder.see(token, offset, decoder.InputOffset())
		}
	}
}

// partPosition is where the surveyor stands in one part.
type partPosition struct {
	root                           string
	held, inString                 bool
	depth, row, cells, stringBytes int
}

func (s *surveyor) measure(token xml.Token, at *partPosition) {
	switch token := token.(type) {
	case xml.StartElement:
		if at.root == "" {
			at.root, at.held = token.Name.Local, slices.Contains(heldRoots, token.Name.Local)
		}
		at.depth++
		if at.held {
			s.heldElements++
		}
		s.measureElement(token, at)
	case xml.CharData:
		if at.inString {
			at.stringBytes += len(token)
			s.longestString = max(s.longestString, at.stringBytes)
		}
	case xml.EndElement:
		at.depth--
		if token.Name.Local == "si" || token.Name.Local == "is" {
			at.inString, at.stringBytes = false, 0
		}
	}
}

func (s *surveyor) measureElement(element xml.StartElement, at *partPosition) {
	switch element.Name.Local {
	case "sheet":
		s.sheets++
	case "si", "is":
		at.inString = true
	case "row":
		// excelize joins rows whose numbers do not rise.
		number, err := strconv.Atoi(attribute(element, "r"))
		if err != nil || number == 0 {
			number = at.row + 1
		}
		if number > at.row {
			at.row, at.cells = number, 0
		}
	case "c":
		if at.root != "calcChain" {
			at.cells++
			s.widestRow = max(s.widestRow, at.cells)
		}
	case "numFmt":
		for _, code := range element.Attr {
			s.longestFormat = max(s.longestFormat, len(code.Value))
			s.repeats = max(s.repeats, strings.Count(code.Value, "@"))
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, each := range element.Attr {
		if each.Name.Local == name {
			return each.Value
		}
	}
	return ""
}
