package browser

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/target"

	"webagent/browser/internal/devtools"
	"webagent/internal/safety/secrets"
)

// answerLimit is how long a page may take over something that should be instant before it counts as frozen.
var answerLimit = 8 * time.Second

// Page is an isolated browser context: its own cookies, storage and tabs, one of which is current.
// Its methods may be called from several goroutines, and run one at a time.
type Page struct {
	browser *Browser
	id      cdp.BrowserContextID
	options PageOptions
	vault   *secrets.Vault
	// credentials are shared with forks.
	credentials *secrets.Credentials
	channel     string // Names the events between the hook and the observer, unguessably.
	inbox       string // Where Chrome puts downloads until they are whole.

	// root is the Page that a fork shares its context with. A root has its forks, under Browser.mu.
	root  *Page
	forks []*Page
	// opening is the root's. Only one Page of a context opens a tab at a time, since Chrome does not say who asked for it.
	opening sync.Mutex

	// turn is held for the length of a method, and guards the fields of this block.
	turn    sync.Mutex
	nextRef int
	refs    map[string]referent
	// refsSweptAt is what nextRef was when old refs were last forgotten.
	refsSweptAt int
	last        observation
	noise       noiseMemory
	recovery    recovery
	picture     picture
	openFile    openFile
	// once belongs to the latest action's run, and claimed are the places of the names that this action has used up.
	once    *onceOnly
	claimed []int
	// inlinePDFs are the hashes of the addresses of those that were dealt with.
	inlinePDFs map[uint64]bool
	// kept are the paths of the downloads, and news is what no Outcome has said of them yet.
	kept []string
	news struct{ paths, notes []string }

	remote remoteState

	// mu guards what the browser's events change. It is never held while waiting.
	mu        sync.Mutex
	changed   chan struct{}
	tabs      []*tab
	current   *tab
	tabCount  int
	frames    map[cdp.FrameID]*frame
	serial    int
	dialog    *dialog
	activity  activity
	traffic   traffic
	journal   journal
	guard     guard
	held      heldRequests
	intent    intent
	downloads map[string]*download
	origins   map[string]bool // Those that may have local storage.
	visitor   *storageVisitor // Set while it waits for its tab.
	awaitsTab bool
	clock     clock
	hand      hand
	stubs     []*Stub
	// offline and keepsAnswers are set by the methods of those names.
	offline, keepsAnswers bool
}

// NewPage opens a fresh context, or with InProfile that of the profile, with one blank tab.
func (b *Browser) NewPage(ctx context.Context, options PageOptions) (*Page, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if err := b.interceptAll(ctx, options); err != nil {
		return nil, err
	}
	p := b.newPage(options)
	if options.InProfile && b.profile != nil {
		if err := p.openInProfile(ctx); err != nil {
			return nil, err
		}
		return p, nil
	}
	params := target.CreateBrowserContextParams{DisposeOnDetach: new(true)}
	if err := p.startGuard(&params); err != nil {
		return nil, err
	}
	created, err := reply(ctx, devtools.Send(b.root, target.CreateBrowserContext, params))
	if err == nil {
		p.id = created.BrowserContextID
		b.mu.Lock()
		b.pages[p.id] = p
		b.mu.Unlock()
		err = p.acceptDownloads(ctx)
	}
	if err == nil {
		err = p.openTab(ctx)
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (b *Browser) newPage(options PageOptions) *Page {
	vault, _ := newVault(options.Secrets)
	return &Page{
		browser: b, options: options.withDefaults(), vault: vault, credentials: credentialsIn(options.Headers), channel: rand.Text(), clock: clockAt(options.Clock),
		nextRef: max(0, options.UsedRefs) + 1, refs: map[string]referent{}, noise: noiseMemory{}, origins: map[string]bool{},
		changed: make(chan struct{}), frames: map[cdp.FrameID]*frame{}, traffic: newTraffic(), downloads: map[string]*download{}, inlinePDFs: map[uint64]bool{},
		hand: hand{historyAt: map[*tab]int64{}}, held: heldRequests{underway: map[fetch.RequestID]bool{}},
	}
}

// Reassign replaces PageOptions.Files and PageOptions.Approve, for the next task on the same Page.
func (p *Page) Reassign(files, approve []string) error {
	if err := (PageOptions{Files: files, Approve: approve, AllowScript: p.options.AllowScript}).Validate(); err != nil {
		return err
	}
	p.turn.Lock()
	defer p.turn.Unlock()
	before := p.options
	p.update(func() { p.options.Files, p.options.Approve, p.intent = files, splitNames(approve), intent{} })
	if before.holdsRequests() || !p.options.holdsRequests() {
		return nil
	}
	if err := p.browser.interceptAll(context.Background(), p.options); err != nil {
		return err
	}
	if err := p.interceptOpenDocuments(context.Background()); isFatal(err) {
		return err
	}
	return nil
}

// Close discards the context with its tabs, cookies and storage. A fork, or a Page in a profile, closes only its own tabs.
func (p *Page) Close() {
	if p.root != nil {
		p.rejoin()
		return
	}
	p.update(func() {
		p.held.closed = true
		p.abortHeld()
	})
	b := p.browser
	if b.profile != nil && p.options.InProfile {
		p.closeInProfile()
		return
	}
	p.update(func() {
		for _, t := range p.tabs {
			t.stopWatching()
		}
	})
	_, _ = reply(context.Background(), devtools.Send(b.root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: p.id}))
	b.mu.Lock()
	delete(b.pages, p.id)
	b.mu.Unlock()
	_ = os.RemoveAll(p.inbox)
	if b.snap != "" {
		_ = os.RemoveAll(p.uploadFolder())
	}
	p.guard.stop()
}

// update changes the state under mu and wakes whoever waits on it.
func (p *Page) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	close(p.changed)
	p.changed = make(chan struct{})
}

// locked reads the state under mu.
func locked[T any](p *Page, read func() T) T {
	p.mu.Lock()
	defer p.mu.Unlock()
	return read()
}

func (p *Page) currentTab() *tab { return locked(p, func() *tab { return p.current }) }

// until waits for ready, which runs under mu. It ends early with errDialog, and after limit with errNoAnswer.
func (p *Page) until(ctx context.Context, limit time.Duration, ready func() bool) error {
	return p.watch(ctx, limit, nil, func() (bool, error) {
		if p.dialog != nil {
			return true, errDialog
		}
		return ready(), nil
	})
}

// watch also puts the questions about held requests, whose time does not count towards limit.
func (p *Page) watch(ctx context.Context, limit time.Duration, done <-chan struct{}, check func() (bool, error)) error {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	asks := approverOf(ctx) != nil
	for began, expiries, overdue := p.workTime(), 0, false; ; {
		p.mu.Lock()
		over, err := check()
		changed, holding, prompt := p.changed, len(p.held.waiting) > 0, p.held.questions < maxPromptQuestions
		p.mu.Unlock()
		if over {
			return err
		}
		left := limit - p.workTime().Sub(began)
		if holding && asks && (prompt || overdue) {
			overdue = false
			if err := p.askAboutHeld(ctx); err != nil {
				return err
			}
			timer.Reset(max(left, min(limit, requestLimit))) // The work that waited for the request begins only now.
		} else if holding && !asks {
			timer.Reset(min(left, childLimit)) // A look in the background makes way for a call that can ask.
		}
		select {
		case <-done:
			return nil
		case <-changed:
		case <-timer.C:
			if holding && !asks {
				return refuse(Covered, "The page is waiting for a request to be approved.") // It is not frozen, and must not be stopped.
			}
			expiries++
			if !holding || expiries > 1 {
				return errNoAnswer
			}
			overdue = true // The page may be waiting for a request whose question was put off.
			timer.Reset(0)
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-p.browser.conn.Closed():
			return ErrClosed
		}
	}
}

// await waits for a command that a page has to answer, which a dialog, a loop or a crash can prevent.
func await[R any](ctx context.Context, p *Page, limit time.Duration, pending devtools.Pending[R]) (R, error) {
	err := p.watch(ctx, limit, pending.Done(), func() (bool, error) {
		select {
		case <-pending.Done():
			return true, nil
		default:
		}
		if p.dialog != nil {
			return true, errDialog
		}
		return p.current != nil && p.current.crashed, errNoAnswer
	})
	if err != nil {
		var none R
		return none, err
	}
	result, err := pending.Result()
	// Our commands are well formed, so the browser rejects one only when its document or node has gone.
	if _, rejected := errors.AsType[*cdproto.Error](err); rejected || errors.Is(err, devtools.ErrDetached) {
		err = errors.Join(errGone, err)
	}
	return result, err
}

// ask sends a command to a page and waits for the answer.
func ask[P, R any](ctx context.Context, p *Page, s *devtools.Session, command cdp.Command[P, R], params P) (R, error) {
	return await(ctx, p, answerLimit, devtools.Send(s, command, params))
}

// isFatal tells the errors that end a method from those that only say how the page is.
func isFatal(err error) bool {
	_, refused := errors.AsType[*ActionError](err)
	return err != nil && !refused && !errors.Is(err, errGone) && !errors.Is(err, errDialog) && !errors.Is(err, errNoAnswer)
}
