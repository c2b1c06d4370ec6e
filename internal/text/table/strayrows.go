package table

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Spreadsheets often have rows that are for the reader and no data. Such a row is named, and never dropped, since it may be data after all.

var (
	// The words only settle what the numbers leave open.
	totalWord = regexp.MustCompile(`(?i)^((grand|sub) ?-?)?(totals?|sum|summe|gesamt(summe)?|totale?|totaal|totalt|summa|suma|soma|razem|toplam|yhteensä|celkem|итого|всего|合計|合计|总计|總計|합계|المجموع)\s*:?$`)
	unit      = regexp.MustCompile(`(?i)^([(\[].{1,12}[)\]]|\p{Sc}|%|°[CF]?|[mck]?[mgl][²³]?|t|lbs?|oz|in|ft|h|min|s|days|years|pcs\.?|units?|each|eur|usd|gbp|chf|jpy|[sdn][eok]k)$`)
	number    = regexp.MustCompile(`^\p{Sc}? ?(-?\d[\d.,' \x{a0}]*?) ?[\p{Sc}%]?$`)
)

// valueOf reads a number whose fraction follows the given mark.
func valueOf(cell, point string) (float64, bool) {
	match := number.FindStringSubmatch(strings.TrimSpace(cell))
	if match == nil {
		return 0, false
	}
	whole, fraction, _ := strings.Cut(match[1], point)
	value, err := strconv.ParseFloat(strings.NewReplacer(".", "", ",", "", "'", "", " ", "", "\u00a0", "").Replace(whole)+"."+fraction, 64)
	return value, err == nil
}

func isNumber(cell string) bool { return number.MatchString(strings.TrimSpace(cell)) }

// StrayRow finds a row of units under the header, or of totals under the data. It returns its line and what it looks like, or 0.
func (t Table) StrayRow() (line int, looksLike string) {
	if len(t.Rows) < 2 {
		return 0, ""
	}
	if areUnits(t.Rows[0], t.Rows[1:]) {
		return t.lines[0], "units"
	}
	for i, from := 1, 0; i < len(t.Rows); i++ {
		named := slices.ContainsFunc(t.Rows[i], totalWord.MatchString)
		if (named || i == len(t.Rows)-1) && areTotals(t.Rows[i], t.Rows[from:i], named) {
			return t.lines[i], "totals"
		} else if named {
			from = i + 1
		}
	}
	return 0, ""
}

func all(rows [][]string, column int, test func(string) bool) bool {
	return !slices.ContainsFunc(rows, func(row []string) bool { return !test(row[column]) })
}

func isFilled(cell string) bool { return cell != "" }

func areUnits(row []string, below [][]string) bool {
	overNumbers := 0
	for column, cell := range row {
		numeric := all(below, column, func(cell string) bool { return cell == "" || isNumber(cell) }) && !all(below, column, func(cell string) bool { return cell == "" })
		switch {
		case numeric && unit.MatchString(cell):
			overNumbers++
		case cell != "" && cell != "-" && !unit.MatchString(cell):
			return false
		}
	}
	return overNumbers > 0
}

func areTotals(row []string, above [][]string, named bool) bool {
	if len(above) == 0 {
		return false
	}
	sums, numbers, labels, blanks := 0, 0, 0, 0
	for column, cell := range row {
		switch {
		case isNumber(cell):
			numbers++
			if isSum(cell, above, column, ".") || isSum(cell, above, column, ",") {
				sums++
			}
		case cell != "":
			labels++
		case all(above, column, isFilled):
			blanks++
		}
	}
	if named {
		return sums > 0 || (labels == 1 && blanks > 0)
	}
	// Small numbers add up by chance, as 1, 2 and 3 do.
	return len(above) > 1 && sums > 0 && sums == numbers && labels <= 1 && (row[0] == "" || (len(above) > 2 && (sums > 1 || blanks > 0)))
}

func isSum(cell string, above [][]string, column int, point string) bool {
	left, ok := valueOf(cell, point)
	if !ok || left == 0 {
		return false
	}
	for _, row := range above {
		value, ok := valueOf(row[column], point)
		if !ok && row[column] != "" {
			return false
		}
		left -= value
	}
	return math.Abs(left) < 0.011
}
