// Command browser measures a step of webagent and of its peers on the same pages. Run it with scripts/bench-browser.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"webagent/internal/testkit/apps"
)

var (
	tools     = flag.String("tools", ".tools", "folder where the peers are installed")
	docs      = flag.String("python-docs", "/usr/share/doc/python3.11/html", "Python's HTML documentation")
	chrome    = flag.String("chrome", "/usr/bin/chromium", "the browser that every agent uses")
	binary    = flag.String("webagent", "bin/webagent", "the program whose start-up is measured")
	only      = flag.String("only", "", "measure only the agents whose name matches this expression")
	onPage    = flag.String("page", "", "measure steps only on the pages whose title holds this")
	parts     = flag.String("parts", "steps,growth,start,late,prompt", "what to measure")
	stepCount = flag.Int("steps", 9, "measured steps on each page, after two to warm up")
)

const (
	warmUp = 2
	// thinking stands for the time between two steps, in which the browser finishes drawing.
	thinking = 200 * time.Millisecond
	frame    = time.Second / 60
)

// agent is a tool under test. It keeps its latest view, and clicks by a ref from it.
type agent interface {
	open(url string) error
	// step clicks the first element with that name and returns the next view.
	step(name string) (view string, err error)
	close()
}

type contender struct {
	name  string
	start func() (agent, error)
	// looksOnly marks one whose step is its view alone, without the click.
	looksOnly bool
}

type measurement struct {
	median time.Duration
	view   string
}

func main() {
	flag.Parse()
	log.SetFlags(0)
	site := serve()
	defer site.Close()
	measures := map[string]func(site string) error{
		"steps": compareSteps, "growth": measureGrowth, "start": measureStart, "late": withWebagent(measureLateUpdates), "prompt": withWebagent(measurePrompt),
	}
	for part := range strings.SplitSeq(*parts, ",") {
		if measures[part] == nil {
			log.Printf("There is no part called %q.", part)
		} else if err := measures[part](site.URL); err != nil {
			log.Printf("%s: %v", part, err)
		}
		fmt.Println()
	}
}

func compareSteps(site string) error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	contenders := slices.DeleteFunc([]contender{
		{name: "webagent", start: startWebagent},
		{name: "The floor", start: startFloor},
		{name: "Playwright MCP, tuned", start: func() (agent, error) { return startPlaywright("--timeout-settle", "0", "--snapshot-mode", "none") }},
		{name: "Playwright MCP, defaults", start: func() (agent, error) { return startPlaywright() }},
		{name: "agent-browser", start: startAgentBrowser},
		{name: "browser-use, view only", start: startBrowserUse, looksOnly: true},
	}, func(c contender) bool { return !wanted.MatchString(c.name) })

	heading := "| Step (times webagent's), tokens |"
	for _, c := range contenders {
		heading += " " + c.name + " |"
	}
	fmt.Printf("%s\n|%s\n", heading, strings.Repeat("---|", len(contenders)+1))
	for _, p := range pages {
		if !strings.Contains(p.title, *onPage) {
			continue
		}
		if err := compareOn(p, site, contenders); err != nil {
			return err
		}
	}
	return nil
}

func compareOn(p page, site string, contenders []contender) error {
	if i := slices.IndexFunc(apps.All(), func(app apps.App) bool { return app.Name == p.app }); i >= 0 {
		running, err := apps.All()[i].Start(context.Background())
		if err != nil {
			return err
		}
		defer running.Stop()
		site = running.URL
	}
	row := "| " + p.title + " |"
	var first time.Duration
	for i, c := range contenders {
		m, err := measure(c, site, p)
		tokens := 0
		if err == nil {
			tokens, err = countTokens(m.view)
		}
		if err != nil {
			log.Printf("%s on %s: %v", c.name, p.title, err)
			row += " failed |"
			continue
		}
		if i == 0 {
			first = m.median
		}
		row += fmt.Sprintf(" %d ms (%.1f×), %d |", m.median.Milliseconds(), float64(m.median)/float64(first), tokens)
	}
	fmt.Println(row)
	return nil
}

func measure(c contender, site string, p page) (measurement, error) {
	a, err := c.start()
	if err != nil {
		return measurement{}, err
	}
	defer a.close()
	if err := a.open(site + p.path); err != nil {
		return measurement{}, err
	}
	s := &stepper{agent: a, targets: p.targets}
	for range warmUp + *stepCount {
		if err := s.next(); err != nil && (!c.looksOnly || !errors.Is(err, errNoChange)) {
			return measurement{}, err
		}
	}
	return measurement{median(s.times[warmUp:]), s.view}, nil
}

var (
	errNoChange = errors.New("the click changed nothing in the view")
	// fleeting is what a view gains from any click, even one that the page ignores.
	fleeting = regexp.MustCompile(`\[(ref=\w+|e\d+|active)\]|ref=\w+|\s+`)
)

// stepper times an agent's steps, and checks that each view shows the click's effect.
type stepper struct {
	agent
	targets []string
	times   []time.Duration
	view    string
}

func (s *stepper) next() error {
	name := s.targets[len(s.times)%len(s.targets)]
	bare, isFloor := s.agent.(*floor)
	if isFloor {
		if err := bare.aim(name); err != nil {
			return err
		}
	}
	time.Sleep(thinking + rand.N(frame)) // A fixed pause would keep every step at one point between two frames.
	began := time.Now()
	view, err := s.step(name)
	s.times = append(s.times, time.Since(began))
	if err == nil && !isFloor && fleeting.ReplaceAllString(view, "") == fleeting.ReplaceAllString(s.view, "") {
		err = errNoChange
	}
	s.view = view
	return err
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

// countTokens uses OpenAI's o200k tokenizer.
func countTokens(text string) (count int, err error) {
	cmd := exec.CommandContext(context.Background(), "node", "-e",
		`console.log(require('js-tiktoken').getEncoding('o200k_base').encode(require('fs').readFileSync(0, 'utf8')).length)`)
	cmd.Dir, cmd.Stdin = *tools+"/peers", strings.NewReader(text)
	output, err := cmd.Output()
	if err == nil {
		_, err = fmt.Sscan(string(output), &count)
	}
	return count, err
}
