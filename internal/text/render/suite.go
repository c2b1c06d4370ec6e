// Package render writes results as JUnit XML, and as one HTML file that needs nothing else. The viewer shares its parts.
package render

import (
	"fmt"
	"strings"
	"time"
)

// Outcome is what a status counts as.
type Outcome string

// The outcomes. Doubtful is a pass that somebody should look at.
const (
	Good     Outcome = "good"
	Doubtful Outcome = "doubtful"
	Bad      Outcome = "bad"
	Broken   Outcome = "broken"
	NotRun   Outcome = "not-run"
	Live     Outcome = "live"
)

// Suite is all that was run.
type Suite struct {
	Title   string
	Began   time.Time
	Seconds float64
	Cases   []Case
}

// Case is one test.
type Case struct {
	// ID is its anchor in a page.
	ID                 string
	Name, File, Status string
	Facts              []Fact
	Outcome            Outcome
	Seconds            float64
	// Failures have their gist on the first line.
	Failures []string
	Warnings []string
	Steps    []Step
	// Earlier are the tries that failed before it.
	Earlier []Case
	// Attachments are the paths of files that JUnit is to point to.
	Attachments []string
}

// Step is one thing that was done.
type Step struct {
	// ID is its anchor in a page.
	ID               string
	At, Title, Label string
	Depth            int
	Failed           bool
	Unfinished       bool
	// Open shows what is otherwise folded away.
	Open    bool
	Seconds float64
	Details []string
	// Said is what a model wrote beside its calls, and Seen what it had been shown.
	Said, Seen string
	Guidance   []Guidance
	// Removed and Added are lines of a change.
	Removed, Added []string
	Problems       []string
	// Remarks are what happened while its calls ran.
	Remarks []string
	// Screenshot is a JPEG of the page: as the model saw it, or after a step that has no Seen.
	Screenshot []byte
	Evidence   *Evidence
}

// Fact is a value with its name. One without a value is not shown.
type Fact struct{ Name, Value string }

// Guidance is something that a model was told after a step.
type Guidance struct{ Kind, Text string }

// Summary counts the cases by status, such as "3 passed, 1 failed".
func (s Suite) Summary() string {
	var parts []string
	for _, outcome := range []Outcome{Good, Doubtful, Bad, Broken, NotRun} {
		counts := map[string]int{}
		for _, c := range s.Cases {
			counts[c.Status]++
		}
		for _, c := range s.Cases {
			if c.Outcome == outcome && counts[c.Status] > 0 {
				parts = append(parts, fmt.Sprint(counts[c.Status], " ", c.Status))
				delete(counts, c.Status)
			}
		}
	}
	if parts == nil {
		return "nothing ran"
	}
	return strings.Join(parts, ", ")
}
