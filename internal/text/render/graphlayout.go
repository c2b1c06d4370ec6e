package render

import (
	"strings"
	"unicode"
)

// layout is the room that a graph has. SVG cannot wrap a text, so a phone gets a drawing of its own.
type layout struct {
	left, width int
	// columns and labelColumns are how many letters fit in a row.
	columns, labelColumns            int
	leastBulge, bulgeStep, mostBulge int
}

var (
	wideLayout   = layout{left: 190, width: 1000, columns: 110, labelColumns: 90, leastBulge: 90, bulgeStep: 22, mostBulge: 190}
	narrowLayout = layout{left: 100, width: 390, columns: 35, labelColumns: 28, leastBulge: 36, bulgeStep: 10, mostBulge: 72}
)

const rowHeight = 17

// Row is as much of a text as fits across a graph.
type Row struct {
	Y    int
	Text string
}

// rowsOf breaks a text after a space where it can. There is always a row, and the first stands at y.
func rowsOf(text string, columns, y int) (rows []Row) {
	for ; ; y += rowHeight {
		end := fitting(text, columns)
		if space := strings.LastIndexByte(text[:end], ' '); end < len(text) && space > 0 {
			end = space + 1
		}
		rows, text = append(rows, Row{y, text[:end]}), text[end:]
		if text == "" {
			return rows
		}
	}
}

// fitting returns how many bytes of text fit, by a guess at the width of each letter.
func fitting(text string, columns int) int {
	const firstWide = 0x2e80 // Chinese, Japanese, Korean and emoji follow.
	left := float64(columns)
	for at, r := range text {
		switch {
		case r >= firstWide:
			left -= 2
		case unicode.IsUpper(r) || r == 'm' || r == 'w':
			left -= 1.4
		default:
			left--
		}
		if left < 0 {
			return at
		}
	}
	return len(text)
}
