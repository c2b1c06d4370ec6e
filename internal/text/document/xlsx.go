package document

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/xuri/excelize/v2"
)

// A longer run of empty rows becomes one line that says so.
const maxBlankLines = 3

var oneLine = strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ")

func openArchive(data []byte) (*zip.Reader, error) {
	return zip.NewReader(bytes.NewReader(data), int64(len(data)))
}

func isArchive(data []byte) bool {
	_, err := openArchive(data)
	return err == nil
}

// isWorkbook looks in the archive's index, because a signature shows only its first few parts.
func isWorkbook(data []byte) bool {
	archive, err := openArchive(data)
	return err == nil && slices.ContainsFunc(archive.File, func(part *zip.File) bool {
		return strings.HasPrefix(partName(part), "xl/workbook") && strings.HasSuffix(part.Name, ".xml")
	})
}

func partName(part *zip.File) string { return strings.ReplaceAll(part.Name, `\`, "/") }

func readXLSX(ctx context.Context, data []byte) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, maxTime)
	defer cancel()
	book, err := openWorkbook(ctx, data)
	if err != nil {
		return "", err
	}
	defer book.Close()
	return readSheets(ctx, book)
}

func openWorkbook(ctx context.Context, data []byte) (*excelize.File, error) {
	formulas, err := survey(ctx, data)
	if err != nil {
		return nil, err
	}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		UnzipSizeLimit:    maxUnpackedBytes,
		UnzipXMLSizeLimit: maxUnpackedBytes, // So that nothing is unpacked to disk.
		ShortDatePattern:  "yyyy-mm-dd",     // Excel takes this one from the reader's locale.
	})
	if err != nil {
		return nil, errDamaged
	}
	for name, cells := range formulas {
		if part, ok := book.Pkg.Load(name); ok {
			book.Pkg.Store(name, showFormulas(part.([]byte), cells))
		}
	}
	return book, nil
}

func readSheets(ctx context.Context, book *excelize.File) (string, error) {
	names := book.GetSheetList()
	if len(names) == 0 {
		return "", errDamaged
	}
	var out transcript
	for i, name := range names {
		sheet := sheetText{room: out.room()}
		err := sheet.read(ctx, book, name)
		if err != nil && i == 0 && sheet.rows == 0 {
			return "", err
		}
		size := english.Plural(sheet.rows, "row", "")
		if err != nil {
			size = "first " + size
		}
		if visible, _ := book.GetSheetVisible(name); !visible {
			size = "hidden, " + size
		}
		fmt.Fprintf(&out, "Sheet %q (%s)\n%s\n", name, size, sheet.lines.Bytes())
		if err != nil {
			return out.stop(fmt.Sprintf("in sheet %d of %d", i+1, len(names)), err), nil
		}
	}
	return strings.TrimSuffix(out.String(), "\n"), nil
}

// sheetText is a sheet's rows as CSV, in at most room bytes.
type sheetText struct {
	lines   bytes.Buffer
	room    int
	rows    int // Those that hold a value.
	lastRow int
}

func (s *sheetText) read(ctx context.Context, book *excelize.File, name string) error {
	rows, err := book.Rows(name)
	if err != nil {
		return errDamaged
	}
	writer := csv.NewWriter(&s.lines)
	for number := 1; rows.Next(); number++ {
		if ctx.Err() != nil {
			return errTooSlow
		}
		cells, err := rows.Columns()
		if err != nil {
			return errDamaged
		}
		cells = tidy(cells)
		if len(cells) == 0 {
			continue
		}
		before := s.lines.Len()
		s.skipTo(number)
		if err := writer.WriteAll([][]string{cells}); err != nil || s.lines.Len() > s.room {
			s.lines.Truncate(before)
			return errTooMuchText
		}
		s.rows++
	}
	if rows.Close() != nil {
		return errDamaged
	}
	return nil
}

func (s *sheetText) skipTo(row int) {
	if empty := row - s.lastRow - 1; empty > maxBlankLines {
		fmt.Fprintf(&s.lines, "[Rows %d to %d are empty.]\n", s.lastRow+1, row-1)
	} else {
		s.lines.WriteString(strings.Repeat("\n", empty))
	}
	s.lastRow = row
}

// tidy keeps a row on one line, without the padding that number formats add, and drops the empty cells at its end.
func tidy(cells []string) []string {
	used := 0
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
		if cells[i] != "" {
			cells[i], used = oneLine.Replace(cells[i]), i+1
		}
	}
	return cells[:used]
}
