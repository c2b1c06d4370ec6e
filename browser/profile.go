package browser

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"

	"webagent/browser/internal/devtools"
	"webagent/browser/internal/profiledir"
)

// saveLimit is how long Chrome gets to write a profile and exit.
const saveLimit = 15 * time.Second

// profileContext is Page.id in a profile. Only Chrome's default context is kept on disk, and commands name it by naming none.
const profileContext cdp.BrowserContextID = ""

// profilePreferences change what Chrome does only outside its private contexts.
var profilePreferences = map[string]any{
	// Session cookies outlast the last window only if Chrome is set to continue where it left off.
	"session.restore_on_startup": 1,
	// What is typed, secrets included, is not kept for later forms.
	"credentials_enable_service": false, "autofill.profile_enabled": false, "autofill.credit_card_enabled": false,
	"profile.password_manager_leak_detection": false,
	// After a kill, there is no offer to restore tabs.
	"profile.exit_type": "Normal",
}

// Profile is a folder in which cookies, local storage and IndexedDB last from one Browser to the next.
// Give it to Launch in Options.Profile, and open a Page with InProfile. It serves one Browser at a time.
type Profile struct {
	dir     *profiledir.Dir
	limits  PageOptions
	running atomic.Pointer[Browser]
}

// OpenProfile makes or opens a profile, and keeps other processes from it until Close.
// limits are the options of the Page to come. Its rules on addresses are needed now, since they hold from Chrome's start.
func OpenProfile(folder string, limits PageOptions) (*Profile, error) {
	if err := limits.Validate(); err != nil {
		return nil, err
	}
	dir, err := profiledir.Open(folder)
	if err != nil {
		return nil, err
	}
	return &Profile{dir: dir, limits: limits}, nil
}

// Close lets other processes have the profile. Close its Browser first.
func (p *Profile) Close() { p.dir.Close() }

// enterProfile readies the folder and the guard, and returns the flags that Chrome needs for them.
func (b *Browser) enterProfile() (flags []string, err error) {
	if !b.profile.running.CompareAndSwap(nil, b) {
		return nil, errors.New("the profile is in use by another Browser: close that one first")
	}
	if err := b.profile.dir.Tidy(); err != nil {
		return nil, err
	}
	if err := setPreferences(b.dataFolder(), profilePreferences); err != nil {
		return nil, err
	}
	// Inside the profile, since a confined Chrome that can use the one folder can then use the other.
	if b.scratch, err = os.MkdirTemp(b.profile.dir.Work(), ""); err != nil {
		return nil, err
	}
	flags, err = b.startProfileGuard()
	return append(flags,
		// This loads the session cookies also on systems where Chrome distrusts that preference when others write it.
		"--restore-last-session",
		"--allow-browser-signin=false", // Or Chrome would sign out of Google's sites, to match its own account.
		// A cache that lasted would answer for hosts that a later run may not reach.
		"--disk-cache-dir="+filepath.Join(b.scratch, "cache"),
	), err
}

// checkProfileIsShared finds a Chrome that took the path for one in a file system of its own, where nothing would last.
func (b *Browser) checkProfileIsShared() error {
	if b.profile == nil || b.whyNoFiles() == "" {
		return nil
	}
	return fmt.Errorf("the browser is confined, and cannot use %s: keep the profile elsewhere, for a snap in a folder of your home that is not hidden", filepath.Dir(b.dataFolder()))
}

// saveProfile asks Chrome to exit, which is when it writes the latest cookies and storage.
func (b *Browser) saveProfile() {
	b.eachPage(func(p *Page) {
		for _, t := range p.tabs {
			t.stopWatching()
		}
	})
	devtools.Send(b.root, cdpbrowser.Close, cdp.Empty{})
	select {
	case <-b.process.Exited():
	case <-time.After(saveLimit):
	}
}

// leaveProfile runs once Chrome has gone.
func (b *Browser) leaveProfile() {
	if b.profileProxy != nil {
		b.profileProxy.Close()
	}
	if b.profile != nil && b.profile.running.Load() == b {
		_ = b.profile.dir.Tidy() // Saved tabs hold what was typed in them. The next start reports a failure.
		b.profile.running.Store(nil)
	}
}

// openInProfile is NewPage for the profile's own context.
func (p *Page) openInProfile(ctx context.Context) error {
	b, limits := p.browser, p.browser.profile.limits
	if !slices.Equal(p.options.Allow, limits.Allow) || p.options.RefusePrivate != limits.RefusePrivate || p.options.RefuseAPI != limits.RefuseAPI ||
		p.options.ApproveWrites != limits.ApproveWrites {
		return errors.New("a page in a profile must have the rules on addresses that OpenProfile was given")
	}
	p.guard = newGuard(limits.rules(), b.profileProxy)
	b.mu.Lock()
	taken := b.pages[profileContext] != nil
	if !taken {
		b.pages[profileContext] = p
	}
	b.mu.Unlock()
	if taken {
		return errors.New("a profile has one page at a time: close the other, or use Fork")
	}
	for _, step := range []func(context.Context) error{p.acceptDownloads, p.openTab, p.checkProfileGuard} {
		if err := step(ctx); err != nil {
			p.Close()
			return err
		}
	}
	return nil
}

// closeInProfile closes the tabs, and leaves the context and its guard to the Browser.
func (p *Page) closeInProfile() {
	p.shutAll()
	p.browser.mu.Lock()
	defer p.browser.mu.Unlock()
	maps.DeleteFunc(p.browser.pages, func(_ cdp.BrowserContextID, each *Page) bool { return each == p })
}

// UntilClosed waits until a person has closed the Page's last tab, or the browser.
func (p *Page) UntilClosed(ctx context.Context) error {
	const forever = 1<<63 - 1
	err := p.watch(ctx, forever, nil, func() (bool, error) { return len(p.tabs) == 0, nil })
	if errors.Is(err, ErrClosed) {
		return nil
	}
	return err
}
