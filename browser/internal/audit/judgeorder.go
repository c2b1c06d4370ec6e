package audit

import (
	"cmp"
	"slices"
	"strings"
)

// passage is a view or a reading, in which the texts of a page can be placed.
type passage struct {
	name     string
	lines    []string
	squeezed []string
	// elsewhere holds all the page's words, to tell whether a text could have come from one node only.
	elsewhere string
}

func newPassage(name, text string, p *page) passage {
	t := passage{name: name, lines: strings.Split(text, "\n")}
	for _, l := range t.lines {
		t.squeezed = append(t.squeezed, squeeze(l))
	}
	var all strings.Builder
	for _, n := range p.nodes {
		if n.style != nil {
			all.WriteString(squeeze(n.text + n.attributes["aria-label"] + n.attributes["title"] + n.value))
		}
	}
	t.elsewhere = all.String()
	return t
}

// spot is where a text stands in a passage.
type spot struct{ line, column, offset int }

// place finds the first text in n that occurs once on the page and once in the passage.
func (t passage) place(n *node) (spot, bool) {
	for _, each := range n.subtree() {
		text := squeeze(each.text)
		if !each.seen || len(text) < 3 || strings.Count(t.elsewhere, text) != 1 {
			continue
		}
		var found []spot
		for i, l := range t.squeezed {
			if offset := strings.Index(l, text); offset >= 0 {
				column := slices.IndexFunc(strings.Split(t.lines[i], "|"), func(cell string) bool { return strings.Contains(squeeze(cell), text) })
				found = append(found, spot{i, column, offset})
			}
		}
		if len(found) == 1 {
			return found[0], true
		}
	}
	return spot{}, false
}

type placed struct {
	*node
	spot
}

func (t passage) placeAll(nodes []*node) (all []placed) {
	for _, n := range nodes {
		if at, ok := t.place(n); ok {
			all = append(all, placed{n, at})
		}
	}
	return all
}

func isRow(n *node) bool { return n.style != nil && (n.tag == "tr" || n.attributes["role"] == "row") }

func isCell(n *node) bool {
	role := n.attributes["role"]
	return n.style != nil && (n.tag == "td" || n.tag == "th" || strings.HasSuffix(role, "cell") || strings.HasSuffix(role, "header"))
}

// judgeOrder checks that like siblings which stand one above the other come in that order, and that cells keep their columns.
func (v *verdicts) judgeOrder(p *page, t passage) {
	tables := map[*node][]*node{}
	for _, n := range p.nodes {
		if isRow(n) && n.box.meet(screen).area() > 0 {
			table := n.closest(func(each *node) bool {
				return each.tag == "table" || slices.Contains([]string{"grid", "table", "treegrid"}, each.attributes["role"])
			})
			tables[table] = append(tables[table], n)
		}
		v.judgeStack(n, t)
	}
	for _, rows := range tables {
		v.judgeColumns(rows, t)
	}
}

func (v *verdicts) judgeStack(parent *node, t passage) {
	var stack []*node
	for _, n := range parent.children {
		// What stays put while the rest scrolls has no place in their order.
		afloat := n.style["position"] == "fixed" || n.style["position"] == "sticky"
		if n.box.meet(screen).area() > 0 && !n.isText() && !afloat && (stack == nil || (n.tag == stack[0].tag && n.box.left == stack[0].box.left && n.box.right == stack[0].box.right)) {
			stack = append(stack, n)
		}
	}
	if len(stack) < 3 {
		return
	}
	rows := t.placeAll(stack)
	slices.SortStableFunc(rows, func(a, b placed) int { return cmp.Compare(a.box.top, b.box.top) })
	for i := 1; i < len(rows); i++ {
		if a, b := rows[i-1], rows[i]; a.box.bottom <= b.box.top+2 && !holdsDialog(a.node) && !holdsDialog(b.node) {
			v.check(Disorder, cmp.Or(a.line-b.line, a.offset-b.offset) < 0, "%s has %s %s before %s", t.name, b.markup(), quote(b.seenText()), quote(a.seenText()))
		}
	}
}

// holdsDialog is true of what a view puts first on purpose.
func holdsDialog(n *node) bool {
	return slices.ContainsFunc(n.subtree(), func(each *node) bool { return strings.HasSuffix(each.role, "dialog") })
}

func (v *verdicts) judgeColumns(rows []*node, t passage) {
	columns := map[[2]int]placed{} // By the left and right edge.
	lineOf := map[int]placed{}     // By the top edge, since a grid with pinned columns draws each row in pieces.
	for _, row := range rows {
		var own []*node
		for _, n := range row.subtree() {
			if isCell(n) && n.closest(isRow) == row && !strings.Contains(n.seenText(), "|") && !slices.ContainsFunc(n.subtree(), isRow) {
				own = append(own, n)
			}
		}
		for _, cell := range t.placeAll(own) {
			// A tall cell may be read as several lines.
			if row.box.height() > 240 || cell.column < 0 {
				continue
			}
			edges, top := [2]int{int(cell.box.left), int(cell.box.right)}, int(row.box.top)
			if first, known := lineOf[top]; known {
				v.check(Disorder, first.line == cell.line, "%s has %s and %s of one row on two lines", t.name, quote(first.seenText()), quote(cell.seenText()))
			} else {
				lineOf[top] = cell
			}
			if first, known := columns[edges]; known {
				v.check(Disorder, first.column == cell.column, "%s has %s in column %d and %s in column %d", t.name, quote(first.seenText()), first.column, quote(cell.seenText()), cell.column)
			} else {
				columns[edges] = cell
			}
		}
	}
}
