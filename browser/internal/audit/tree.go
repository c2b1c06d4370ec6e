// Package audit compares what webagent says of a page with what Chrome itself knows of it: the accessibility tree,
// the layout, hit tests and the pixels. It shares no code with the observer, and reads only the text that a model gets.
package audit

import (
	"context"
	"encoding/json"
	"iter"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domsnapshot"

	"webagent/browser/internal/devtools"
)

const answerLimit = 20 * time.Second

// box is a rectangle in the viewport's pixels.
type box struct{ left, top, right, bottom float64 }

var screen = box{0, 0, 1280, 800}

func (b box) width() float64  { return b.right - b.left }
func (b box) height() float64 { return b.bottom - b.top }
func (b box) area() float64   { return max(0, b.width()) * max(0, b.height()) }

func (b box) centre() (x, y float64) { return (b.left + b.right) / 2, (b.top + b.bottom) / 2 }

func (b box) meet(o box) box {
	return box{max(b.left, o.left), max(b.top, o.top), min(b.right, o.right), min(b.bottom, o.bottom)}
}

// stretch is the part of a text node that lies on one line.
type stretch struct {
	text string
	box  box
}

// node is an element or a text of the top document, with shadow trees flattened.
type node struct {
	id         cdp.BackendNodeID
	parent     *node
	children   []*node
	tag, text  string
	attributes map[string]string
	style      map[string]string // Nil if it has no layout.
	box        box
	paintOrder int64
	stretches  []stretch
	listens    bool // Chrome says that it responds to clicks.
	// room is how far it can be scrolled down in all.
	room float64

	role, name, value string
	states            map[string]string
	// seen says that a person can read this text now.
	seen bool
}

func (n *node) isText() bool { return n.text != "" }

// lineage yields n and what is around it, innermost first.
func (n *node) lineage() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for each := n; each != nil && yield(each); each = each.parent {
			continue
		}
	}
}

func (n *node) closest(test func(*node) bool) *node {
	for each := range n.lineage() {
		if test(each) {
			return each
		}
	}
	return nil
}

func (n *node) within(outer *node) bool {
	return n.closest(func(each *node) bool { return each == outer }) != nil
}

// subtree lists n and all that it holds.
func (n *node) subtree() []*node {
	all := []*node{n}
	for _, child := range n.children {
		all = append(all, child.subtree()...)
	}
	return all
}

func (n *node) seenText() string { return n.textWhere(func(each *node) bool { return each.seen }) }

// laidText is all the text that has a place in n, seen or not.
func (n *node) laidText() string {
	return n.textWhere(func(each *node) bool { return each.stretches != nil && !isTransparent(each) })
}

func (n *node) textWhere(test func(*node) bool) string {
	var texts []string
	for _, each := range n.subtree() {
		if test(each) {
			texts = append(texts, each.text)
		}
	}
	return fold(strings.Join(texts, " "))
}

// markup describes n for whoever reads a fault.
func (n *node) markup() string {
	if n.isText() && n.parent != nil {
		return "text in " + n.parent.markup()
	}
	text := "<" + n.tag
	for _, name := range []string{"id", "class", "role", "type"} {
		if value := n.attributes[name]; value != "" {
			text += " " + name + "=" + quote(value)
		}
	}
	return text + ">"
}

// page is Chrome's account of one state.
type page struct {
	session          *devtools.Session
	url              string
	nodes            []*node
	byID             map[cdp.BackendNodeID]*node
	scrollX, scrollY float64
	pageRoom         float64
	picture          []byte
	controls         []control
	// unseen are the texts that lie on the screen and that nobody could see there.
	unseen []*node
}

var wantedStyles = []string{"cursor", "display", "visibility", "opacity", "overflow-x", "overflow-y", "pointer-events", "direction", "position", "background-color"}

func await[R any](ctx context.Context, pending devtools.Pending[R]) (R, error) {
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	select {
	case <-pending.Done():
		return pending.Result()
	case <-ctx.Done():
		var none R
		return none, ctx.Err()
	}
}

// capture asks Chrome for all that the judges need.
func capture(ctx context.Context, s *devtools.Session) (*page, error) {
	layout := devtools.Send(s, domsnapshot.CaptureSnapshot, domsnapshot.CaptureSnapshotParams{ComputedStyles: wantedStyles, IncludePaintOrder: new(true), IncludeDOMRects: new(true)})
	meaning := devtools.Send(s, fullAXTree, cdp.Empty{})
	snapshot, err := await(ctx, layout)
	if err != nil {
		return nil, err
	}
	p := &page{session: s, byID: map[cdp.BackendNodeID]*node{}}
	p.addNodes(snapshot.Documents[0], snapshot.Strings)
	p.addLayout(snapshot.Documents[0], snapshot.Strings)
	tree, err := await(ctx, meaning)
	if err != nil {
		return nil, err
	}
	p.addMeaning(tree)
	if err := p.findSeenText(ctx); err != nil {
		return nil, err
	}
	return p, p.findControls(ctx)
}

func lookUp[I ~int64](table []string, i I) string {
	if i < 0 {
		return ""
	}
	return table[i]
}

func (p *page) addNodes(document *domsnapshot.DocumentSnapshot, table []string) {
	const textNode = 3
	p.url, p.scrollX, p.scrollY = lookUp(table, document.DocumentURL), document.ScrollOffsetX, document.ScrollOffsetY
	p.pageRoom = document.ContentHeight - screen.height()
	dom := document.Nodes
	for i, id := range dom.BackendNodeID {
		n := &node{id: id, tag: strings.ToLower(lookUp(table, dom.NodeName[i])), attributes: map[string]string{}}
		if dom.NodeType[i] == textNode {
			n.text = lookUp(table, dom.NodeValue[i])
		}
		for at, pairs := 0, dom.Attributes[i]; at < len(pairs); at += 2 {
			n.attributes[lookUp(table, pairs[at])] = lookUp(table, pairs[at+1])
		}
		if parent := dom.ParentIndex[i]; parent >= 0 {
			n.parent = p.nodes[parent]
			n.parent.children = append(n.parent.children, n)
		}
		p.nodes, p.byID[id] = append(p.nodes, n), n
	}
	for _, i := range dom.IsClickable.Index {
		p.nodes[i].listens = true
	}
}

func (p *page) addLayout(document *domsnapshot.DocumentSnapshot, table []string) {
	place := func(r domsnapshot.Rectangle) box {
		return box{r[0] - p.scrollX, r[1] - p.scrollY, r[0] + r[2] - p.scrollX, r[1] + r[3] - p.scrollY}
	}
	layout := document.Layout
	for i, index := range layout.NodeIndex {
		n := p.nodes[index]
		if n.style != nil {
			continue
		}
		n.box, n.paintOrder, n.style = place(layout.Bounds[i]), layout.PaintOrders[i], map[string]string{}
		for at, value := range layout.Styles[i] {
			n.style[wantedStyles[at]] = lookUp(table, value)
		}
		if whole, shown := layout.ScrollRects[i], layout.ClientRects[i]; len(whole) == 4 && len(shown) == 4 && scrolls(n.style["overflow-y"]) {
			n.room = whole[3] - shown[3]
		}
	}
	for i, index := range document.TextBoxes.LayoutIndex {
		n := p.nodes[layout.NodeIndex[index]]
		units := utf16.Encode([]rune(lookUp(table, layout.Text[index])))
		from, to := document.TextBoxes.Start[i], document.TextBoxes.Start[i]+document.TextBoxes.Length[i]
		text := string(utf16.Decode(units[min(from, int64(len(units))):min(to, int64(len(units)))]))
		if n.tag == "::before" || n.tag == "::after" {
			n.text += text
		}
		n.stretches = append(n.stretches, stretch{text, place(document.TextBoxes.Bounds[i])})
	}
}

func scrolls(overflow string) bool { return overflow == "auto" || overflow == "scroll" }

// axValue is a value of the accessibility tree, whatever its type, as text.
type axValue struct {
	Value json.RawMessage `json:"value"`
}

func (v axValue) String() (text string) {
	if json.Unmarshal(v.Value, &text) != nil {
		return string(v.Value)
	}
	return text
}

// axTree has only the fields that are needed, since cdproto's own type refuses properties that are newer than it is.
type axTree struct {
	Nodes []struct {
		Ignored    bool              `json:"ignored"`
		Node       cdp.BackendNodeID `json:"backendDOMNodeId"`
		Role       axValue           `json:"role"`
		Name       axValue           `json:"name"`
		Value      axValue           `json:"value"`
		Properties []struct {
			Name  string  `json:"name"`
			Value axValue `json:"value"`
		} `json:"properties"`
	} `json:"nodes"`
}

var fullAXTree = cdp.Command[cdp.Empty, axTree]{Method: "Accessibility.getFullAXTree"}

func (p *page) addMeaning(tree axTree) {
	for _, each := range tree.Nodes {
		if n := p.byID[each.Node]; n != nil && !each.Ignored && !n.isText() {
			n.role, n.name, n.value, n.states = each.Role.String(), fold(each.Name.String()), each.Value.String(), map[string]string{}
			for _, property := range each.Properties {
				n.states[property.Name] = property.Value.String()
			}
		}
	}
}
