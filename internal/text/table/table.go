// Package table reads CSV files as spreadsheets and people save them.
package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"webagent/internal/text/textfile"
)

// The limits on a file.
const (
	MaxBytes   = 8 << 20
	maxRows    = 10_000
	maxColumns = 200
	// maxTitleRows is how many lines of a title may stand above a header, for an error to suggest that.
	maxTitleRows = 5
)

// Table is a header and the rows under it. Every row has a cell for each column.
type Table struct {
	Columns []string
	Rows    [][]string
	// HeaderLine is the line of the file that the columns' names were taken from, and lines are those of the rows.
	HeaderLine int
	lines      []int
}

// Parse reads a file's text. With a delimiter of 0 it is worked out from the header.
func Parse(name string, text []byte, delimiter rune) (Table, error) {
	if err := textfile.CheckUTF8(name, text); err != nil {
		return Table{}, err
	}
	return parse(name, string(text), delimiter)
}

var (
	lineEnds   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	excelsHint = regexp.MustCompile(`^(?i)"?sep=([,;\t|])"?\n`)
	quoted     = regexp.MustCompile(`"[^"]*"`)
	header     = regexp.MustCompile(`(?m)^.*[^\s,;].*$`)
)

func parse(name, text string, delimiter rune) (Table, error) {
	text = lineEnds.Replace(text)
	if hint := excelsHint.FindStringSubmatch(text); hint != nil {
		delimiter, text = rune(hint[1][0]), text[len(hint[0])-1:]
	}
	if delimiter != 0 {
		return split(name, text, delimiter)
	}
	first := strings.TrimSpace(header.FindString(quoted.ReplaceAllString(text, "x")))
	candidates := slices.DeleteFunc([]rune(",;\t"), func(r rune) bool { return !strings.ContainsRune(first, r) })
	if len(candidates) <= 1 {
		return split(name, text, append(candidates, ',')[0])
	}
	var fitting []Table
	for _, candidate := range candidates {
		if t, err := split(name, text, candidate); err == nil {
			fitting = append(fitting, t)
		}
	}
	if len(fitting) != 1 {
		return Table{}, fmt.Errorf("%s: the header has both %q and %q, so it is unclear what parts the columns: name the delimiter, or put the names in quotes", name, candidates[0], candidates[1])
	}
	return fitting[0], nil
}

func split(name, text string, delimiter rune) (t Table, err error) {
	reader, lines := csv.NewReader(strings.NewReader(text)), strings.Split(text, "\n")
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = delimiter, -1, delimiter != '\t'
	for {
		cells, err := reader.Read()
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return t, fmt.Errorf(`%s:%d: a quote is out of place: put the whole cell in quotes, and write each quote in it as ""`, name, fault.StartLine)
		} else if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return t, fmt.Errorf("%s: %w", name, err)
		}
		for i, cell := range cells {
			// Space around a cell counts only within quotes.
			if line, column := reader.FieldPos(i); !strings.HasPrefix(lines[line-1][min(column-1, len(lines[line-1])):], `"`) {
				cells[i] = strings.TrimSpace(cell)
			}
		}
		line, _ := reader.FieldPos(0)
		if err := t.add(cells, delimiter, line); err != nil {
			return t, fmt.Errorf("%s:%d: %w", name, line, err)
		}
	}
	if len(t.Rows) == 0 {
		return t, fmt.Errorf("%s has no rows: put the columns' names on its first line, and the data below", name)
	}
	return t, nil
}

func (t *Table) add(cells []string, delimiter rune, line int) error {
	used := len(cells)
	for used > 0 && strings.TrimSpace(cells[used-1]) == "" {
		used--
	}
	switch {
	case used == 0:
	case t.Columns == nil:
		t.HeaderLine = line
		return t.name(cells[:used])
	case used > len(t.Columns) && len(t.Columns) <= 2 && len(t.Rows) < maxTitleRows:
		return fmt.Errorf("this row has %d cells and the header %d: if line %d is a title, remove it; else put a cell that holds a %q in quotes", used, len(t.Columns), t.HeaderLine, delimiter)
	case used > len(t.Columns):
		return fmt.Errorf("this row has %d cells and the header %d: put a cell that holds a %q in quotes", used, len(t.Columns), delimiter)
	case len(cells) < len(t.Columns):
		return fmt.Errorf("this row has %d cells and the header %d: part all cells with %q, empty ones too", len(cells), len(t.Columns), delimiter)
	case len(t.Rows) == maxRows:
		return fmt.Errorf("there are over %d rows: split the file", maxRows)
	default:
		t.Rows, t.lines = append(t.Rows, cells[:len(t.Columns)]), append(t.lines, line)
	}
	return nil
}

func (t *Table) name(columns []string) error {
	if len(columns) > maxColumns {
		return fmt.Errorf("there are over %d columns: remove those that are not needed", maxColumns)
	}
	for i, column := range columns {
		column = strings.Join(strings.Fields(column), " ")
		if column == "" {
			return fmt.Errorf("column %d has no name: give it one in the header", i+1)
		}
		if slices.ContainsFunc(t.Columns, func(other string) bool { return strings.EqualFold(other, column) }) {
			return fmt.Errorf("two columns are named %q: rename one", column)
		}
		t.Columns = append(t.Columns, column)
	}
	return nil
}
