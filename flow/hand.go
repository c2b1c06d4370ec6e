package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"webagent/browser"
	"webagent/internal/text/yamlfile"
	"webagent/loop"
)

// HandRecording says how to write a flow from what a person does.
type HandRecording struct {
	// Page is open, and has PageOptions.ByHand and PageOptions.Journal. Options are those that it was opened with.
	Page    *browser.Page
	Options browser.PageOptions
	// URL is the page to start on, and Path is the flow's file, which is written anew after each step.
	URL, Path string
	// OnStep is told of each step, a typed text only once it is whole. OnWarning is told what could not be recorded as it was done.
	OnStep, OnWarning func(text string)
}

// Record goes on until the person closes the window or ctx ends. It returns the number of steps, and the secrets that the flow needs.
func (h HandRecording) Record(ctx context.Context) (steps int, secrets []string, err error) {
	r := &handRecorder{HandRecording: h, Recorder: NewRecorder(h.Page, h.Options, loop.Task{URL: h.URL}, h.Path), typed: map[*fill]typedSecret{}}
	if _, err := h.Page.Navigate(ctx, h.URL); err != nil {
		return 0, nil, err
	}
	r.onTab = h.Page.Document().Tab
	r.OnStep(r.urlLine())
	for err == nil {
		var g browser.Gesture
		if g, err = h.Page.NextGesture(ctx); err == nil {
			r.take(ctx, g)
			r.announce(false)
			err = r.save()
		}
	}
	r.announce(true)
	if ctx.Err() != nil || errors.Is(err, browser.ErrClosed) {
		err = r.save() // The last action may have led on to another address since.
	}
	f := r.flow()
	return len(r.steps), r.secretNames(f), err
}

type handRecorder struct {
	HandRecording
	*Recorder
	// field is the identity of the one that the last step fills, if it does.
	field string
	// pending is a click into a field, or a Tab. It is kept unless typing follows, which has no need of it.
	pending []step
	// opener is the target of the last click, which may have opened a file chooser.
	opener    *target
	typed     map[*fill]typedSecret
	announced int
	// address is the latest that was seen, since a closed window has none.
	address string
}

// announce holds back a fill that may still grow, or be sent with Enter.
func (r *handRecorder) announce(all bool) {
	steps := r.flow().Steps[:len(r.steps)]
	if r.field != "" && !all {
		steps = steps[:len(steps)-1]
	}
	for _, s := range steps[min(r.announced, len(steps)):] {
		r.OnStep(s.withoutEffect().String())
	}
	r.announced = len(steps)
}

func (r *handRecorder) take(ctx context.Context, g browser.Gesture) {
	r.spare = nil
	if g.Selector != "" {
		r.spare = func(ref string) (target, bool) {
			if ref == g.Ref {
				r.OnWarning("No words tell this element from others, so it is named by CSS, which breaks easily. Give it a label or a data-testid.")
			}
			return target{CSS: g.Selector}, ref == g.Ref
		}
	}
	if g.Kind == browser.GestureType {
		r.typeInto(ctx, g)
		return
	}
	field := r.field
	if g.Kind != browser.GestureEnter && g.Kind != browser.GesturePressed {
		r.steps, r.pending = append(r.steps, r.pending...), nil
		r.field = ""
	}
	r.followTab()
	if g.HoverRef != "" {
		if s, named := r.stepFor(ctx, "hover", map[string]string{"ref": g.HoverRef}); named {
			r.steps, r.field = append(r.steps, s), ""
		}
	}
	switch g.Kind {
	case browser.GestureEnter:
		if s, named := r.stepFor(ctx, "click", map[string]string{"ref": g.Ref}); named && g.Identity != field {
			r.pending = append(r.pending, s)
		}
	case browser.GesturePressed:
		r.pending = append(r.pending, step{Press: &press{Key: g.Text}})
		if g.Text == "Enter" {
			r.steps, r.pending, r.field = append(r.steps, r.pending...), nil, ""
		}
	case browser.GesturePoint:
		r.addCheck(ctx, g)
	case browser.GestureClick, browser.GesturePress, browser.GestureSelect, browser.GestureDrag:
		r.carryOut(ctx, g)
		r.joinEnter(g, field)
	default:
		r.noteDone(g)
	}
}

// noteDone is for what the person has done in the browser's own bars and dialogs.
func (r *handRecorder) noteDone(g browser.Gesture) {
	s := step{Back: g.Kind == browser.GestureBack, Forward: g.Kind == browser.GestureForward, Reload: g.Kind == browser.GestureReload}
	switch g.Kind {
	case browser.GestureGoto:
		s.Goto = r.relative(g.Text)
	case browser.GestureDialog:
		s.Dialog = &dialog{Answer: map[bool]string{true: "accept", false: "dismiss"}[g.Accepted], Value: g.Answer, Says: exactly(fold(g.Text))}
	case browser.GestureUpload:
		if r.opener == nil || g.Files == nil {
			r.OnWarning("The upload was not recorded: add an upload step by hand.")
			return
		}
		s.Upload = &upload{target: *r.opener}
		for _, path := range g.Files {
			s.Upload.File = append(s.Upload.File, relativePath(filepath.Dir(r.Path), path))
		}
		// An upload clicks for itself.
		if last := len(r.steps) - 1; last >= 0 && r.steps[last].Click != nil && &r.steps[last].Click.target == r.opener {
			r.steps, r.announced = r.steps[:last], min(r.announced, last)
		}
	}
	r.steps = append(r.steps, s)
}

func (r *handRecorder) typeInto(ctx context.Context, g browser.Gesture) {
	r.pending = nil
	if g.Identity != r.field {
		r.followTab()
		s, named := r.stepFor(ctx, "type", map[string]string{"ref": g.Ref})
		if !named || g.Ref == "" {
			r.OnWarning("What was typed was not recorded, because its field went before it could be named.")
			return
		}
		r.steps, r.field = append(r.steps, s), g.Identity
	}
	f := r.steps[len(r.steps)-1].Fill
	f.Value = g.Text
	if g.Secret != "" || r.typed[f].kind != "" {
		r.typed[f] = typedSecret{kind: cmp.Or(g.Secret, r.typed[f].kind), address: r.page.Document().URL}
	}
}

// carryOut does what was held back in the way that a replay will, so the recording learns its effect.
func (r *handRecorder) carryOut(ctx context.Context, g browser.Gesture) {
	number := func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
	args := map[string]string{
		"ref": g.Ref, "key": g.Text, "option": g.Text, "deselect": strconv.FormatBool(g.Deselect), "to": g.ToRef, "dx": number(g.DX), "dy": number(g.DY),
		"button": g.Button, "count": strconv.Itoa(g.Count), "hold": g.Hold,
	}
	if g.Ref == "" && g.Kind != browser.GesturePress {
		r.OnWarning("That element went before it could be named, so nothing was done. Try again.")
		return
	}
	if g.Kind == browser.GesturePress && !r.canName(ctx, g.Ref) {
		g.Ref, args["ref"] = "", "" // The key goes to the focus all the same.
	}
	before := len(r.steps)
	after := r.BeforeAction(ctx, string(g.Kind), args)
	outcome, err := r.perform(ctx, g)
	after(outcome, err)
	switch {
	case err != nil && g.Kind == browser.GestureClick && !g.OnDrawing:
		g.OnDrawing = true // Some other part of it is in the way of the usual point.
		r.carryOut(ctx, g)
	case err != nil && ctx.Err() == nil:
		r.OnWarning("That could not be done as a flow would do it: " + fromBrowser(err).Error())
	case r.gap != "":
		r.OnWarning("That was done, but not recorded: " + r.gap)
	case g.Kind == browser.GestureClick:
		r.finishClick(g, before)
	}
	r.gap = ""
}

func (r *handRecorder) canName(ctx context.Context, ref string) bool {
	spare := r.spare
	defer func() { r.spare = spare }()
	r.spare = nil
	_, named := r.stepFor(ctx, "press", map[string]string{"ref": ref})
	return named
}

func (r *handRecorder) perform(ctx context.Context, g browser.Gesture) (browser.Outcome, error) {
	switch p := r.page; {
	case g.Kind == browser.GesturePress:
		return p.Press(ctx, g.Text, g.Ref)
	case g.Kind == browser.GestureSelect && g.Deselect:
		return p.DeselectExactly(ctx, g.Ref, g.Text)
	case g.Kind == browser.GestureSelect:
		return p.SelectExactly(ctx, g.Ref, g.Text)
	case g.Kind == browser.GestureDrag && g.ToRef != "":
		return p.Drag(ctx, g.Ref, g.ToRef)
	case g.Kind == browser.GestureDrag:
		return p.DragBy(ctx, g.Ref, g.DX, g.DY)
	case g.OnDrawing:
		return p.ClickInside(ctx, g.Ref, g.X, g.Y, g.ClickOptions)
	}
	return r.page.Click(ctx, g.Ref, g.ClickOptions)
}

// finishClick keeps a click on a control even if nothing came of it at once. before is how many steps there were.
func (r *handRecorder) finishClick(g browser.Gesture, before int) {
	if r.idle != nil && (g.OnDrawing || r.idle.Click.Role != "") {
		r.keepIdle()
	}
	r.opener = nil
	if last := len(r.steps) - 1; last >= before && r.steps[last].Click != nil {
		c := r.steps[last].Click
		r.opener = &c.target
		if g.OnDrawing {
			c.X, c.Y = &g.X, &g.Y
		}
	}
}

// joinEnter makes one step of a text and the Enter that sends it.
func (r *handRecorder) joinEnter(g browser.Gesture, field string) {
	last := len(r.steps) - 1
	if g.Kind == browser.GesturePress && g.Text == "Enter" && g.Identity == field && last > 0 && r.steps[last].Press != nil && r.steps[last-1].Fill != nil {
		r.steps[last-1].Fill.Submit, r.steps[last-1].Effect = true, r.steps[last].Effect
		r.steps = r.steps[:last]
	}
}

// addCheck writes the most telling check on an element that holds now.
func (r *handRecorder) addCheck(ctx context.Context, g browser.Gesture) {
	matches, _, _ := r.page.Locate(ctx, browser.Query{Ref: g.Ref, Describe: true})
	if g.Ref != "" && len(matches) == 1 {
		k := newChecker(r.page, nil)
		k.strict = true
		for _, c := range r.checksOn(ctx, matches[0]) {
			if k.look(ctx, c) == nil {
				r.steps = append(r.steps, step{Expect: &c})
				return
			}
		}
	}
	r.OnWarning("No check could be made of that. Point at a text, a field, a box or a button.")
}

// longestChecked keeps a check to what a person would write.
const longestChecked = 120

func (r *handRecorder) checksOn(ctx context.Context, m browser.Match) (all []check) {
	purpose := map[bool]browser.Purpose{true: browser.ToFill}[m.Value != nil]
	t, named := r.name(ctx, m, purpose, "")
	switch {
	case !named:
	case m.Tick == "checked":
		all = append(all, check{Checked: &t})
	case m.Tick == "unchecked":
		all = append(all, check{Unchecked: &t})
	case m.Value != nil:
		all = append(all, check{Value: &valueCheck{target: t, Is: m.Value}})
	case m.Disabled:
		all = append(all, check{Disabled: &t})
	}
	var texts []check
	first, _, _ := strings.Cut(strings.TrimSpace(m.Blocks), "\n")
	if p := exactly(fold(first)); p != nil && len(first) <= longestChecked {
		texts = []check{{Text: []phrase{*p}}}
		// A text that stands in several places would hold with this one gone.
		if _, total, _ := r.toRead().all(ctx, target{Text: p}, ""); total == 1 && m.Role != "button" {
			all = append(all, texts...)
		}
	}
	if named && len(yamlfile.Inline(t)) <= 2*longestChecked {
		all = append(all, check{Visible: &t})
	}
	return slices.Concat(all, texts)
}

func (r *handRecorder) urlLine() string { return fmt.Sprintf("url: %s", r.flow().URL.Text) }
