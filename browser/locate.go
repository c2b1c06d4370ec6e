package browser

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
)

// Phrase is text to look for: whole words in any letter case, or with Pattern a regular expression in the syntax of package regexp.
type Phrase struct {
	Text    string `json:"text"`
	Pattern bool   `json:"pattern"`
	// Strict keeps words within one block, and takes a compound such as non-compliant or 1 500 for one word.
	Strict bool `json:"strict,omitempty"`
	// Whole says that the words must be all of a name or a cell.
	Whole bool `json:"whole,omitempty"`
	// Steady lets a Whole cell have counts, relative times and generated ids besides.
	Steady bool `json:"steady,omitempty"`
}

// Purpose says what is to be done with an element, which settles some ties.
type Purpose string

// With any purpose, a control beats plain text, and what is in front of a modal beats what is behind it.
const (
	ToClick  Purpose = "click"
	ToFill   Purpose = "fill"   // A field beats all else.
	ToCheck  Purpose = "check"  // A checkbox, radio button or switch beats all else.
	ToUpload Purpose = "upload" // A file field beats all else, even a hidden one.
)

// TopFrame is the Frame of a Query that leaves out all child frames.
const TopFrame = "top"

// Query describes visible elements the way a person would. All that it gives must hold, and
// an exact match beats a partial one. An empty Query describes every control.
type Query struct {
	// Ref names one element outright.
	Ref    string `json:"ref"`
	Role   string `json:"role"`
	TestID string `json:"testID"`
	CSS    string `json:"css"`
	// Any is the accessible name or the visible text.
	Any   *Phrase `json:"any"`
	Name  *Phrase `json:"name"`
	Label *Phrase `json:"label"`
	Text  *Phrase `json:"text"`
	// Row are texts in the same table row, list item or card. Near may also be on the same line, in a heading above, or close by.
	Row  []Phrase `json:"row,omitempty"`
	Near []Phrase `json:"near,omitempty"`
	// Frame is the title, name, id or path of a frame around the element.
	Frame string `json:"-"`
	// Exact leaves out partial matches.
	Exact   bool    `json:"exact"`
	Purpose Purpose `json:"purpose"`
	// Skip and Limit choose which of the matches are returned. A negative Skip counts from the end. Default Limit: 10.
	Skip, Limit int `json:"-"`
	// Like is compared with a Match's SteadyName.
	Like *Phrase `json:"like"`
	// All keeps the partial matches beside an exact one.
	All bool `json:"all"`
	// Describe fills in each Match from Blocks on, at some cost.
	Describe bool `json:"describe"`
	// Within is the ref of an element that the matches are in. A heading stands for its section.
	Within string `json:"within"`
	// Unseen lets a CSS selector find what is not shown, such as a meta tag, if it finds nothing that is.
	Unseen bool `json:"unseen"`
}

// Match is an element that a Query found. Its Ref can be acted on.
type Match struct {
	Element
	Text string
	// Value is nil unless it is a field. A password reads as dots.
	Value *string
	// Tick is "checked", "unchecked", "mixed", or "" if it has none.
	Tick     string
	Disabled bool
	TestID   string
	// RowTexts, Headings and Frame are what a Query's Row, Near and Frame could say of it.
	RowTexts, Headings []string
	Frame              string `json:"-"`
	// Neighbours are the texts in a small box around a button or link that has no row, such as the only card.
	Neighbours []string
	// Blocks is Text in the form of Glance.Blocks, with that of the frames in it.
	Blocks string
	// Cells are RowTexts with the pieces of each cell joined, as a Whole phrase takes them.
	Cells []string
	// SteadyCells has each of Cells that holds a count, a relative time or a generated id, without such parts. SteadyName is the same for its name.
	SteadyCells map[string]string
	SteadyName  string
	// Signature is how a script in the page would know it again: its tag, and what it says or is called.
	Signature string
}

// inFront is the part of a rank that says that no modal is in the way.
const inFront = 2

type frameMatches struct {
	world       *world
	name        string
	rank, total int
}

// Locate looks once, in all frames, and returns some of the best matches and how many of those there are.
func (p *Page) Locate(ctx context.Context, q Query) (matches []Match, total int, err error) {
	err = p.probe(ctx, func(top *world) error {
		q := q
		if q.Within != "" {
			container, err := p.resolve(q.Within)
			if err != nil {
				return err
			}
			top, q.Within, q.Frame = container.world, container.Ref, when(q.Frame == TopFrame, TopFrame)
		}
		frames, err := p.locateIn(ctx, top, q, nil, false)
		if err != nil {
			return err
		}
		best := 0
		for _, f := range frames {
			best = max(best, f.rank)
		}
		frames = slices.DeleteFunc(frames, func(f frameMatches) bool { return f.rank < best })
		matches, total = nil, 0
		for _, f := range frames {
			total += f.total
		}
		from := q.Skip
		if from < 0 {
			from += total
		}
		for _, f := range frames {
			if room := cmp.Or(q.Limit, 10) - len(matches); from < f.total && room > 0 {
				found, err := callForRefs[[]struct {
					Match
					Frames []cdp.FrameID
				}](ctx, p, f.world, "inspect", max(from, 0), max(from, 0)+room, q.Describe)
				if err != nil {
					return err
				}
				for _, m := range found {
					m.Frame = f.name
					p.remember(f.world, m.Element)
					inner, err := p.glanceAtFrames(ctx, m.Frames)
					if err != nil {
						return err
					}
					m.Blocks += inner.Blocks
					matches = append(matches, m.Match)
				}
			}
			from -= f.total
		}
		return nil
	})
	return matches, total, err
}

// locateIn searches w and the frames in it. names are those of the frames around w, innermost first.
func (p *Page) locateIn(ctx context.Context, w *world, q Query, names []string, behind bool) ([]frameMatches, error) {
	own := q.Frame == "" || (q.Frame == TopFrame && names == nil) || slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, q.Frame) })
	sent := p.queryFor(w, q)
	if q.Ref != "" {
		r, err := p.resolve(q.Ref)
		if err != nil {
			return nil, err
		}
		own = r.world == w
		if own {
			sent.Ref = r.Ref
		} else {
			sent.Ref = ""
		}
	}
	found, err := receive[struct {
		Rank, Total int
		FrameNames  []string
		Frames      []struct {
			ID     cdp.FrameID
			Names  []string
			Behind bool
		}
	}](ctx, p, p.send(w, "locate", sent), wholePageTime)
	if err != nil {
		return nil, err
	}
	p.update(func() { p.journal.knowFrames(found.FrameNames) })
	var all []frameMatches
	if behind {
		found.Rank &^= inFront
	}
	if own && found.Total > 0 {
		all = append(all, frameMatches{w, append(names, "")[0], found.Rank, found.Total})
	}
	q.Within = "" // Only the frames in it are listed.
	for _, f := range found.Frames {
		if child := p.childWorld(f.ID); child != nil && q.Frame != TopFrame && locked(p, child.frame.depth) <= maxFrameDepth {
			more, err := p.locateIn(ctx, child, q, slices.Concat(f.Names, names), behind || f.Behind)
			if isFatal(err) {
				return nil, err
			}
			all = append(all, more...)
		}
	}
	return all, nil
}
