package browser

import (
	"context"
	"slices"
	"sync"
)

type onceKey struct{}

// onceOnly is one run's record of the elements that may work only once. Its subtasks share it.
type onceOnly struct {
	names []string
	used  sync.Map
}

// WithOnce returns a context in whose actions an element with one of these names works only once, however it is set off.
// Names match as those of PageOptions.Approve do. A context that has such names already keeps them, with their record.
func WithOnce(ctx context.Context, names []string) context.Context {
	names = splitNames(names)
	if names == nil || ctx.Value(onceKey{}) != nil {
		return ctx
	}
	return context.WithValue(ctx, onceKey{}, &onceOnly{names: names})
}

// guardedNames are those that need a yes, and then those that work once.
func (p *Page) guardedNames() []string {
	if p.once == nil {
		return p.options.Approve
	}
	return slices.Concat(p.options.Approve, p.once.names)
}

// claimOnce refuses an element whose name an earlier action has used up.
func (p *Page) claimOnce(g *unapproved) error {
	for _, at := range g.Matches {
		at -= len(p.options.Approve)
		if at < 0 || g.TakesText || slices.Contains(p.claimed, at) {
			continue
		}
		if _, used := p.once.used.LoadOrStore(at, true); used {
			return refuse(Refused, "%s may be used only once in this run, and it has been.", g.Element).advise("Check what came of that, and do not try it another way.")
		}
		p.claimed = append(p.claimed, at)
	}
	return nil
}

// releaseOnce gives back what an action claimed and did not get to do.
func (p *Page) releaseOnce() {
	for _, at := range p.claimed {
		p.once.used.Delete(at)
	}
	p.claimed = nil
}

func (p *Page) refuseDoubleClick(r referent, options ClickOptions) error {
	if options.Count > 1 && p.claimed != nil {
		return refuse(Refused, "%s may be used only once in this run, so it takes no double click.", r)
	}
	return nil
}
