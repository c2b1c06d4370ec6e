// Command browser measures a step of webagent and of its peers on the same pages. Run it with scripts/bench-browser.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os/exec"
	"slices"
	"strings"
	"time"
)

var (
	tools     = flag.String("tools", ".tools", "folder where the peers are installed")
	docs      = flag.String("python-docs", "/usr/share/doc/python3.11/html", "Python's HTML documentation")
	chrome    = flag.String("chrome", "/usr/bin/chromium", "the browser that every agent uses")
	only      = flag.String("only", "", "measure only the agents whose name holds this")
	stepCount = flag.Int("steps", 7, "measured steps on each page, after one to warm up")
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
	tokens int
}

func main() {
	flag.Parse()
	log.SetFlags(0)
	site := serve()
	defer site.Close()
	contenders := slices.DeleteFunc([]contender{
		{name: "webagent", start: startWebagent},
		{name: "Playwright MCP, defaults", start: func() (agent, error) { return startPlaywright() }},
		{name: "Playwright MCP, tuned", start: func() (agent, error) { return startPlaywright("--timeout-settle", "0", "--snapshot-mode", "none") }},
		{name: "agent-browser", start: startAgentBrowser},
		{name: "browser-use, view only", start: startBrowserUse, looksOnly: true},
	}, func(c contender) bool { return !strings.Contains(c.name, *only) })

	fmt.Println("| Step (times webagent's), tokens | TodoMVC | stdtypes.html | 5,000-row table |\n|---|---|---|---|")
	ours := map[string]time.Duration{}
	for _, c := range contenders {
		row := "| " + c.name + " |"
		for _, p := range pages {
			m, err := measure(c, site, p)
			if err != nil {
				log.Printf("%s on %s: %v", c.name, p.path, err)
				row += " failed |"
				continue
			}
			if c.name == "webagent" {
				ours[p.path] = m.median
			}
			row += fmt.Sprintf(" %d ms (%.1f×), %d |", m.median.Milliseconds(), float64(m.median)/float64(ours[p.path]), m.tokens)
		}
		fmt.Println(row)
	}
	if len(ours) > 0 {
		if err := measureOurTargets(site); err != nil {
			log.Print(err)
		}
	}
}

func measure(c contender, site *site, p page) (measurement, error) {
	a, err := c.start()
	if err != nil {
		return measurement{}, err
	}
	defer a.close()
	if err := a.open(site.URL + p.path); err != nil {
		return measurement{}, err
	}
	site.forgetClicks()
	var times []time.Duration
	var view string
	for i := range *stepCount + 1 {
		began := time.Now()
		if view, err = a.step(p.targets[i%len(p.targets)]); err != nil {
			return measurement{}, err
		}
		times = append(times, time.Since(began))
	}
	if !c.looksOnly && !site.sawEveryClick() {
		return measurement{}, fmt.Errorf("the page did not get all %d clicks", len(times))
	}
	tokens, err := countTokens(view)
	return measurement{median(times[1:]), tokens}, err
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
