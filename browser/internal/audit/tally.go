package audit

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is one way in which webagent can be wrong about a page.
type Kind string

// The kinds, in the order of the table.
const (
	NoRef        Kind = "Controls with no ref"
	NoRoom       Kind = "Of those, where the view says that it is full"
	SharedRef    Kind = "Controls under another's ref"
	WrongName    Kind = "Wrong names"
	UnfairName   Kind = "Empty or far-off names where Chrome has none"
	WrongState   Kind = "Wrong or missing states"
	Unread       Kind = "Visible texts that read lacks"
	FalseNoMatch Kind = `False "No match"`
	Unseen       Kind = "Invisible texts in the view"
	Glued        Kind = "Texts glued together"
	Disorder     Kind = "Rows or cells out of order"
	FalseNothing Kind = `False "Nothing changed"`
	Early        Kind = "Results given before the page was done"
	Drifted      Kind = "Page models that differ from a fresh reading"
)

var kinds = []Kind{NoRef, NoRoom, SharedRef, WrongName, UnfairName, WrongState, Unread, FalseNoMatch, Unseen, Glued, Disorder, FalseNothing, Early, Drifted}

// Tally is what a crawl counted.
type Tally struct {
	States          int
	Checked, Faults map[Kind]int
	// ViewTokens has the size of each state's view.
	ViewTokens []int
}

// Add counts another crawl too.
func (t *Tally) Add(other Tally) {
	if t.Checked == nil {
		t.Checked, t.Faults = map[Kind]int{}, map[Kind]int{}
	}
	t.States += other.States
	t.ViewTokens = append(t.ViewTokens, other.ViewTokens...)
	for _, kind := range kinds {
		t.Checked[kind] += other.Checked[kind]
		t.Faults[kind] += other.Faults[kind]
	}
}

// Share returns the part of what was checked that was right, from 0 to 1.
func (t Tally) Share(kind Kind) float64 {
	return 1 - float64(t.Faults[kind])/float64(max(1, t.Checked[kind]))
}

// OwnRefShare returns the part of all controls that have a ref of their own.
func (t Tally) OwnRefShare() float64 {
	return 1 - float64(t.Faults[NoRef]+t.Faults[SharedRef])/float64(max(1, t.Checked[NoRef]))
}

// Table sets tallies side by side in Markdown.
func Table(headings []string, tallies []Tally) string {
	var table strings.Builder
	row := func(label string, cell func(Tally) string) {
		table.WriteString("| " + label)
		for _, t := range tallies {
			table.WriteString(" | " + cell(t))
		}
		table.WriteString(" |\n")
	}
	fmt.Fprintf(&table, "| | %s |\n|%s\n", strings.Join(headings, " | "), strings.Repeat("---|", len(tallies)+1))
	row("Distinct states", func(t Tally) string { return fmt.Sprint(t.States) })
	shareRow := func(label string, share func(Tally) float64) {
		row(label, func(t Tally) string {
			if t.States == 0 {
				return "not run"
			}
			return fmt.Sprintf("%.2f%%", share(t)*100)
		})
	}
	shareRow("Controls with a ref of their own", Tally.OwnRefShare)
	shareRow("Controls with the right name", func(t Tally) float64 { return t.Share(WrongName) })
	for _, kind := range kinds {
		row(string(kind), func(t Tally) string { return fmt.Sprintf("%d of %d", t.Faults[kind], t.Checked[kind]) })
	}
	row("Tokens in a view, median and most", func(t Tally) string {
		sizes := append([]int{0}, slices.Sorted(slices.Values(t.ViewTokens))...)
		return fmt.Sprintf("%d, %d", sizes[len(sizes)/2], sizes[len(sizes)-1])
	})
	return table.String()
}

// Fault is one wrong statement.
type Fault struct {
	Kind   Kind
	Detail string
}

// verdicts collects what is found in one state.
type verdicts struct {
	tally  *Tally
	view   string
	faults []Fault
	// searched says that find has scrolled a list.
	searched bool
}

func (v *verdicts) check(kind Kind, right bool, format string, args ...any) bool {
	v.tally.Checked[kind]++
	if !right {
		v.tally.Faults[kind]++
		v.faults = append(v.faults, Fault{kind, fmt.Sprintf(format, args...)})
	}
	return right
}
