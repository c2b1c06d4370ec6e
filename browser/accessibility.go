package browser

import (
	"context"
	"encoding/json"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"webagent/browser/internal/devtools"
	"webagent/internal/text/axe"
)

// Audit says what axe-core is to look for, and where.
type Audit struct {
	// Tags choose its rules, such as wcag2aa, and Except are the names of rules to leave out.
	Tags, Except []string
	// In is the ref of the only element to look in, and Ignore are those of elements to leave out.
	In     string
	Ignore []string
}

// Finding is a rule of axe-core that some elements break, or may break.
type Finding struct {
	Rule, Help, Impact string
	// Certain is false where axe-core cannot tell, and a person has to look.
	Certain bool
	// Elements has the first few of the Count that there are, each as a selector, with what is wrong.
	Elements []struct{ Selector, Fault string }
	Count    int
}

// AuditAccessibility runs axe-core on the current tab with its frames, out of reach of the page's own scripts.
// unread counts the frames that it could not look into.
func (p *Page) AuditAccessibility(ctx context.Context, audit Audit) (findings []Finding, unread int, err error) {
	err = p.probe(ctx, func(top *world) error {
		ignored, in := map[*world][]string{}, referent{world: top}
		for i, ref := range append([]string{audit.In}, audit.Ignore...) {
			switch r, err := p.resolve(ref); {
			case ref == "":
			case err != nil:
				return err
			case i == 0:
				in = r
			default:
				ignored[r.world] = append(ignored[r.world], r.Ref)
			}
		}
		parts, err := p.auditFrames(ctx, in.world, audit, ignored, in.Ref)
		if err != nil {
			return err
		}
		unread = 0
		for _, part := range parts {
			if part == nil {
				unread++
			}
		}
		findings, err = receive[[]Finding](ctx, p, p.send(in.world, "finishAudit", parts), wholePageTime)
		return err
	})
	return findings, unread, err
}

// auditFrames returns a result for w and each frame in it, in the order that axe-core wants. scope is a ref, or what the parent frame passed on.
func (p *Page) auditFrames(ctx context.Context, w *world, audit Audit, ignored map[*world][]string, scope any) ([]*string, error) {
	if !w.hasAxe {
		load := devtools.Send(w.session, runtime.Evaluate, runtime.EvaluateParams{Expression: axe.Source + "\n;0", UniqueContextID: w.unique, Silent: new(true)})
		if _, err := await(ctx, p, answerLimit+wholePageTime, load); err != nil {
			return nil, err
		}
		w.hasAxe = true
	}
	own, err := receive[struct {
		Unmasked string
		Frames   []struct {
			ID    cdp.FrameID
			Scope json.RawMessage
		}
	}](ctx, p, p.send(w, "auditFrame", scope, audit.Tags, audit.Except, ignored[w]), 3*wholePageTime)
	if err != nil {
		return nil, err
	}
	// It goes on to another frame, which may not be told this one's secrets.
	parts := []*string{new(string(p.maskAnswer(own.Unmasked)))}
	for _, f := range own.Frames {
		inner := []*string{nil}
		if child := p.childWorld(f.ID); child != nil {
			if found, err := p.auditFrames(ctx, child, audit, ignored, f.Scope); isFatal(err) {
				return nil, err
			} else if err == nil {
				inner = found
			}
		}
		parts = append(parts, inner...)
	}
	return parts, nil
}
