package flow

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"strings"
	"time"

	"webagent/internal/safety/untrusted"

	"webagent/browser"
	"webagent/internal/safety/secrets"
)

// act carries out one action, and tries again for as long as its target is missing or cannot be used.
func (r *run) act(ctx context.Context, s step) (summary string, err error) {
	r.checker.actions++
	var outcome browser.Outcome
	err = retry(ctx, r.page, r.limitFor(s), func() (err error) {
		outcome, err = r.actOnce(ctx, s)
		if s.Select != nil || (s.Tab != nil && s.strict) {
			return fromBrowser(err, browser.Invalid) // The options, or the tab, may still be on their way.
		}
		return fromBrowser(err)
	})
	if err != nil {
		return "", err
	}
	r.loading, summary = outcome.Loading, untrusted.Plain(outcome.Summary)
	if outcome.Complaint != "" {
		r.complaints = append(r.complaints, "the browser held the form back: "+outcome.Complaint)
	}
	r.compareOutcome(s, outcome)
	if err := cmp.Or(r.checkValue(s, outcome), r.checkRedrawn(ctx, s, outcome)); err != nil {
		return "", err
	}
	if t := cmp.Or(s.Check, s.Uncheck); t != nil && outcome.Target.Ref != "" {
		err = r.confirmTick(ctx, outcome.Target, s)
	}
	// A box or a list that was right already has nothing to bring about.
	idle := (outcome.Target.Ref == "" && cmp.Or(s.Check, s.Uncheck) != nil) || (s.Select != nil && !outcome.Changed)
	if err == nil && s.Effect != nil && !idle {
		err = r.confirm(ctx, s, outcome)
	}
	r.options.watch.acted(outcome, r.page, r.checker.own)
	return summary, err
}

// noteBeginning keeps what later checks need to know of the page that an action begins on.
func (r *run) noteBeginning(ctx context.Context, s step) {
	k := r.checker
	k.pages.leave(r.page.Document())
	// The answer to a dialog is part of the action that opened it.
	if s.Dialog == nil {
		k.before, r.lastAction = nil, len(r.result.Steps)
		if e := cmp.Or(s.Effect, &effect{}); r.needsBefore || e.Appeared != nil || e.Changes {
			g, _ := k.glance(ctx)
			k.before = &g.Blocks
		}
	}
}

func (r *run) find(ctx context.Context, s step, t target, purpose browser.Purpose) (browser.Match, error) {
	f := r.checker.finder
	f.reading = s.ScrollTo != nil
	m, err := f.one(ctx, t, purpose)
	if err == nil {
		r.compareTarget(ctx, s, f, t, purpose, m)
		r.options.watch.found(s, m)
	}
	return m, err
}

func (r *run) actOnce(ctx context.Context, s step) (none browser.Outcome, err error) {
	var m browser.Match
	t, purpose := s.target()
	if t.given() {
		if m, err = r.find(ctx, s, t, purpose); err != nil {
			return none, err
		}
	}
	r.pictureBefore(ctx, s, m)
	r.noteBeginning(ctx, s)
	whole := r.checker.recorded || t.isExact() || (s.strict && !t.isLoose())
	switch p := r.page; {
	case s.Goto != "":
		return r.open(ctx, s.Goto)
	case s.Back:
		return p.Back(ctx)
	case s.Forward:
		return p.Forward(ctx)
	case s.Reload:
		return p.Reload(ctx)
	case s.Resize != "":
		width, height, err := browser.ParseViewport(s.Resize)
		if err != nil {
			return none, fail("%v", err)
		}
		return p.Resize(ctx, width, height)
	case s.Offline != nil:
		return p.SetOffline(ctx, *s.Offline)
	case s.Clock != nil:
		return p.AdvanceClock(ctx, s.Clock.Advance)
	case s.Click != nil && s.Click.X != nil:
		return p.ClickInside(ctx, m.Ref, *s.Click.X, *s.Click.Y, s.Click.options())
	case s.Click != nil:
		return p.Click(ctx, m.Ref, s.Click.options())
	case s.Fill != nil && (s.Fill.Append || s.Fill.Replace != "" || (s.strict && s.mustStick())):
		return p.TypeWith(ctx, m.Ref, s.Fill.Value, browser.TypeOptions{Submit: s.Fill.Submit, Replace: s.Fill.Replace, Append: s.Fill.Append})
	case s.Fill != nil:
		return p.Type(ctx, m.Ref, s.Fill.Value, s.Fill.Submit)
	case s.Select != nil && s.Select.Deselect && whole && (s.strict || t.isExact()):
		return p.DeselectExactly(ctx, m.Ref, s.Select.Option)
	case s.Select != nil && s.Select.Deselect:
		return p.Deselect(ctx, m.Ref, s.Select.Option)
	case s.Select != nil && whole:
		return p.SelectExactly(ctx, m.Ref, s.Select.Option)
	case s.Select != nil:
		return p.Select(ctx, m.Ref, s.Select.Option)
	case s.Check != nil || s.Uncheck != nil:
		if unlike := tickIs(m, s.tick()); unlike == nil {
			return browser.Outcome{Summary: "It was " + s.tick() + " already."}, nil
		} else if m.Tick == "" {
			return none, unlike
		}
		return p.Click(ctx, m.Ref, browser.ClickOptions{})
	case s.Press != nil:
		return p.Press(ctx, s.Press.Key, m.Ref)
	case s.Hover != nil:
		return p.Hover(ctx, m.Ref)
	case s.Focus != nil:
		return p.Focus(ctx, m.Ref)
	case s.ScrollTo != nil:
		return p.ScrollIntoView(ctx, m.Ref)
	case s.Scroll != nil && s.Scroll.X+s.Scroll.place() != "":
		return p.ScrollTo(ctx, m.Ref, s.Scroll.X, s.Scroll.place())
	case s.Scroll != nil:
		return p.Scroll(ctx, s.Scroll.Direction, m.Ref)
	case s.Drag != nil && !s.Drag.To.given():
		return p.DragBy(ctx, m.Ref, s.Drag.DX, s.Drag.DY)
	case s.Drag != nil:
		goal, err := r.find(ctx, s, s.Drag.To, "")
		if err != nil {
			return none, err
		}
		return p.Drag(ctx, m.Ref, goal.Ref)
	case s.Upload != nil:
		paths, err := r.flow.source.uploads(s.At, s.Upload.File, r.options.Page.Files)
		if err != nil {
			return none, err
		}
		return p.UploadFiles(ctx, m.Ref, paths...)
	case s.Tab != nil && s.Tab.Close:
		return p.CloseTab(ctx, strconv.Itoa(s.Tab.Number))
	case s.Tab != nil:
		return p.SwitchTab(ctx, strconv.Itoa(s.Tab.Number))
	}
	return r.answer(ctx, *s.Dialog)
}

// target returns the element that an action works on, if any.
func (s step) target() (target, browser.Purpose) {
	switch {
	case s.Click != nil:
		return s.Click.target, browser.ToClick
	case s.Fill != nil:
		return s.Fill.target, browser.ToFill
	case s.Select != nil:
		return s.Select.target, browser.ToFill
	case s.Check != nil || s.Uncheck != nil:
		return *cmp.Or(s.Check, s.Uncheck), browser.ToCheck
	case s.Press != nil:
		return s.Press.target, browser.ToClick
	case s.Hover != nil:
		return *s.Hover, browser.ToClick
	case s.Focus != nil:
		return *s.Focus, browser.ToClick
	case s.Scroll != nil:
		return s.Scroll.target, ""
	case s.ScrollTo != nil:
		return *s.ScrollTo, ""
	case s.Drag != nil:
		return s.Drag.From, browser.ToClick
	case s.Upload != nil:
		return s.Upload.target, browser.ToUpload
	}
	return target{}, ""
}

func (c click) options() browser.ClickOptions {
	return browser.ClickOptions{Button: c.Button, Count: c.Count, Hold: strings.Join(c.Hold, "+")}
}

// place is how far down it is to end up, or "".
func (s scroll) place() string {
	return cmp.Or(map[string]string{"top": "0", "bottom": "100%"}[s.Direction], s.Y)
}

func (s step) tick() string {
	if s.Check != nil {
		return "checked"
	}
	return "unchecked"
}

// confirmTick lets an element off that has gone, as a done item does from a list of open ones.
func (r *run) confirmTick(ctx context.Context, clicked browser.Element, s step) error {
	return retry(ctx, r.page, r.limitFor(s), func() error {
		matches, _, err := r.page.Locate(ctx, browser.Query{Ref: clicked.Ref})
		if len(matches) == 0 || matches[0].Row != clicked.Row {
			if failureIn(fromBrowser(err)) != nil {
				return nil
			}
			return err
		}
		if f := tickIs(matches[0], s.tick()); f != nil {
			return f
		}
		return nil
	})
}

// open fails on an error page only by way of the checks that follow, since a flow may be there to test one.
func (r *run) open(ctx context.Context, written string) (browser.Outcome, error) {
	address, err := resolveAddress(r.base, written)
	if err != nil {
		return browser.Outcome{}, fail("%v", err)
	}
	r.base = cmp.Or(r.base, address)
	r.checker.own.add(address)
	return r.page.Navigate(ctx, address)
}

// resolveAddress takes what begins with a slash, a dot, ? or # for relative, and so a name with no dot or port.
func resolveAddress(base, written string) (string, error) {
	written = strings.TrimSpace(written)
	if secrets.Reference.MatchString(written) {
		return "", fail("a secret cannot go in an address, where logs would keep it: use ${env.NAME} if it has to")
	}
	first, _, _ := strings.Cut(strings.NewReplacer("?", "/", "#", "/").Replace(written), "/")
	relative := first == "" || first[0] == '.' || (first != "localhost" && !strings.ContainsAny(first, ".:")) || strings.HasSuffix(first, ".html")
	from, _ := url.Parse(base)
	if to, err := url.Parse(written); relative && base != "" && err == nil {
		return from.ResolveReference(to).String(), nil
	} else if relative && (first == "" || first[0] == '.') {
		return "", fail("%s is relative to nothing: give the flow a url, or write the whole address", written)
	}
	return browser.ParseURL(written)
}

func (r *run) answer(ctx context.Context, d dialog) (none browser.Outcome, err error) {
	switch g, err := r.page.Glance(ctx); {
	case err != nil:
		return none, err
	case g.Dialog == "":
		return none, notYet("no alert, confirm or prompt is open; for a dialog that the page draws itself, click its buttons")
	case d.Says != nil && !d.Says.within(fold(g.Text), r.checker.extent()):
		return none, fail("expected the dialog to say %s, and it says %q", d.Says, g.Text)
	case d.Value != nil && *d.Value != "" && g.Dialog != "prompt" && !r.checker.recorded:
		return none, fail("expected a prompt to type %q into, and this is a %s dialog", *d.Value, g.Dialog)
	case g.Dialog == "alert":
		r.expectAlert()
	}
	return r.page.AnswerDialog(ctx, d.Answer == "accept", d.Value)
}

func (r *run) limitFor(s step) time.Duration { return *cmp.Or(s.Timeout, &r.timeout) }
