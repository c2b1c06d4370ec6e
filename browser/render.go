package browser

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/cdp"

	"webagent/internal/safety/untrusted"
	"webagent/internal/text/tokens"
)

// lineTokens is where a long line is broken, so that the cap can fall inside it.
const lineTokens = 150

// wireLine is a line as the observer reports it.
type wireLine struct {
	Parts []part
	Near  bool
	// Remark marks our own words, which say that the page has more than is shown.
	Remark bool
	Frame  *struct {
		ID   cdp.FrameID
		Band json.RawMessage
	}
}

// part is either text or an element.
type part struct {
	text    string
	element *described
}

func (p *part) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &p.text)
	}
	return json.Unmarshal(data, &p.element)
}

// line is a line as the model reads it.
type line struct {
	text     string
	words    string // The text and names alone.
	world    *world
	near     bool // In the margin around the screen.
	partial  bool // It stands for more than it shows: a pane that scrolls, or a text that was shortened.
	elements []referent
}

func (d *described) render() string {
	text := d.Role + " " + untrusted.Quote(d.Name)
	for _, state := range d.States {
		text += " " + state[0]
		if len(state) > 1 {
			text += "=" + untrusted.Quote(state[1])
		}
	}
	if len(d.Alike) > 0 {
		text += fmt.Sprintf(" (and %d more like it: %s)", len(d.Alike), refRuns(d.Alike))
	}
	return "[" + d.Ref + "] " + untrusted.Escape(text)
}

// refRuns writes refs briefly: e4 to e9, e12.
func refRuns(refs []string) string {
	number := func(i int) int { n, _ := strconv.Atoi(strings.TrimPrefix(refs[i], "e")); return n }
	var runs []string
	for from, to := 0, 0; from < len(refs); from = to + 1 {
		for to = from; to+1 < len(refs) && number(to+1) == number(to)+1; {
			to++
		}
		runs = append(runs, strings.Join(slices.Compact([]string{refs[from], refs[to]}), " to "))
	}
	return strings.Join(runs, ", ")
}

// The observer marks indentation and the borders of cells with these two, since it folds white space and a page may write bars.
const indentMark, cellMark = "\ufdd0", "\ufdd1"

var (
	layout    = strings.NewReplacer(indentMark, " ")
	rowLayout = strings.NewReplacer(indentMark, " ", "|", `\|`, cellMark, "|")
)

func (wire wireLine) isRow() bool {
	return slices.ContainsFunc(wire.Parts, func(p part) bool { return strings.Contains(p.text, cellMark) })
}

// layOut turns the observer's marks into what a model reads. In a table's row, a bar of the page's own is escaped.
func layOut(wire wireLine) wireLine {
	replacer := layout
	if wire.isRow() {
		replacer = rowLayout
	}
	for i := range wire.Parts {
		wire.Parts[i].text = replacer.Replace(wire.Parts[i].text)
	}
	return wire
}

func (d *described) toggle() string {
	for _, state := range d.States {
		if slices.Contains([]string{"checked", "unchecked", "expanded", "collapsed", "selected", "pressed"}, state[0]) {
			return state[0]
		}
	}
	return ""
}

func (d *described) detail() Detail {
	detail := Detail{Form: d.Form, Submits: d.Submits, Long: d.Rich, Closed: d.toggle() == "collapsed" || (d.Role == "tab" && d.toggle() == "")}
	for _, state := range d.States {
		switch state[0] {
		case "value":
			detail.Value, detail.Long = state[1], d.Rich || strings.HasSuffix(state[1], "…")
		case "editor":
			detail.Long = true
		case "invalid":
			detail.Invalid = true
		case "options":
			detail.NativeList = true
		case "password":
			detail.Password = true
		case "readonly":
			detail.ReadOnly = true
		case "disabled":
			detail.Disabled = true
		}
	}
	return detail
}

func detailsOf(lines []line) map[string]Detail {
	details := map[string]Detail{}
	for _, l := range lines {
		for _, r := range l.elements {
			details[r.Ref] = r.detail
		}
	}
	return details
}

func renderLine(w *world, wire wireLine) []line {
	longest := lineTokens * 2
	if wire.isRow() {
		longest *= 3 // The rest of a row would read as another row.
	}
	wire = layOut(wire)
	var lines []line
	current, size, text := line{near: wire.Near, world: w, partial: wire.Remark}, 0, ""
	add := func(piece, words string) {
		cost := tokens.Estimate(piece)
		if size > 0 && size+cost > longest {
			lines = append(lines, current)
			current, size = line{near: wire.Near, world: w}, 0
		}
		if size > 0 {
			current.text += " "
		}
		current.text += piece
		current.words += words + " "
		current.partial = current.partial || strings.Contains(piece, "…")
		size += cost
	}
	// Neighbouring texts are escaped as one, or a fake element could be split between them.
	addText := func() {
		for text = untrusted.Escape(strings.TrimSpace(text)); text != ""; {
			var piece string
			piece, text = cutAtSpace(text, lineTokens)
			add(piece, piece)
		}
	}
	for _, part := range wire.Parts {
		if part.element == nil {
			text = strings.TrimSpace(text) + " " + part.text
			continue
		}
		addText()
		add(part.element.render(), part.element.Name)
		current.elements = append(current.elements, referent{
			Element: part.element.Element, world: w, toggle: part.element.toggle(), detail: part.element.detail(), alike: part.element.Alike, besidePointer: part.element.BesidePointer,
		})
		current.partial = current.partial || part.element.Role == "scrollable"
	}
	addText()
	if size > 0 {
		lines = append(lines, current)
		first := wire.Parts[0].text
		lines[0].text = first[:len(first)-len(strings.TrimLeft(first, " "))] + lines[0].text
	}
	return lines
}

func cutAtSpace(text string, limit int) (head, rest string) {
	head, rest = tokens.Cut(text, limit)
	if i := strings.LastIndexByte(head, ' '); rest != "" && i > len(head)/2 {
		return head[:i], text[i+1:]
	}
	return head, rest
}

// fit keeps as many lines as limit allows. Those on the screen come before those in its margin.
func fit(lines []line, limit int) (kept []line, dropped, droppedOnScreen bool) {
	keep := make([]bool, len(lines))
	for _, near := range []bool{false, true} {
		for i, l := range lines {
			if l.near != near {
				continue
			}
			limit -= tokens.Estimate(l.text) + 1
			if limit < 0 {
				dropped, droppedOnScreen = true, droppedOnScreen || !near
				break
			}
			keep[i] = true
		}
	}
	kept = slices.Clone(lines[:0])
	for i, l := range lines {
		if keep[i] {
			kept = append(kept, l)
		}
	}
	return kept, dropped, droppedOnScreen
}

// publish makes the lines' refs usable, and returns their text and elements.
func (p *Page) publish(lines []line) (string, []Element) {
	var text strings.Builder
	var elements []Element
	twins := map[Element]int{}
	for _, l := range lines {
		text.WriteString(l.text + "\n")
		for _, r := range l.elements {
			identity := Element{Role: r.Role, Name: r.Name, Row: r.Row}
			r.Nth = twins[identity]
			twins[identity]++
			elements = append(elements, p.remember(r.world, r.Element).Element)
			for i, ref := range r.alike {
				p.remember(r.world, Element{Ref: ref, Role: r.Role, Name: r.Name, Row: r.Row, Nth: r.Nth + i + 1})
			}
		}
	}
	return text.String(), elements
}
