package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"webagent/browser/internal/devtools"
)

const gestureBinding = "webagentGesture"

// GestureKind says what a person has done.
type GestureKind string

// These are held back from the page, so that their element can be named first. The caller carries them out.
const (
	GestureClick  GestureKind = "click"
	GestureDrag   GestureKind = "drag"
	GesturePress  GestureKind = "press"
	GestureSelect GestureKind = "select"
	// GesturePoint asks for a check. It is a click with Alt, or after F2.
	GesturePoint GestureKind = "point"
)

// These have happened already.
const (
	// GestureEnter is a click into a text field, and GestureType is each change of a field's text.
	GestureEnter   GestureKind = "enter"
	GestureType    GestureKind = "type"
	GesturePressed GestureKind = "pressed"
	// GestureUpload fills the file chooser that the last click opened.
	GestureUpload  GestureKind = "upload"
	GestureDialog  GestureKind = "dialog"
	GestureGoto    GestureKind = "goto"
	GestureBack    GestureKind = "back"
	GestureForward GestureKind = "forward"
	GestureReload  GestureKind = "reload"
)

// Gesture is something that a person has done in the window of a Page with PageOptions.ByHand.
type Gesture struct {
	Kind GestureKind
	// Ref is its element, or "" if that has gone. Identity is the same for each gesture on that element, and Selector is CSS that finds it.
	Ref, Identity, Selector string `json:"-"`
	// ToRef is where a drag ended, and HoverRef is what the pointer had to rest on to bring the element out.
	ToRef, HoverRef string `json:"-"`
	// Text is a field's whole text, an option, a key, an address or a dialog's message.
	Text string
	// Secret says what kind of secret a field's text is, such as PASSWORD. That text is not masked.
	Secret string
	ClickOptions
	// X and Y are where in its element a click was, which matters if it is OnDrawing. DX and DY are how far a drag went.
	X, Y, DX, DY float64
	OnDrawing    bool
	Deselect     bool
	// Accepted and Answer are for a dialog. Answer is nil unless it was a prompt.
	Accepted bool     `json:"-"`
	Answer   *string  `json:"-"`
	Files    []string `json:"-"`
}

// heardGesture has the observer's numbers for its elements.
type heardGesture struct {
	Gesture
	Element, To, Hover int

	tab     *tab
	world   *world
	chooser cdp.BackendNodeID
}

// hand follows the person. Page.mu guards it.
type hand struct {
	queue []heardGesture
	// listening is set once the first address has been opened. historyAt is each tab's place in its history.
	listening bool
	historyAt map[*tab]int64
}

// NextGesture waits for the person, and makes their tab current. The error is ErrClosed once they have closed the window.
func (p *Page) NextGesture(ctx context.Context) (Gesture, error) {
	for {
		t := p.currentTab()
		if locked(p, func() bool { return t != nil && len(p.hand.queue) == 0 }) {
			p.historyMove(ctx, t)
			p.turn.Lock()
			p.tellAll("forgetHovering")
			p.turn.Unlock()
		}
		var heard heardGesture
		err := p.watch(ctx, 1<<62, nil, func() (bool, error) {
			p.hand.listening = true
			if len(p.hand.queue) == 0 {
				return len(p.tabs) == 0, ErrClosed
			}
			heard, p.hand.queue = p.hand.queue[0], p.hand.queue[1:]
			return true, nil
		})
		if err == nil {
			err = p.ReturnToTab(ctx, heard.tab.number)
		}
		if err != nil {
			return Gesture{}, err
		}
		if g := p.understand(ctx, heard); g.Kind != "" {
			return g, nil
		}
	}
}

// understand returns no Kind for what is no gesture after all.
func (p *Page) understand(ctx context.Context, heard heardGesture) Gesture {
	p.turn.Lock()
	defer p.turn.Unlock()
	g, w := heard.Gesture, heard.world
	refOf := func(number int) (ref, selector string) {
		if number == 0 || locked(p, func() bool { return w.frame.world != w || p.dialog != nil }) {
			return "", ""
		}
		found, err := callForRefs[struct {
			Element  Element
			Selector string
		}](ctx, p, w, "describeNumbered", number)
		if err != nil {
			return "", ""
		}
		return p.remember(w, found.Element).Ref, found.Selector
	}
	switch {
	case heard.chooser != 0:
		if node, err := ask(ctx, p, w.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: heard.chooser, ExecutionContextID: w.id}); err == nil {
			w.invoke("watchChooser", &runtime.CallArgument{ObjectID: node.Object.ObjectID})
		}
	case g.Kind == GestureUpload:
		g.Files = p.chosenFiles(ctx, w, heard.Element, g.Count)
	case (g.Kind == GestureBack || g.Kind == GestureGoto) && p.currentTab() != nil:
		_ = p.ready(ctx)
		if g.Kind == GestureBack && p.historyMove(ctx, heard.tab) > 0 {
			g.Kind = GestureForward
		}
	case w != nil:
		g.Identity = fmt.Sprint(w.unique, " ", heard.Element)
		g.Ref, g.Selector = refOf(heard.Element)
		g.ToRef, _ = refOf(heard.To)
		g.HoverRef, _ = refOf(heard.Hover)
	}
	return g
}

// historyMove returns how far a tab has gone in its history since the last call.
func (p *Page) historyMove(ctx context.Context, t *tab) (by int64) {
	if history, err := reply(ctx, devtools.Send(t.session, page.GetNavigationHistory, cdp.Empty{})); err == nil {
		p.update(func() { by, p.hand.historyAt[t] = history.CurrentIndex-p.hand.historyAt[t], history.CurrentIndex })
	}
	return by
}

func (p *Page) chosenFiles(ctx context.Context, w *world, number, count int) (paths []string) {
	for i := range count {
		file, err := p.object(ctx, w.invoke("chosenFile", plain(number), plain(i)), 0)
		if err != nil {
			return nil
		}
		info, err := ask(ctx, p, w.session, dom.GetFileInfo, dom.GetFileInfoParams{ObjectID: file.ObjectID})
		if err != nil {
			return nil
		}
		paths = append(paths, info.Path)
	}
	return paths
}

// letThrough tells each frame that the input to come is not the person's, until the function that it returns is called.
func (p *Page) letThrough(ctx context.Context) (end func()) {
	if !p.options.ByHand {
		return func() {}
	}
	worlds, _ := everywhere[any](ctx, p, 0, func(w *world) scriptCall { return p.send(w, "letThrough", true) })
	return func() {
		for w := range worlds {
			p.send(w, "letThrough", false)
		}
	}
}

// The methods below run under mu.

// fitWindow makes room for the viewport, below the browser's own bars.
func (p *Page) fitWindow(t *tab) {
	const barsHeight, bordersWidth = 150, 16
	size := &cdpbrowser.Bounds{Width: int64(p.options.Width + bordersWidth), Height: int64(p.options.Height + barsHeight)}
	found := devtools.Send(t.session, cdpbrowser.GetWindowForTarget, cdpbrowser.GetWindowForTargetParams{})
	go func() {
		if window, err := reply(context.Background(), found); err == nil {
			devtools.Send(p.browser.root, cdpbrowser.SetWindowBounds, cdpbrowser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: size})
		}
	}()
}

// onHandEvent comes before the other handlers, since it needs to know what they are about to forget.
func (p *Page) onHandEvent(t *tab, s *devtools.Session, e devtools.Event) {
	add := func(heard heardGesture) {
		heard.tab = t
		queue := p.hand.queue
		// Only the latest text of a field matters.
		if last := len(queue) - 1; last >= 0 && heard.Kind == GestureType && queue[last].Kind == GestureType && queue[last].world == heard.world && queue[last].Element == heard.Element {
			queue = queue[:last]
		}
		if p.hand.listening || heard.world != nil {
			p.hand.queue = append(queue, heard)
		}
	}
	devtools.On(e, runtime.BindingCalled, func(e *runtime.EventBindingCalled) {
		var heard heardGesture
		for _, w := range p.worldsOf(t) {
			if e.Name == gestureBinding && w.session == s && w.id == e.ExecutionContextID && json.Unmarshal([]byte(e.Payload), &heard) == nil {
				heard.world = w
				add(heard)
			}
		}
	})
	devtools.On(e, page.FileChooserOpened, func(e *page.EventFileChooserOpened) {
		if f := p.frames[e.FrameID]; f != nil && f.world != nil {
			add(heardGesture{world: f.world, chooser: e.BackendNodeID})
		}
	})
	devtools.On(e, page.JavascriptDialogClosed, func(e *page.EventJavascriptDialogClosed) {
		if d := p.dialog; d != nil && d.tab == t {
			g := Gesture{Kind: GestureDialog, Text: d.message, Accepted: e.Result || d.kind == page.DialogTypeAlert}
			if d.kind == page.DialogTypePrompt && e.Result {
				g.Answer = &e.UserInput
			}
			add(heardGesture{Gesture: g})
		}
	})
	devtools.On(e, page.FrameStartedNavigating, func(e *page.EventFrameStartedNavigating) {
		how := string(e.NavigationType)
		switch {
		case e.FrameID != t.main.id || t.main.requested || t.moves == 0 || !strings.HasPrefix(e.URL, "http"):
		case strings.HasPrefix(how, "reload"):
			add(heardGesture{Gesture: Gesture{Kind: GestureReload}})
		case strings.HasPrefix(how, "history") && !p.activity.acting: // During an action it is the page's own doing.
			add(heardGesture{Gesture: Gesture{Kind: GestureBack}})
		case !strings.HasPrefix(how, "history"):
			add(heardGesture{Gesture: Gesture{Kind: GestureGoto, Text: e.URL}})
		}
	})
}
