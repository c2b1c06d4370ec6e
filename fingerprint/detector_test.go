package fingerprint

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func click(target, page string) Step {
	return Step{Kind: Act, Action: "click", Target: fmt.Sprintf("button %q", target), Page: &Page{Text: page}}
}

func typed(field, text, page string) Step {
	return Step{Kind: Act, Action: "type", Target: field, Args: map[string]string{"text": text}, Page: &Page{URL: "/?q=" + text, Text: page}}
}

func probe(query, result string) Step {
	return Step{Kind: Probe, Action: "find", Args: map[string]string{"text": query}, Result: result}
}

func pause(length time.Duration, page string) Step {
	return Step{Kind: Wait, Action: "wait", Waited: length, Page: &Page{Text: page}}
}

var words = strings.Fields("alder birch cedar dogwood elm fir ginkgo hazel ironwood juniper katsura larch maple nutmeg oak pine quince rowan spruce teak")

// climb plays steps from the page "home", and returns the step at which each level was first reached.
func climb(config Config, steps int, next func(i int) Step) (first [Stuck + 1]int, last Verdict) {
	d := New(config, Of(Page{Text: "home"}))
	for i := 0; i < steps && first[Stuck] == 0; i++ {
		v := d.Observe(next(i))
		for level := Suspect; level <= v.Level; level++ {
			if first[level] == 0 {
				first[level], last = i+1, v
			}
		}
	}
	return first, last
}

func TestLoops(t *testing.T) {
	for _, c := range []struct {
		name           string
		next           func(i int) Step
		suspect, stuck int
		pattern        Pattern
		evidence       string
	}{
		{"a dead button", func(int) Step { return click("Save", "home") }, 3, 5, Repeat, `clicked button "Save" 5 times and the page never changed`},
		{"one error from different actions", func(i int) Step {
			return Step{Kind: Act, Action: "click", Target: words[i], Error: fmt.Sprintf("no element e%d", i)}
		}, 3, 5, SameError, "same error 5 times"},
		{"different dead buttons", func(i int) Step { return click(words[i], "home") }, 6, 10, NoEffect, "never changed"},
		{"a toggle", func(i int) Step { return click("Menu", []string{"open", "home"}[i%2]) }, 4, 8, Cycle, "circle"},
		{"a long cycle", func(i int) Step { return click("Next", words[i%15]) }, 24, 28, Cycle, "circle"},
		{"wandering", func(i int) Step { return click(fmt.Sprint("link ", i), words[i*i%7]) }, 12, 14, Wander, "already seen"},
		{"repeats between probes", func(i int) Step {
			return []Step{click("Save", "home"), probe(words[i], "1 match:\n"+words[i])}[i%2]
		}, 5, 9, Repeat, "Save"},
		{"the same probe", func(int) Step { return probe("price", "1 match:\n€4") }, 3, 6, Repeat, "learnt nothing new"},
		{"probes that find nothing", func(i int) Step { return probe(words[i], "No match for "+words[i]) }, 8, 12, Inaction, "looking"},
		{"a rephrased search", func(i int) Step {
			return typed(`textbox "Suche"`, words[i]+" kettle", "No results for "+words[i]+" kettle")
		}, 4, 11, Rephrase, "other words"},
		{"a rephrased search in two steps", func(i int) Step {
			query, previous := words[i/2]+" kettle", words[max(0, i/2-1)]+" kettle"
			return []Step{typed(`searchbox "Shop"`, query, query+"\nKeine Treffer: "+previous), click("Go", query+"\nKeine Treffer: "+query)}[i%2]
		}, 7, 12, Rephrase, "other words"},
		{"an error with a fresh reference", func(i int) Step {
			return click("Pay", fmt.Sprintf("Something went wrong (try %d, ref a%df)", i, i*977))
		}, 4, 6, Repeat, "Pay"},
		{"an alert with a fresh id", func(i int) Step {
			line := fmt.Sprintf("Noe gikk galt: 7f3a%04d", i)
			return Step{Kind: Act, Action: "click", Page: &Page{Text: line, Notices: []string{line}}}
		}, 4, 6, Repeat, "never changed"},
		{"a fresh id anywhere", func(i int) Step { return click("Go", fmt.Sprintf("Ticket 3fa9%04x-11ee-4c2b", i*37)) }, 4, 6, Repeat, "Go"},
		{"errors that pile up", func(i int) Step { return click("Add", strings.Repeat("Invalid size\n", i+1)) }, 4, 6, Repeat, "Add"},
		{"a passing error", func(i int) Step {
			return Step{Kind: Act, Action: "click", Result: fmt.Sprint("Request failed: ", i)}
		}, 3, 6, Repeat, "never changed"},
		{"cache-busting addresses", func(i int) Step {
			return Step{Kind: Act, Action: "click", Page: &Page{URL: fmt.Sprintf("/list?_=%d&r=0.%d", 1700000000+i, i*7919), Text: "home"}}
		}, 4, 6, Repeat, "never changed"},
		{"endless waiting", func(int) Step { return pause(10*time.Second, "home") }, 3, 5, Waiting, "waited 50 s"},
		{"endless polling", func(i int) Step { return []Step{pause(5*time.Second, "home"), click("Refresh", "home")}[i%2] }, 11, 15, Waiting, "waited"},
		{"only planning", func(int) Step { return Step{Kind: Think, Action: "plan"} }, 8, 12, Inaction, "planning"},
	} {
		t.Run(c.name, func(t *testing.T) {
			first, v := climb(Config{}, 60, c.next)
			if first[Suspect] != c.suspect || first[Stuck] != c.stuck || v.Pattern != c.pattern || !strings.Contains(v.Evidence, c.evidence) {
				t.Errorf("levels at %v: %s, %s", first[1:], v.Pattern, v.Evidence)
			}
		})
	}
}

func TestHealthyRuns(t *testing.T) {
	for name, c := range map[string]struct {
		steps int
		next  func(i int) Step
	}{
		"a stepper":             {300, func(i int) Step { return click("More", fmt.Sprint("Guests: ", i)) }},
		"paging there and back": {39, func(i int) Step { return click([]string{"Next", "Previous"}[i/20], words[min(i, 38-i)]) }},
		"list, detail and back": {40, func(i int) Step { return []Step{click(words[i/2], words[i/2]), click("Back", "home")}[i%2] }},
		"a retry or two":        {3, func(i int) Step { return click("Send", []string{"Busy", "Busy", "Sent"}[i]) }},
		"numbered searches": {20, func(i int) Step {
			return typed(`searchbox "Orders"`, fmt.Sprint("order ", i), fmt.Sprint("Shipped: order ", i))
		}},
		"similar entries": {20, func(i int) Step {
			return typed(`textbox "Email"`, words[i]+"@shop.test", "Invited "+words[i]+"@shop.test")
		}},
		"searches with results": {20, func(i int) Step {
			return typed(`searchbox "Shop"`, words[i]+" table", fmt.Sprint(words[i], " table €", i))
		}},
		"a log of errors": {20, func(i int) Step {
			return click("Next", strings.ReplaceAll("a error #\n"+strings.Join(words, " error #\n"), "#", fmt.Sprint(i)))
		}},
		"reading part by part": {20, func(i int) Step { return probe("", "Part:\n"+words[i]) }},
		"a time picker in a status line": {20, func(i int) Step {
			line := fmt.Sprintf("At 09:%02d:00 for $10%02d.00", i, i)
			return Step{Kind: Act, Action: "click", Page: &Page{Text: line, Notices: []string{line}}}
		}},
		"counting failures down":         {20, func(i int) Step { return click("Clear one", fmt.Sprint("Failed jobs: ", 30-i)) }},
		"the same confirmation for many": {20, func(i int) Step { return Step{Kind: Act, Action: "click", Place: words[i], Confirmed: true} }},
		"looking up similar products": {20, func(i int) Step {
			return typed(`searchbox "Stock"`, words[i]+" seedling", "Stock\n"+words[i]+" seedling: available")
		}},
		"downloads":               {20, func(int) Step { return Step{Kind: Act, Action: "click", Progress: true} }},
		"passing confirmations":   {20, func(i int) Step { return Step{Kind: Act, Action: "click", Result: "Sent to " + words[i]} }},
		"a bar that moves":        {50, func(i int) Step { return pause(20*time.Second, fmt.Sprint(i, "%")) }},
		"polling within patience": {10, func(i int) Step { return []Step{pause(5*time.Second, "home"), click("Refresh", "home")}[i%2] }},
		"the same route for many items": {120, func(i int) Step {
			if i%8 == 7 {
				return typed(`textbox "Name"`, words[i/8], "Saved "+words[i/8])
			}
			return click(fmt.Sprint("menu ", i%8), fmt.Sprint("level ", i%8))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			if first, v := climb(Config{}, c.steps, c.next); first[Suspect] != 0 {
				t.Errorf("at step %d: %s", first[Suspect], v.Evidence)
			}
		})
	}
}

func TestSomeSignsNeverGoBeyondSuspicion(t *testing.T) {
	for pattern, next := range map[Pattern]func(int) Step{
		Drift:    func(i int) Step { return Step{Kind: Act, Action: "scroll", Page: &Page{Look: uint64(i)}} },
		Rephrase: func(i int) Step { return typed(`searchbox "Shop"`, words[i], "No results for "+words[i]) },
	} {
		if first, v := climb(Config{}, 20, next); first[Suspect] == 0 || first[Stalled] != 0 || v.Pattern != pattern {
			t.Errorf("%s: levels at %v, %s", pattern, first, v.Pattern)
		}
	}
}

func TestGoingBackAndForwardOnceIsNotStopped(t *testing.T) {
	first, _ := climb(Config{}, 24, func(i int) Step {
		return click([]string{"Next", "Previous", "Next"}[i/8], words[[]int{i, 14 - i + 1, i - 15}[i/8]])
	})
	if first[Stalled] != 0 {
		t.Errorf("levels at %v", first)
	}
}

func TestThresholdsAreSettings(t *testing.T) {
	if first, _ := climb(Config{Repeats: 5}, 20, func(int) Step { return click("Save", "home") }); first != [...]int{0, 5, 6, 7} {
		t.Errorf("levels at %v", first)
	}
	for _, bad := range []Config{{Repeats: 1}, {Idle: 1}, {Window: 5}, {Window: 5000}, {Patience: -1}} {
		if bad.Validate() == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
}

func TestOnlyWhatLedNowhereFromHereIsFruitless(t *testing.T) {
	home := Of(Page{Text: "home"})
	d := New(Config{}, home)
	d.Observe(click("Save", "home"))
	if d.Fruitless(home, click("Save", "")) == "" || d.Fruitless(home, click("Draft", "")) != "" || d.Fruitless(home+1, click("Save", "")) != "" {
		t.Error("the wrong pairs are fruitless")
	}
	d.Observe(click("Draft", "saved"))
	if d.Fruitless(home, click("Save", "")) != "" {
		t.Error("progress did not clear the record")
	}
}

func anyStep(t *rapid.T) Step {
	short := rapid.SampledFrom(words[:4])
	return Step{
		Kind: rapid.SampledFrom([]Kind{Act, Act, Probe, Wait, Think}).Draw(t, "kind"), Action: short.Draw(t, "action"), Target: short.Draw(t, "target"),
		Args: map[string]string{"text": rapid.SampledFrom([]string{"", "red mug", "red cup"}).Draw(t, "text")}, Page: &Page{Text: short.Draw(t, "page")},
		Error: rapid.SampledFrom([]string{"", "", "failed"}).Draw(t, "error"), Waited: time.Duration(rapid.IntRange(0, 60).Draw(t, "seconds")) * time.Second,
	}
}

func TestARunThatAlwaysReachesNewStateIsNeverStopped(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first, v := climb(Config{}, rapid.IntRange(1, 150).Draw(t, "steps"), func(i int) Step {
			step := anyStep(t)
			step.Page.Text += fmt.Sprint("\nrow ", i)
			return step
		})
		if first[Stalled] != 0 {
			t.Fatal(v.Evidence)
		}
	})
}

func TestAnyRepeatingCycleIsStopped(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cycle := rapid.SliceOfN(rapid.Custom(anyStep), 1, 45).Draw(t, "cycle")
		if rapid.Bool().Draw(t, "every page differs") {
			for i := range cycle {
				cycle[i].Page.Text = fmt.Sprint("page ", i)
			}
		}
		if first, _ := climb(Config{}, 6*len(cycle)+70, func(i int) Step { return cycle[i%len(cycle)] }); first[Stuck] == 0 {
			t.Fatalf("levels at %v", first)
		}
	})
}

func TestMemoryIsBoundedByTheWindow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		window := rapid.IntRange(12, 30).Draw(t, "window")
		d := New(Config{Window: window}, 0)
		huge := strings.Repeat("x", 5000)
		for range 3 * window {
			step := anyStep(t)
			step.Target, step.Args["text"] = step.Target+huge, step.Args["text"]+huge
			d.Observe(step)
		}
		last := d.window[len(d.window)-1]
		if cap(d.window) > 2*window+8 || len(last.said+last.typed+last.target+last.complaint) > 1000 {
			t.Fatalf("%d records, the last %+v", cap(d.window), last)
		}
	})
}

func TestARecordedRunReplaysTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		live, replay := New(Config{}, 0), New(Config{}, 0)
		for _, step := range rapid.SliceOfN(rapid.Custom(anyStep), 1, 40).Draw(t, "steps") {
			step.Page.Text += " " + step.Args["text"]
			want := live.Observe(step)
			step.Page, step.Seen = nil, &want.Seen
			if got := replay.Observe(step); got.Level != want.Level || got.Evidence != want.Evidence {
				t.Fatalf("got %+v, want %+v", got, want)
			}
		}
	})
}

// BenchmarkStep is the dearest kind of step: typing, which hashes the page twice, with a full window and no progress.
func BenchmarkStep(b *testing.B) {
	var text strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&text, "Order %d from %s Ltd, %d items, shipped on 2030-03-04\n", i, words[i%20], i%9)
	}
	for name, step := range map[string]Step{"click": click("Save", text.String()), "type": typed(`searchbox "Orders"`, "maple", text.String())} {
		b.Run(name, func(b *testing.B) {
			d := New(Config{}, 0)
			for b.Loop() {
				d.Observe(step)
			}
		})
	}
}
