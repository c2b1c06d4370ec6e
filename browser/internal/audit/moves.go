package audit

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"webagent/browser/internal/devtools"
)

// deed is an action, and what webagent said of it.
type deed struct {
	target *node // Nil for a key.
	result Result
}

var (
	keys = []string{"Tab", "ArrowDown", "Escape", "End", "a"}
	// These would end the crawl's own login or its server.
	offLimits = regexp.MustCompile(`(?i)log ?out|sign ?out|shut ?down|delete (this |your )?(repo|account)`)
)

// act mostly clicks, and then prefers the kinds of control that it has clicked least.
func (c *Crawl) act(ctx context.Context, p *page) (deed, error) {
	choices := slices.DeleteFunc(slices.Clone(p.controls), func(each control) bool {
		// Chrome draws the list of a native select outside the page.
		return each.tag == "select" || each.states["disabled"] == "true" || each.attributes["type"] == "color" || each.attributes["target"] == "_blank" ||
			offLimits.MatchString(each.name+each.seenText()+each.attributes["href"]) || !sameSite(each.attributes["href"], p.url)
	})
	roll, panes := c.random.IntN(100), p.panes()
	switch {
	case roll < 10 && len(panes) > 0:
		pane := panes[c.random.IntN(len(panes))]
		c.trail = append(c.trail, fmt.Sprintf("wheel at %.0f", pane.place))
		return deed{}, turnWheel(ctx, p.session, pane.place, pane.place.height())
	case roll < 20 || len(choices) == 0:
		key := keys[c.random.IntN(len(keys))]
		c.trail = append(c.trail, "press "+key)
		result, err := c.Subject.Press(key)
		return deed{result: result}, err
	}
	sort := func(each control) string { return each.role + each.attributes["class"] }
	label := func(each control) string { return digits.ReplaceAllString(each.name+each.seenText(), "") }
	c.random.Shuffle(len(choices), func(i, j int) { choices[i], choices[j] = choices[j], choices[i] })
	chosen := slices.MinFunc(choices, func(a, b control) int {
		return c.tried[sort(a)] + 3*c.tried[label(a)] - c.tried[sort(b)] - 3*c.tried[label(b)]
	})
	c.tried[sort(chosen)]++
	c.tried[label(chosen)]++
	x, y := chosen.place.centre()
	c.trail = append(c.trail, fmt.Sprintf("click %s %s at %.0f,%.0f", chosen.markup(), quote(chosen.name+" "+chosen.seenText()), x, y))
	result, err := c.Subject.ClickAt(x, y)
	return deed{chosen.node, result}, err
}

// judgeResult compares what was said of an action with the page before it, and with the page once it stands still.
func (v *verdicts) judgeResult(did deed, before, after *page) {
	old := before.facts()
	// A toast that goes and a clock that ticks are no effect of the action, so only what is new in words counts.
	news := slices.DeleteFunc(after.facts(), func(fact string) bool {
		return slices.ContainsFunc(old, func(was string) bool { return digits.ReplaceAllString(was, "") == digits.ReplaceAllString(fact, "") })
	})
	if strings.Contains(did.result.Summary, "Nothing changed") {
		// Any click puts the focus on what was clicked, which is news only in a field.
		if now := after.focused(); now != nil && (before.focused() == nil || now.id != before.focused().id) {
			if clicked := did.target != nil && after.byID[did.target.id] != nil && after.byID[did.target.id].within(now); (!clicked && did.target == nil) || now.states["editable"] != "" {
				news = append(news, "the focus is on "+now.markup())
			}
		}
		v.check(FalseNothing, len(news) == 0, "%s, but: %s", quote(did.result.Summary), quote(strings.Join(news, "; ")))
	}
	said, later := squeeze(did.result.View), squeeze(v.view)
	late := slices.DeleteFunc(news, func(fact string) bool {
		return strings.Contains(said, squeeze(fact)) || !strings.Contains(later, squeeze(fact))
	})
	warned := strings.Contains(did.result.Summary, "wait if something is missing")
	v.check(Early, len(late) == 0 || warned, "%s came after %s", quote(strings.Join(late, "; ")), quote(did.result.Summary))
}

func (p *page) focused() *node {
	for _, n := range p.nodes {
		if n.states["focused"] == "true" && n.role != "RootWebArea" {
			return n
		}
	}
	return nil
}

// pane is something that a wheel can scroll down.
type pane struct {
	name  string
	place box
}

func (p *page) panes() (panes []pane) {
	const worthScrolling = 150
	if p.pageRoom > worthScrolling {
		panes = append(panes, pane{"page", screen})
	}
	for _, n := range p.nodes {
		if place := n.box.meet(screen); n.room > worthScrolling && place.height() > 60 && n.seenText() != "" {
			panes = append(panes, pane{n.markup(), place})
		}
	}
	return panes
}

func turnWheel(ctx context.Context, s *devtools.Session, over box, distance float64) error {
	x, y := over.centre()
	wheel := cdp.Command[map[string]any, cdp.Empty]{Method: "Input.dispatchMouseEvent"}
	_, err := await(ctx, devtools.Send(s, wheel, map[string]any{"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": distance}))
	time.Sleep(quietTime)
	return err
}

// judgeOutOfSight scrolls each new pane far down and back, and asks for the texts that a person saw down there.
func (c *Crawl) judgeOutOfSight(ctx context.Context, v *verdicts, p *page, reading string) error {
	const distance = 2500
	for _, each := range p.panes() {
		key := "pane " + p.url + each.name
		c.tried[key]++
		if c.tried[key] > 1 {
			continue
		}
		if err := turnWheel(ctx, p.session, each.place, distance); err != nil {
			return err
		}
		below, err := capture(ctx, p.session)
		if err != nil {
			return err
		}
		if err := turnWheel(ctx, p.session, each.place, -distance); err != nil {
			return err
		}
		var texts []*node
		for _, n := range below.seenTexts() {
			// What the pointer or the scrolling itself brings up, such as a tooltip or "Back to top", was not there to be found.
			afloat := n.closest(func(outer *node) bool {
				return outer.style["position"] == "fixed" && outer.box.area() < each.place.area() || outer.role == "tooltip"
			})
			if was := p.byID[n.id]; (was == nil || was.text != n.text || (!was.seen && was.box.meet(each.place).area() == 0 && was.style != nil)) && afloat == nil && n.box.meet(each.place).area() > 0 {
				texts = append(texts, &node{text: n.text, parent: n.parent})
			}
		}
		c.trail = append(c.trail, "look down "+each.name)
		if !saysPartial.MatchString(reading) {
			v.judgeReading(texts, reading)
		}
		return c.judgeFinding(ctx, v, texts)
	}
	return nil
}
