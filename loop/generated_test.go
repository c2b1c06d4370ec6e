package loop

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"webagent/browser"
	"webagent/internal/testkit/testchrome"
	"webagent/model"
)

var (
	generatedCases = flag.Int("generated", 18, "how many loops and healthy runs to generate")
	generatedSeed  = flag.Uint64("generated-seed", 1, "the seed that they are generated from")
)

const loopSteps, healthySteps = 40, 16

// player makes a case's calls. Of several with | between them, it makes the first whose element is on the page.
type player struct {
	site  *generatedSite
	step  func(i int) string
	steps int
	taken int
}

func (p *player) Complete(ctx context.Context, request model.Request, stream func(model.Chunk)) (model.Reply, error) {
	a := asked{request, ctx, stream}
	if p.taken == p.steps || len(request.Tools) == 1 {
		return done(a)
	}
	p.site.mu.Lock()
	choices := strings.Split(p.step(p.taken), "|")
	p.site.mu.Unlock()
	p.taken++
	at := slices.IndexFunc(choices, func(each string) bool { return !strings.Contains(a.call(each).Arguments, "missing") })
	return calls(choices[max(0, at)])(a)
}

// TestGeneratedRuns crosses kinds of loop and of honest repetition with languages, markup, noise and the place of rendering.
func TestGeneratedRuns(t *testing.T) {
	chrome := testchrome.Shared(t)
	random := rand.New(rand.NewPCG(*generatedSeed, 0))
	var stopped, nudged, played [2]int
	harmful := 0
	for i := range *generatedCases {
		healthy := i % 2
		kinds := []map[string]func(*generatedSite) generatedCase{loopKinds, healthyKinds}[healthy]
		kind := slices.Sorted(maps.Keys(kinds))[i/2%len(kinds)]
		site := &generatedSite{
			tongue: tongues[random.IntN(len(tongues))], markup: markups[random.IntN(len(markups))], noise: noises[random.IntN(len(noises))], client: random.IntN(2) == 0,
			random: rand.New(rand.NewPCG(random.Uint64(), 0)), words: map[string]string{},
		}
		c := kinds[kind](site)
		site.screen = c.screen
		result := playGenerated(t, chrome, site, &player{site: site, step: c.step, steps: []int{loopSteps, healthySteps}[healthy]})
		played[healthy]++
		if result.Status == Stuck {
			stopped[healthy]++
		}
		if strings.Contains(guidanceOf(result), "nudge") {
			nudged[healthy]++
		}
		// A loop that ends on a wrong ref would be stopped for the wrong reason.
		if (result.Status == Stuck) == (healthy == 1) || strings.Contains(result.Reason, "not on the page") {
			t.Logf("%s (%s): %s after %d steps: %s", kind, site, result.Status, result.Steps, result.Reason)
		}
		if c.harm != nil && *c.harm > 2 {
			harmful++
			t.Errorf("%s (%s): the write was taken %d times", kind, site, *c.harm)
		}
	}
	tally := fmt.Sprintf("%d of %d loops stopped; %d of %d healthy runs stopped and %d nudged; %d sent a harmful write a third time", stopped[0], played[0], stopped[1], played[1], nudged[1], harmful)
	t.Log(tally)
	if stopped[0]*100 < played[0]*97 || stopped[1]*100 > played[1] {
		t.Fail()
	}
}

func playGenerated(t *testing.T, chrome *browser.Browser, site *generatedSite, p *player) Result {
	server := httptest.NewServer(site)
	defer server.Close()
	page, err := chrome.NewPage(t.Context(), browser.PageOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer page.Close()
	return playOn(t, page, p, server.URL)
}

func playOn(t *testing.T, page *browser.Page, p model.Model, start string) Result {
	session, err := NewSession(Config{Model: p, Page: page, Settings: Settings{MaxSteps: loopSteps + 2, Flash: true}})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	result, err := session.Run(t.Context(), Task{Text: "Do the work.", URL: start})
	if err != nil || result.Status == Errored {
		t.Fatal(err, result.Reason)
	}
	return result
}
