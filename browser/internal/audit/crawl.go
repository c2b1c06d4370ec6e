package audit

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"webagent/browser/internal/devtools"
	"webagent/internal/text/tokens"
)

const (
	// visitLength is how many actions follow the opening of a start page.
	visitLength = 12
	// quietTime is how long a page has to stand still before it is judged.
	quietTime  = 250 * time.Millisecond
	findsAsked = 2
)

// Result is what a model is told after an action.
type Result struct{ Summary, View string }

// Subject is webagent, as far as the audit uses it.
type Subject interface {
	// Session is the current tab's.
	Session() *devtools.Session
	// Open leaves one tab, with no dialog, at the address.
	Open(address string) error
	View() (string, error)
	// Nodes says which nodes of the top document the refs name.
	Nodes(refs []string) map[string]cdp.BackendNodeID
	Find(text string) (string, error)
	// Read returns all the parts as one.
	Read() (string, error)
	ClickAt(x, y float64) (Result, error)
	Press(key string) (Result, error)
	// Drift says how the page model differs from a reading from scratch.
	Drift() ([]string, error)
}

// Finding is a state in which something was wrong.
type Finding struct {
	State         int
	URL           string
	Trail         []string // The actions that led there.
	View, Reading string
	Picture       []byte // A PNG.
	Faults        []Fault
}

// Crawl clicks through an app. It chooses by Chrome's account of each page, so that a change to webagent does not change its way.
type Crawl struct {
	Subject Subject
	// Pages are where visits start.
	Pages []string
	Seed  uint64
	// States is how many distinct states to judge. The crawl gives up after four times as many actions.
	States int
	Found  func(Finding)

	random *rand.Rand
	tally  Tally
	judged map[string]bool
	tried  map[string]int
	trail  []string
}

var errRestless = errors.New("the page does not stand still")

// Run returns what it counted. A page that cannot be judged only ends that visit.
func (c *Crawl) Run(ctx context.Context) (Tally, error) {
	c.random, c.judged, c.tried = rand.New(rand.NewPCG(c.Seed, 0)), map[string]bool{}, map[string]int{}
	c.tally.Add(Tally{})
	var last error
	for visit := 0; c.tally.States < c.States && visit*visitLength < c.States*4 && ctx.Err() == nil; visit++ {
		// Each start page gets its share, however few states are wanted.
		last = c.visit(ctx, c.Pages[visit%len(c.Pages)], min(c.States, c.tally.States+max(3, c.States/len(c.Pages))))
	}
	if c.tally.States > 0 {
		last = ctx.Err()
	}
	return c.tally, last
}

func (c *Crawl) visit(ctx context.Context, address string, until int) error {
	c.trail = []string{"open " + address}
	if err := c.Subject.Open(address); err != nil {
		return err
	}
	var before *page
	var did deed
	for range visitLength + 1 {
		p, view, err := c.look(ctx)
		if err != nil {
			return err
		}
		if !sameSite(p.url, address) {
			return nil
		}
		v := &verdicts{tally: &c.tally, view: view}
		if did.result.Summary != "" {
			v.judgeResult(did, before, p)
		}
		if drift, err := c.Subject.Drift(); err == nil {
			v.check(Drifted, len(drift) == 0, "%s", drift)
		}
		moves := len(c.trail)
		reading, err := c.judge(ctx, v, p)
		if len(v.faults) > 0 {
			c.Found(Finding{c.tally.States, p.url, slices.Clone(c.trail), view, reading, p.picture, v.faults})
		}
		if err != nil || c.tally.States >= until {
			return err
		}
		if len(c.trail) > moves || v.searched {
			if p, _, err = c.look(ctx); err != nil { // Judging has scrolled the page.
				return err
			}
		}
		if did, err = c.act(ctx, p); err != nil {
			return err
		}
		before = p
	}
	return nil
}

func sameSite(a, b string) bool {
	base, _ := url.Parse(b)
	u, err := base.Parse(a)
	return err == nil && u.Host == base.Host
}

// look returns Chrome's account and webagent's view of one and the same moment.
func (c *Crawl) look(ctx context.Context) (*page, string, error) {
	for range 6 {
		time.Sleep(quietTime)
		view, err := c.Subject.View()
		if err != nil {
			return nil, "", err
		}
		p, err := capture(ctx, c.Subject.Session())
		if err != nil {
			return nil, "", err
		}
		if again, err := c.Subject.View(); err != nil || again == view {
			return p, view, err
		}
	}
	return nil, "", errRestless
}

// judge counts a state, unless it has been counted before.
func (c *Crawl) judge(ctx context.Context, v *verdicts, p *page) (reading string, err error) {
	state := strings.Join(p.facts(), "\n")
	if c.judged[state] {
		return "", nil
	}
	c.judged[state] = true
	if reading, err = c.Subject.Read(); err != nil {
		return "", err
	}
	c.tally.States++
	c.tally.ViewTokens = append(c.tally.ViewTokens, tokens.Estimate(v.view))
	v.judgeControls(p, v.view, c.refsOf(p, v.view))
	v.judgeUnseen(p, v.view)
	v.judgeGaps(p, reading)
	v.judgeOrder(p, newPassage("the view", withoutElements(v.view, true), p))
	v.judgeOrder(p, newPassage("read", reading, p))
	texts := p.seenTexts()
	if err := c.judgeFinding(ctx, v, v.judgeReading(texts, reading), texts); err != nil {
		return reading, err
	}
	return reading, c.judgeOutOfSight(ctx, v, p, reading)
}

func (c *Crawl) refsOf(p *page, view string) map[*node]*claim {
	claims := claimsIn(view)
	var refs []string
	for _, each := range claims {
		refs = append(refs, each.ref)
	}
	ids, said := c.Subject.Nodes(refs), map[*node]*claim{}
	for _, each := range claims {
		if n := p.byID[ids[each.ref]]; n != nil && (said[n] == nil || said[n].role == "scrollable") {
			said[n] = each
		}
	}
	return said
}

// judgeFinding looks for a few texts of each list. The choice does not draw on the crawl's own random numbers.
func (c *Crawl) judgeFinding(ctx context.Context, v *verdicts, lists ...[]*node) error {
	random := rand.New(rand.NewPCG(c.Seed, uint64(c.tally.States)))
	for _, texts := range lists {
		for _, i := range random.Perm(len(texts))[:min(len(texts), findsAsked)] {
			phrase := phraseOf(texts[i])
			answer, err := c.Subject.Find(phrase)
			if err != nil {
				return err
			}
			v.searched = v.searched || strings.Contains(answer, "scrolled")
			// A toast may have gone in the meantime.
			denied := strings.HasPrefix(answer, "No match") && (texts[i].style == nil || !c.hasGone(ctx, texts[i]))
			v.check(FalseNoMatch, !denied, "%s %s: %s", texts[i].markup(), quote(phrase), answer)
		}
	}
	return nil
}

func (c *Crawl) hasGone(ctx context.Context, n *node) bool {
	now, err := capture(ctx, c.Subject.Session())
	return err != nil || !slices.ContainsFunc(now.seenTexts(), func(each *node) bool { return each.text == n.text })
}

var digits = regexp.MustCompile(`\d+`)

// facts lists what a person would call the state of the page.
func (p *page) facts() []string {
	facts := []string{p.url}
	for _, n := range p.seenTexts() {
		facts = append(facts, fold(n.text))
	}
	for _, c := range p.controls {
		facts = append(facts, fmt.Sprint(c.role, " ", c.name, " ", c.value, " ", c.states["checked"], c.states["expanded"], c.states["selected"], c.states["pressed"]))
	}
	return facts
}
