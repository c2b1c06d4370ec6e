package browser

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"webagent/browser/internal/devtools"
)

const (
	maxElements = 500_000 // As in dom.js.
	// timePerElement is allowed for the first reading of a document, so that a huge one on a slow machine is not taken for frozen.
	timePerElement = 40 * time.Microsecond
)

// snapshot is one frame's account of all that it holds.
type snapshot struct {
	URL, Title string
	// Text comes whole, or else as Edits to the last one. It should have so many Lines.
	Text       string
	Edits      []lineEdit
	Lines      int
	Notices    []string
	Controls   int
	Look       int64
	Frames     []cdp.FrameID
	FrameNames []string
	PDFs       []string
	Wrote      string
	Complaint  string
	Affected   bool
	Cut        bool
	Vanished   []string
	Scrolled   bool
	Moved      *whereabouts
}

// isWhole reports whether edits can be applied to it. Masking a secret of several lines shifts those after it.
func (s snapshot) isWhole() bool { return s.URL != "" && strings.Count(s.Text, "\n") == s.Lines }

// takeSnapshots ends the action in every frame, and fills in what describes the whole page.
func (p *Page) takeSnapshots(ctx context.Context, seen *observation) error {
	if err := p.adoptFrames(ctx, seen.tab); err != nil {
		return err
	}
	firstReading := time.Duration(min(seen.world.unread, maxElements)) * timePerElement
	snapshots, err := everywhere[snapshot](ctx, p, firstReading, func(w *world) scriptCall {
		wantsText := !w.last.isWhole()
		w.last.Lines = -1 // If its answer is lost, it will have gone on from a text that we do not have.
		var known [][2]int64
		if w.last.URL == "" {
			known = p.noise.recall(p.urlOf(w))
		}
		return p.send(w, "snapshot", known, wantsText)
	})
	if err != nil {
		return err
	}
	for w, s := range snapshots {
		if s.Edits != nil {
			s.Text = edited(w.last.Text, s.Edits)
		}
		w.last, w.unread = s, 0
		if s.FrameNames != nil {
			p.update(func() { p.journal.knowFrames(s.FrameNames) })
		}
	}
	if _, ok := snapshots[seen.world]; !ok {
		return errGone
	}
	seen.URL, seen.Title = seen.world.last.URL, seen.world.last.Title
	if strings.HasPrefix(seen.URL, "chrome-error:") {
		seen.URL, seen.errorPage = p.urlOf(seen.world), true
	}
	var content []string
	var gather func(w *world, depth int)
	gather = func(w *world, depth int) {
		content = append(content, w.last.Text)
		seen.frames = append(seen.frames, w)
		seen.Notices = append(seen.Notices, w.last.Notices...)
		seen.Controls += w.last.Controls
		seen.Look = seen.Look*31 + uint64(w.last.Look)
		seen.affected = seen.affected || w.last.Affected
		seen.wrote = cmp.Or(w.last.Wrote, seen.wrote)
		seen.complaint = cmp.Or(w.last.Complaint, seen.complaint)
		seen.scrolled = seen.scrolled || w.last.Scrolled
		seen.moved = cmp.Or(w.last.Moved, seen.moved)
		seen.vanished = append(seen.vanished, w.last.Vanished...)
		for _, id := range w.last.Frames {
			child := p.childWorld(id)
			if _, ok := snapshots[child]; ok && depth < maxFrameDepth && !locked(p, func() bool { return child.frame.unprompted }) {
				gather(child, depth+1)
			}
		}
	}
	gather(seen.world, 0)
	seen.Content = strings.Join(content, "")
	return nil
}

func (p *Page) urlOf(w *world) string { return locked(p, func() string { return w.frame.url }) }

func (p *Page) topWorld(ctx context.Context) (*world, error) {
	t := p.currentTab()
	if t == nil {
		return nil, errGone
	}
	return p.worldOf(ctx, t.main)
}

// worldOf returns the frame's world, making one where no script has run, as in a blank or sandboxed frame.
func (p *Page) worldOf(ctx context.Context, f *frame) (*world, error) {
	current := func() *world { return f.world }
	if w := locked(p, current); w != nil {
		return w, nil
	}
	s := locked(p, func() *devtools.Session { return f.session })
	limit := answerLimit
	if f.parent != nil {
		limit = childLimit
	}
	created, err := await(ctx, p, limit, devtools.Send(s, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: f.id, WorldName: worldName}))
	if err == nil {
		_, err = await(ctx, p, limit, devtools.Send(s, runtime.Evaluate, runtime.EvaluateParams{Expression: p.observerScript(), ContextID: created.ExecutionContextID}))
	}
	if w := locked(p, current); err != nil || w != nil {
		return w, err
	}
	return nil, errGone
}

// adoptFrames tells each world which of its elements holds which frame. Scripts cannot find that out.
func (p *Page) adoptFrames(ctx context.Context, t *tab) error {
	for _, parent := range p.responsiveWorlds() {
		var children []*frame
		p.update(func() {
			maps.DeleteFunc(parent.adopted, func(id cdp.FrameID, _ bool) bool { return p.frames[id] == nil })
			for _, f := range p.frames {
				if f.tab == t && f.parent == parent.frame && !parent.adopted[f.id] {
					children = append(children, f)
				}
			}
		})
		for _, f := range children {
			owner, err := await(ctx, p, childLimit, devtools.Send(parent.session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: f.id}))
			if err == nil {
				err = p.handOver(ctx, parent, owner.BackendNodeID, "adoptFrame", plain(f.id))
			}
			if err == nil && !locked(p, func() bool { return f.navigating }) {
				_, err = p.worldOf(ctx, f)
			}
			if isFatal(err) || errors.Is(err, errDialog) {
				return err
			}
			parent.adopted[f.id] = true
		}
	}
	return nil
}

// handOver passes a node that only the browser can reach to a method of the observer.
func (p *Page) handOver(ctx context.Context, w *world, node cdp.BackendNodeID, method string, more ...*runtime.CallArgument) error {
	resolved, err := ask(ctx, p, w.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: w.id, ObjectGroup: worldName})
	if err != nil {
		return err
	}
	_, err = p.object(ctx, w.invoke(method, append([]*runtime.CallArgument{{ObjectID: resolved.Object.ObjectID}}, more...)...), 0)
	devtools.Send(w.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: resolved.Object.ObjectID})
	return err
}

// adoptClosedRoots asks the browser whether the observer's suspects hold closed shadow roots.
func (p *Page) adoptClosedRoots(ctx context.Context, w *world, suspects int) (found bool, err error) {
	defer devtools.Send(w.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: worldName})
	for i := range suspects {
		host, err := p.object(ctx, w.invoke("shadowSuspect", plain(i)), 0)
		if err != nil {
			return false, err
		}
		answer, err := ask(ctx, p, w.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: host.ObjectID, Depth: new(int64(0)), Pierce: new(true)})
		if err != nil {
			return false, err
		}
		roots := answer.Node.ShadowRoots
		if len(roots) == 0 || roots[0].ShadowRootType != cdp.ShadowRootTypeClosed {
			w.invoke("clearSuspect", plain(i))
			continue
		}
		if err := p.handOver(ctx, w, roots[0].BackendNodeID, "adoptShadow"); err != nil {
			return false, err
		}
		found = true
	}
	return found, nil
}

// noiseMemory carries what changes by itself from one document to the next, so that a site's
// clock is known for one on arrival. It maps an origin or a whole address to cells and their pace.
type noiseMemory map[string]map[int64]int64

const (
	maxUnrestPlaces = 200
	maxUnrestCells  = 500
	assumedPace     = 1000 // Milliseconds.
)

func originOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	return u.Scheme + "://" + u.Host
}

func (m noiseMemory) store(address string, cells [][2]int64) {
	for _, cell := range cells {
		place, pace := originOf(address), cell[1]
		if pace == 0 {
			// One early change may be late content, so it says nothing about other addresses.
			place, pace = address+" ", assumedPace
		}
		if len(m) >= maxUnrestPlaces && m[place] == nil {
			clear(m)
		}
		if m[place] == nil || len(m[place]) >= maxUnrestCells {
			m[place] = map[int64]int64{}
		}
		m[place][cell[0]] = pace
	}
}

func (m noiseMemory) recall(address string) (cells [][2]int64) {
	for _, place := range []string{address + " ", originOf(address)} {
		for key, pace := range m[place] {
			cells = append(cells, [2]int64{key, pace})
		}
	}
	return cells
}
