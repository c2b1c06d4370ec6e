package browser

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// maxColumns keeps a list whose items have nothing in common from making a file that is nearly all commas.
const maxColumns = 500

type column struct{ Key, Name string }

// rowPage is what one page of a table shows.
type rowPage struct {
	Columns []column
	Rows    [][]string
	// Follows says that Rows are only those that were added to the page before.
	Follows bool
	// Lingers says that the first row is an element that the page before had too.
	Lingers bool
	// Unfinished says that the page is still being scrolled through, and has given Count rows so far.
	Unfinished bool
	Count      int
	// Gaps says that a stretch stayed blank, and Narrow that some columns were never drawn.
	Gaps, Narrow bool
	// Declared is how many rows a grid says that it has, or 0.
	Declared int
	// Unlike counts the elements among a list's items that were not taken for rows, and Others the lists like it beside it.
	Unlike, Others int
}

// rowSet gathers the rows of page after page.
type rowSet struct {
	// paged says that a control brings the rows, and not scrolling.
	paged   bool
	columns []column
	rows    [][]string
	bytes   int
	// shown are the hashes of the rows on the latest page, and pages those of each whole page.
	shown []uint64
	pages map[uint64]bool
	// placeholder is the hash of a row such as "Loading more…", or 0.
	placeholder uint64
}

// news is what a page has brought.
type news int

const (
	newRows news = iota
	noNewRows
	earlierPage
	otherColumns
)

// add keeps a page's rows. A row that comes twice is kept twice, unless the page only shows again what it showed before.
func (s *rowSet) add(page rowPage) news {
	if len(page.Rows) == 0 {
		return noNewRows
	}
	for _, c := range page.Columns {
		if i := s.indexOf(c.Key); i >= 0 && squeeze(c.Name) != squeeze(s.columns[i].Name) && c.Name != "" && s.columns[i].Name != "" {
			return otherColumns
		}
	}
	hashes, whole := hashRows(page)
	// Some cells change by themselves, so a page counts as the same while most of its rows are.
	fresh, old, kept := page.Rows, len(s.shown), inPlace(hashes, s.shown)
	related := old > 0 && (page.Lingers || hashes[0] == s.shown[0] || !s.paged)
	switch {
	case old == 0:
	case page.Follows:
		hashes = append(s.shown, hashes...)
	case len(hashes) > old && related && kept*2 >= old:
		// The row that was last may only have said that more were coming.
		if hashes[old-1] != s.shown[old-1] && hashes[len(hashes)-1] == s.shown[old-1] {
			s.placeholder = s.shown[old-1]
		}
		s.rows, fresh = s.rows[:len(s.rows)-1], fresh[old-1:]
	case !s.paged:
		// Scrolling has brought rows only if they follow the one that was last.
		last := slices.Index(hashes, s.shown[old-1])
		if last < 0 || last == len(hashes)-1 || kept*2 > len(hashes) {
			return noNewRows
		}
		fresh = fresh[last+1:]
	case related && kept*10 >= len(hashes)*9, page.Lingers && (kept*2 > len(hashes) || isSubset(hashes, s.shown)):
		return noNewRows
	case s.pages[whole]:
		return earlierPage
	}
	if s.pages == nil {
		s.pages = map[uint64]bool{}
	}
	s.shown, s.pages[whole] = hashes, true
	s.append(page.Columns, fresh)
	return newRows
}

// dropPlaceholder takes away a last row that has stayed last while rows were added before it.
func (s *rowSet) dropPlaceholder() {
	if s.placeholder != 0 && s.shown[len(s.shown)-1] == s.placeholder {
		s.rows = s.rows[:len(s.rows)-1]
	}
}

// inPlace counts the rows that two pages have at the same position.
func inPlace(a, b []uint64) (count int) {
	for i := range min(len(a), len(b)) {
		if a[i] == b[i] {
			count++
		}
	}
	return count
}

func (s *rowSet) indexOf(key string) int {
	return slices.IndexFunc(s.columns, func(c column) bool { return c.Key == key })
}

func (s *rowSet) append(columns []column, rows [][]string) {
	places := make([]int, len(columns))
	for i, c := range columns {
		if s.indexOf(c.Key) < 0 && len(s.columns) < maxColumns {
			s.columns = append(s.columns, c)
		}
		places[i] = s.indexOf(c.Key)
		if places[i] < 0 {
			places[i] = maxColumns - 1
		}
	}
	for _, cells := range rows {
		row := make([]string, len(s.columns))
		for i, cell := range cells {
			row[places[i]] = strings.TrimSpace(row[places[i]] + " " + cell)
			s.bytes += len(cell) + 1
		}
		s.rows = append(s.rows, row)
	}
}

// hashRows leaves out empty cells, since a list's columns are those that its present items have.
func hashRows(page rowPage) (hashes []uint64, whole uint64) {
	for _, cells := range page.Rows {
		var sum uint64
		for i, cell := range cells {
			if cell != "" {
				sum += xxhash.Sum64String(page.Columns[i].Key + "\x00" + cell)
			}
		}
		hashes, whole = append(hashes, sum), whole*1099511628211+sum
	}
	return hashes, whole
}

func isSubset(some, all []uint64) bool {
	known := make(map[uint64]bool, len(all))
	for _, hash := range all {
		known[hash] = true
	}
	return !slices.ContainsFunc(some, func(hash uint64) bool { return !known[hash] })
}

// table returns the header and the rows, without the columns that have neither a name nor a value.
func (s *rowSet) table() [][]string {
	var used []int
	for i, c := range s.columns {
		if c.Name != "" || slices.ContainsFunc(s.rows, func(row []string) bool { return i < len(row) && row[i] != "" }) {
			used = append(used, i)
		}
	}
	// A grid's columns are numbered, and may have come in any order.
	slices.SortStableFunc(used, func(a, b int) int {
		first, _ := strconv.Atoi(s.columns[a].Key)
		second, _ := strconv.Atoi(s.columns[b].Key)
		return first - second
	})
	table := [][]string{make([]string, len(used))}
	for to, from := range used {
		name := cmp.Or(s.columns[from].Name, nameFromMarkup(s.columns[from].Key))
		if name == "" || (s.columns[from].Name == "" && slices.Contains(table[0], name)) {
			name = fmt.Sprintf("column %d", to+1)
		}
		table[0][to] = name
	}
	for _, row := range s.rows {
		cells := make([]string, len(used))
		for to, from := range used {
			if from < len(row) {
				cells[to] = row[from]
			}
		}
		table = append(table, cells)
	}
	return table
}

var (
	headingKey = regexp.MustCompile(`^h[1-6]\b`)
	classKey   = regexp.MustCompile(`^\w+\.([A-Za-z_-]{3,}) 1$`)
)

// nameFromMarkup names a list's column by the element that holds it, such as "span.price 1".
func nameFromMarkup(key string) string {
	if class := classKey.FindStringSubmatch(key); class != nil && !headingKey.MatchString(key) {
		return class[1]
	}
	return when(key == "link", "link") + when(headingKey.MatchString(key), "heading")
}
