// Command loops compares webagent's loop detector with other agents' rules.
//
//	go run ./benchmarks/loops [TRACES.jsonl]
//
// Without a file it plays its own scenarios. With one, it counts the failed and successful runs on which each rule fires.
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"

	"webagent/internal/text/textfile"

	"webagent/planner"
	"webagent/report"
)

// rule returns the steps, from 1, at which it would first warn and stop. 0 is never.
type rule struct {
	name  string
	judge func(report.Recording) (warn, stop int)
}

var rules = []rule{{"webagent", webagent}, {"Cline", cline}, {"Gemini CLI", geminiCLI}, {"OpenHands", openHands}, {"browser-use", browserUse}}

func webagent(run report.Recording) (warn, stop int) {
	for _, guidance := range report.Diagnose(run).Guidance {
		warn = cmp.Or(warn, guidance.Step)
		if guidance.Kind == planner.Terminate {
			stop = guidance.Step
		}
	}
	return warn, stop
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		playScenarios()
		return
	}
	source, err := textfile.OpenStream(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	defer source.Close()
	var runs []report.Recording
	for run, err := range report.ReadRecordings(os.Args[1], source) {
		if err != nil || run.Success == nil || len(run.Before) != len(run.Steps) {
			log.Fatal(cmp.Or(err, fmt.Errorf(`%s needs "success" and the "page" of each step`, run.ID)))
		}
		runs = append(runs, run)
	}
	tabulate(runs, "failed", "successful")
}

func tabulate(runs []report.Recording, bad, good string) {
	failed := len(slices.DeleteFunc(slices.Clone(runs), func(run report.Recording) bool { return *run.Success }))
	fmt.Printf("| Rule | Warns or stops: %s (%d) | %s (%d) | Stops: %[1]s | %[3]s |\n|---|---|---|---|---|\n", bad, failed, good, len(runs)-failed)
	for _, r := range rules {
		warned, stopped := map[bool]int{}, map[bool]int{}
		for _, run := range runs {
			warn, stop := r.judge(run)
			warned[*run.Success] += min(1, warn+stop)
			stopped[*run.Success] += min(1, stop)
		}
		fmt.Printf("| %s | %d | %d | %d | %d |\n", r.name, warned[false], warned[true], stopped[false], stopped[true])
	}
}

func playScenarios() {
	fmt.Print("| Step of the first warning / of the stop |")
	for _, r := range rules {
		fmt.Print(" ", r.name, " |")
	}
	fmt.Println("\n|---|---|---|---|---|---|")
	var runs []report.Recording
	for _, s := range scenarios {
		runs = append(runs, s.run())
		fmt.Print("| ", s.name, " |")
		for _, r := range rules {
			warn, stop := r.judge(runs[len(runs)-1])
			step := func(n int) string {
				if n == 0 {
					return "–"
				}
				return strconv.Itoa(n)
			}
			fmt.Printf(" %s / %s |", step(warn), step(stop))
		}
		fmt.Println()
	}
	fmt.Println()
	tabulate(runs, "loops", "healthy")
}
