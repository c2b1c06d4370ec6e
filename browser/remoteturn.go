package browser

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"webagent/internal/safety/secrets"
)

// turnPoll is how often a Remote tries for the turn. It must not queue for it, since an action may lend it and not release it.
const turnPoll = 20 * time.Millisecond

// remoteState is what a Page keeps for its Remote.
type remoteState struct {
	// mu is held while a Remote has the turn, and guards the fields of this block.
	mu sync.Mutex
	// lent is set while an action has the turn only to wait for a yes. It may be read without mu.
	lent  atomic.Bool
	typed typedTexts

	// These are the root's, since its forks share its cookies.
	held      atomic.Bool
	takeOvers atomic.Int64
	// hidden masks what a person has typed, together with the secrets so that the longer of two that overlap wins.
	hidden atomic.Pointer[secrets.Vault]
}

func (p *Page) sharedRemote() *remoteState { return &cmp.Or(p.root, p).remote }

// askingForks returns the forks that wait for a yes.
func (p *Page) askingForks() []*Page {
	p.browser.mu.Lock()
	defer p.browser.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.forks), func(fork *Page) bool { return !fork.remote.lent.Load() })
}

// borrowTurn runs do with the turn, once that is free or lent.
func (p *Page) borrowTurn(ctx context.Context, do func() error) error {
	for {
		if done, err := p.tryTurn(do); done {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(turnPoll):
		}
	}
}

func (p *Page) tryTurn(do func() error) (done bool, err error) {
	p.remote.mu.Lock()
	defer p.remote.mu.Unlock()
	if !p.remote.lent.Load() {
		if !p.turn.TryLock() {
			return false, nil
		}
		defer p.turn.Unlock()
	}
	return true, do()
}

// awaitApproval lends the turn while it waits. A yes does not outlast a take-over, since it was for the page as it was.
func (p *Page) awaitApproval(ctx context.Context, question string) error {
	shared := p.sharedRemote()
	before := shared.takeOvers.Load()
	p.remote.mu.Lock()
	p.remote.lent.Store(true)
	p.remote.mu.Unlock()

	err := approverOf(ctx)(ctx, question)

	p.remote.mu.Lock()
	defer p.remote.mu.Unlock()
	p.remote.lent.Store(false)
	p.endTakeOver(WithApprover(ctx, nil)) // It must not put a question of its own.
	if err == nil && (shared.takeOvers.Load() != before || shared.held.Load()) {
		return refuse(Refused, "Not done: a person used the browser while this waited for approval. Look at the page, and try again only if it is still needed.")
	}
	return err
}
