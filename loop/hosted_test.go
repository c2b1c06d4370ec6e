package loop

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"webagent/internal/testkit/testsite"
	"webagent/model"
)

// keeper is a model whose server needs each request to extend the last.
type keeper struct{ *script }

func (keeper) KeepsPages() bool { return true }

func keepingRig(t *testing.T, settings Settings, replies ...reply) *rig {
	r := newRig(t, stepper+testsite.Repeat(25, "<p>Table %d stands by the window, and has room for four guests and a dog.</p>"), Config{Settings: settings}, replies...)
	r.config.Model = keeper{r.script}
	return r
}

var more = calls(`click {"ref":"e1"}`)

func TestEachRequestExtendsTheLastWhereThatIsNeeded(t *testing.T) {
	r := keepingRig(t, Settings{MaxSteps: 4}, more, fails(model.TooLong), more, talks("Hm"), more, done)
	r.ends(Succeeded, 4)
	sent := slices.Delete(slices.Clone(r.requests[:5]), 1, 2)
	for i, request := range sent[1:] {
		if before := sent[i].Messages; !request.Lasting || !reflect.DeepEqual(request.Messages[:len(before)], before) {
			t.Fatalf("request %d does not extend the one before:\n%s", i+2, request.whole())
		}
	}
	holds(t, sent[1].last(), "- Guests: 1\n+ Guests: 2\n", "!Table 9", "</page>")
	holds(t, sent[3].last(), "The page is as before, and", "!Guests")
	holds(t, r.requests[5].whole(), "Guests: 4", "Table 9", "!as before")
	r.next(StepStarted)
	holds(t, r.next(StepStarted).Text, "Guests: 2", "Table 9")
}

func TestKeptPagesGoFirstWhenRoomIsShort(t *testing.T) {
	r := keepingRig(t, Settings{ContextWindow: 5000}, append(slices.Repeat([]reply{more}, 14), done)...)
	r.ends(Succeeded, 15)
	for _, request := range r.requests {
		if requestSize(request.Request) > 5000 || !strings.Contains(request.whole(), "Table 9") {
			t.Fatalf("this request is too long, or has differences from no page:\n%s", request.whole())
		}
	}
	if c := r.next(Compacted).Compaction; c == nil || c.Summarised > 0 || c.After >= c.Before {
		t.Errorf("the compaction was %+v", c)
	}
}

func TestADifferenceLeadsFromOnePageToTheNext(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "- a", "+ b", "  c", "…", "d"}), 0, 12)
		before, now := lines.Draw(t, "before"), lines.Draw(t, "now")
		view := func(lines []string) string {
			return strings.Join(slices.Concat([]string{"<page>"}, lines, []string{"</page>"}), "\n")
		}
		_, body, _ := strings.Cut(strings.TrimSuffix(pageDifference(view(before), view(now)), "</page>"), "<page>\n")
		counts := map[string]int{}
		for _, line := range before {
			counts[line]++
		}
		for line := range strings.Lines(body) {
			counts[strings.TrimSuffix(line[2:], "\n")] += map[string]int{"+ ": 1, "- ": -1}[line[:2]]
		}
		for _, line := range now {
			counts[line]--
		}
		for line, count := range counts {
			if count != 0 {
				t.Fatalf("%q is out by %d after\n%s", line, count, body)
			}
		}
	})
}

func TestARefusalOrAFilterEndsTheRunAtOnce(t *testing.T) {
	for cause, status := range map[model.Cause]Status{model.Refused: Failed, model.Filtered: Errored} {
		holds(t, newRig(t, stepper, Config{}, fails(cause)).ends(status, 0).Reason, "it broke")
		afterACall := func(a asked) (model.Reply, error) { _, _ = click("More")(a); return fails(cause)(a) }
		r := newRig(t, stepper, Config{}, afterACall)
		r.ends(status, 1)
		r.reported("2")
	}
}

func TestALimitOnCostHoldsOrSaysThatItCannot(t *testing.T) {
	costly := func(a asked) (model.Reply, error) {
		reply, err := click("More")(a)
		reply.Usage.Cost = 0.3
		return reply, err
	}
	limited := Config{Settings: Settings{MaxCost: 0.5}}
	holds(t, newRig(t, stepper, limited, costly, costly, talks("Two")).ends(OutOfBudget, 2).Reason, "cost 0.6, and the limit is 0.5")
	holds(t, fmt.Sprint(newRig(t, stepper, limited, click("More")).ends(Errored, 1).Reason), "--prices")
}
