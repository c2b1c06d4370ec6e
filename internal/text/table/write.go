package table

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"
)

var signedNumber = regexp.MustCompile(`^[-+]?[\p{Sc}]?\d[\d.,]*(?: ?[%\p{Sc}])?$`)

// Write saves rows as CSV for a spreadsheet: in UTF-8 with the mark that Excel needs, and with an apostrophe before what would run as a formula.
func Write(to io.Writer, rows [][]string) error {
	if _, err := io.WriteString(to, "\ufeff"); err != nil {
		return err
	}
	writer := csv.NewWriter(to)
	writer.UseCRLF = true
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = asText(cell)
		}
		if err := writer.Write(cells); err != nil {
			return err
		}
	}
	writer.Flush()
	return writer.Error()
}

func asText(cell string) string {
	start := strings.TrimSpace(cell)
	// A dash alone stands for no value.
	if strings.IndexAny(start, "=+-@＝＋－＠") == 0 && start != "-" && !signedNumber.MatchString(start) {
		return "'" + cell
	}
	return cell
}
