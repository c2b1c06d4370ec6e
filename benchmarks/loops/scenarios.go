package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"strings"

	"webagent/report"
)

const scenarioSteps = 36

// step is a line of the trace format: the page is the one before the action.
type step struct {
	URL    string            `json:"url"`
	Page   string            `json:"page"`
	Noise  []string          `json:"noise"`
	Kind   string            `json:"kind"`
	Action string            `json:"action"`
	Target string            `json:"target"`
	Args   map[string]string `json:"args"`
	Result string            `json:"result"`
	Error  string            `json:"error"`
}

type scenario struct {
	name    string
	healthy bool
	step    func(i int) step
}

func (s scenario) run() report.Recording {
	var steps []step
	for i := range scenarioSteps {
		steps = append(steps, s.step(i))
	}
	line, _ := json.Marshal(map[string]any{"id": s.name, "success": s.healthy, "steps": steps})
	for run, err := range report.ReadRecordings(s.name, bytes.NewReader(line)) {
		if err != nil {
			log.Fatal(err)
		}
		return run
	}
	return report.Recording{}
}

// word returns a different word without digits for each number.
func word(i int) string { return strings.Repeat(string(rune('a'+i%26)), 3) + strings.Repeat("z", i/26) }

func click(page, target string) step { return step{Page: page, Action: "click", Target: target} }

func search(page, text string) step {
	return step{Page: page, Action: "type", Target: `searchbox "Search"`, Args: map[string]string{"text": text}}
}

func wait(page string) step {
	return step{Page: page, Kind: "wait", Action: "wait", Args: map[string]string{"seconds": "3"}}
}

// withClock adds a line that changes by itself, marked as the browser's observer would mark it.
func withClock(i int, s step) step {
	s.Noise = []string{fmt.Sprintf("\n12:00:%02d", i)}
	s.Page += s.Noise[0]
	return s
}

var scenarios = []scenario{
	{"Dead button", false, func(int) step { return click("Profile", "Save") }},
	{"Dead button beside a clock", false, func(i int) step { return withClock(i, click("Profile", "Save")) }},
	{"Error with a fresh reference", false, func(i int) step { return click(fmt.Sprintf("Payment failed, reference %x", 90000+i*977), "Pay") }},
	{"A different dead button each time", false, func(i int) step { return click("Reports", word(i)) }},
	{"Toggle beside a clock", false, func(i int) step { return withClock(i, click(word(i%2), "Menu")) }},
	{"Circle of three pages", false, func(i int) step { return click(word(i%3), word(i%3)) }},
	{"Circle of eight pages", false, func(i int) step { return click(word(i%8), word(i%8)) }},
	{"Wandering among known pages", false, func(i int) step { return click(word(i*i%7), word(i)) }},
	{"Repeats with probes between", false, func(i int) step {
		return []step{click("Profile", "Save"), {Page: "Profile", Kind: "probe", Action: "find", Args: map[string]string{"text": word(i)}, Result: "Found:\n" + word(i)}}[i%2]
	}},
	{"Rephrased search", false, func(i int) step { return search("No results for "+word(max(0, i-1))+" kettle", word(i)+" kettle") }},
	{"Reloading with a cache buster", false, func(i int) step {
		url := func(i int) string { return fmt.Sprint("/status?t=", 1900000000000+i) }
		return step{URL: url(i), Page: "Pending", Action: "navigate", Args: map[string]string{"url": url(i + 1)}}
	}},
	{"Endless waiting", false, func(int) step { return wait("Loading") }},

	{"Paging", true, func(i int) step { return click(word(i), "Next") }},
	{"Stepper beside a clock", true, func(i int) step { return withClock(i, click(fmt.Sprint("Guests: ", i), "More")) }},
	{"Deleting rows", true, func(i int) step { return click(strings.Repeat("Row\n", 50-i), "Delete") }},
	{"Long form", true, func(i int) step {
		return step{Page: strings.Repeat("none\n", i), Action: "type", Target: word(i), Args: map[string]string{"text": "none"}}
	}},
	{"List, detail, back", true, func(i int) step { return []step{click("List", word(i)), {Page: word(i), Action: "back"}}[i%2] }},
	{"The same steps for many items", true, func(i int) step {
		return click(fmt.Sprint(20-i/3, " left, ", word(i%3)), []string{"Open first", "Approve", "Confirm"}[i%3])
	}},
	{"Progress bar", true, func(i int) step { return wait(fmt.Sprint(i*2, "%")) }},
	{"A retry on each page", true, func(i int) step { return click(word(i/2), "Continue") }},
	{"Looking up many orders", true, func(i int) step { return search(fmt.Sprint("Shipped: order ", i), fmt.Sprint("order ", i+1)) }},
	{"Reading a long page", true, func(i int) step {
		return step{Page: word(i), Action: "scroll", Args: map[string]string{"direction": "down"}}
	}},
}
