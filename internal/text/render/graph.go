package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"webagent/internal/text/tokens"
)

// Move is a step, as a way from one state of the page to another.
type Move struct {
	Step     int
	From, To State
	What     string
	// Rungs are the rungs of the ladder that fired after it.
	Rungs []string
}

// State is one state of the page.
type State struct {
	ID    uint64
	Label string
}

// Graph is a drawing of a run. Its states stand in a column in the order of their first visit,
// so that progress goes straight down and only a return bends away from it.
type Graph struct {
	Height int
	// Left is the room for the arcs, and Width that and the texts'.
	Left, Width int
	Nodes       []*Node
	Edges       []*Edge
	// Link goes before a step's number to make its address.
	Link string
	// Narrow is the same run laid out for a phone. It has none of its own.
	Narrow *Graph
}

// Node is a state, with what was done in it.
type Node struct {
	Number, Y int
	Label     string
	// LabelRows is the label as it is drawn.
	LabelRows []Row
	Last      bool
	Lines     []*Line
}

// Line is one kind of action in a state, or a rung that fired after it.
type Line struct {
	Y, Step    int
	Text, Rung string
	Rows       []Row

	steps []int
	what  string
	to    *Node
	rungs []*Line
}

// Edge stands for all moves between two states.
type Edge struct {
	Path string
	// X and Y are its middle.
	X, Y, Count int
	// Loop says that it leads to a state that had been seen before.
	Loop  bool
	Rungs []*Line

	from, to *Node
}

// The measures of a graph, in pixels. Nodes stand at x = 0.
const (
	nodeRadius = 13
	lineHeight = 21
	nodeGap    = 44
	markGap    = 17
	maxMarks   = 3
)

// NewGraph lays out moves. It is nil without any.
func NewGraph(moves []Move, link string) *Graph {
	if len(moves) == 0 {
		return nil
	}
	g := wideLayout.draw(moves, link)
	g.Narrow = narrowLayout.draw(moves, link)
	return g
}

func (l layout) draw(moves []Move, link string) *Graph {
	b := &graphBuilder{Graph: Graph{Link: link, Left: l.left, Width: l.width}, nodes: map[uint64]*Node{}, edges: map[[2]*Node]*Edge{}}
	for _, m := range moves {
		b.add(m)
	}
	b.node(moves[len(moves)-1].To).Last = true
	b.Height = nodeGap
	for _, n := range b.Nodes {
		b.Height = n.place(b.Height, l) + nodeGap
	}
	for _, e := range b.Edges {
		e.route(l)
	}
	return &b.Graph
}

type graphBuilder struct {
	Graph
	nodes map[uint64]*Node
	edges map[[2]*Node]*Edge
}

func (b *graphBuilder) node(s State) *Node {
	if b.nodes[s.ID] == nil {
		b.nodes[s.ID] = &Node{Number: len(b.Nodes) + 1, Label: tokens.Shorten(s.Label, 22)}
		b.Nodes = append(b.Nodes, b.nodes[s.ID])
	}
	return b.nodes[s.ID]
}

func (b *graphBuilder) add(m Move) {
	from, known := b.node(m.From), b.nodes[m.To.ID] != nil
	to := b.node(m.To)
	e := b.edges[[2]*Node{from, to}]
	if e == nil {
		e = &Edge{from: from, to: to}
		b.edges[[2]*Node{from, to}], b.Edges = e, append(b.Edges, e)
	}
	e.Count, e.Loop = e.Count+1, e.Loop || known
	at := slices.IndexFunc(from.Lines, func(l *Line) bool { return l.what == m.What && l.to == to })
	if at < 0 {
		at, from.Lines = len(from.Lines), append(from.Lines, &Line{Step: m.Step, what: m.What, to: to})
	}
	line := from.Lines[at]
	line.steps = append(line.steps, m.Step)
	for _, rung := range m.Rungs {
		line.rungs = append(line.rungs, &Line{Step: m.Step, Rung: rung, Text: fmt.Sprintf("%s after step %d", strings.ReplaceAll(rung, "_", " "), m.Step)})
		e.Rungs = append(e.Rungs, &Line{Rung: rung})
	}
}

// place returns where its last line stands.
func (n *Node) place(y int, room layout) int {
	actions := n.Lines
	n.Y, n.Lines = y, nil
	for _, l := range actions {
		where := fmt.Sprint("state ", l.to.Number)
		if l.to == n {
			where = "the same state"
		}
		l.Text = fmt.Sprintf("%s: %s → %s", listSteps(l.steps), tokens.Shorten(l.what, 16), where)
		n.Lines = append(append(n.Lines, l), l.rungs...)
	}
	n.LabelRows = rowsOf(n.Label, room.labelColumns, 0)
	y += n.LabelRows[len(n.LabelRows)-1].Y
	for _, l := range n.Lines {
		l.Y = y + lineHeight
		l.Rows = rowsOf(l.Text, room.columns, l.Y)
		y = l.Rows[len(l.Rows)-1].Y
	}
	return y
}

func listSteps(steps []int) string {
	first, last := steps[0], steps[len(steps)-1]
	switch {
	case len(steps) == 1:
		return fmt.Sprint("Step ", first)
	case last-first == len(steps)-1:
		return fmt.Sprintf("Steps %d–%d", first, last)
	case len(steps) > 4:
		return fmt.Sprintf("Steps %d, %d … %d", first, steps[1], last)
	}
	return "Steps " + strings.ReplaceAll(strings.Trim(fmt.Sprint(steps), "[]"), " ", ", ")
}

func (e *Edge) route(l layout) {
	const r = nodeRadius
	y1, y2, span := e.from.Y, e.to.Y, e.to.Number-e.from.Number
	e.Y = (y1 + y2) / 2
	switch span {
	case 0:
		e.Path, e.X = fmt.Sprintf("M-10 %d A25 25 0 1 1 -12 %d", y1+9, y1-10), -59
	case 1:
		e.Path = fmt.Sprintf("M0 %d V%d", y1+r, y2-r-2)
	default:
		// The longer an arc is, the further out it goes. One that leads on differs from one that leads back.
		bulge := min(l.leastBulge+l.bulgeStep*max(span, -span), l.mostBulge) + l.bulgeStep/2*cmp.Compare(span, 0)
		e.Path, e.X = fmt.Sprintf("M%d %d C%d %[2]d %[3]d %d %d %[4]d", -r, y1, -bulge, y2, -r-2), -(3*bulge+r)/4
	}
	e.Rungs = e.Rungs[max(0, len(e.Rungs)-maxMarks):]
	for i, mark := range e.Rungs {
		mark.Y = e.Y + i*markGap - (len(e.Rungs)-1)*markGap/2
	}
}
