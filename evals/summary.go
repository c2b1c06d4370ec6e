package evals

import (
	"maps"
	"slices"

	"webagent/evals/internal/stats"
	"webagent/loop"
	"webagent/planner"
)

// Summary is what a variant's episodes add up to.
type Summary struct {
	Name     string `json:"name"`
	Settings string `json:"settings"`
	// Planned counts its episodes in the folder, and those that the latest eval was to add.
	Planned int `json:"planned,omitempty"`
	*Figures
}

// Figures leave out the episodes that ended in an error, and count them.
type Figures struct {
	Episodes    int            `json:"episodes"`
	Passed      int            `json:"passed"`
	FalseClaims int            `json:"false_claims"`
	Errors      int            `json:"errors"`
	Success     stats.Estimate `json:"success"`
	// NoRate says that no episode was graded, so that Success means nothing.
	NoRate bool `json:"no_rate,omitempty"`
	// All is spent on all episodes, and Failed on those that did not pass.
	All     Spending            `json:"all"`
	Failed  Spending            `json:"failed"`
	Endings map[loop.Status]int `json:"endings"`
	// Rungs counts the nudges and the changes of strategy.
	Rungs map[planner.Kind]RungCount `json:"rungs"`
	// TrueClaims counts the episodes that reported success and passed. The Doubted ones are the claims that got a doubt.
	TrueClaims   int `json:"true_claims"`
	DoubtedTrue  int `json:"doubted_true_claims"`
	DoubtedFalse int `json:"doubted_false_claims"`
}

// Spending is a sum over episodes.
type Spending struct {
	Steps   int     `json:"steps"`
	Wasted  int     `json:"wasted_steps"`
	Tokens  int     `json:"tokens"`
	Cost    float64 `json:"cost"`
	Seconds float64 `json:"seconds"`
}

// RungCount says how often a rung was reached, and how often progress followed.
type RungCount struct {
	Given         int `json:"given"`
	Progress      int `json:"progress"`
	ProgressInTwo int `json:"progress_in_two"`
}

func (e Episode) tokens() int { return e.Usage.InputTokens + e.Usage.OutputTokens }

func (e Episode) score() float64 {
	if e.Passed {
		return 1
	}
	return 0
}

func (s *Spending) add(e Episode) {
	*s = Spending{s.Steps + e.Steps, s.Wasted + e.Wasted, s.Tokens + e.tokens(), s.Cost + e.Usage.Cost, s.Seconds + e.Seconds}
}

// tallies adds up values by task.
type tallies map[string]stats.Tally

func (t tallies) add(task string, value float64) {
	t[task] = stats.Tally{Sum: t[task].Sum + value, Count: t[task].Count + 1}
}

func (t tallies) list() (list []stats.Tally) {
	for _, task := range slices.Sorted(maps.Keys(t)) {
		list = append(list, t[task])
	}
	return list
}

func (r Results) of(variant string) []Episode {
	return slices.DeleteFunc(slices.Clone(r.Episodes), func(e Episode) bool { return e.Variant != variant })
}

func figuresOf(episodes []Episode) *Figures {
	f, passes := &Figures{Endings: map[loop.Status]int{}, Rungs: map[planner.Kind]RungCount{}}, tallies{}
	for _, e := range episodes {
		if !e.isGraded() {
			f.Errors++
			continue
		}
		f.Episodes++
		f.Endings[e.Status]++
		f.All.add(e)
		passes.add(e.Task, e.score())
		if e.Passed {
			f.Passed++
		} else {
			f.Failed.add(e)
		}
		if e.FalseClaim {
			f.FalseClaims++
			f.DoubtedFalse += min(1, len(e.Doubts))
		} else if e.Status == loop.Succeeded {
			f.TrueClaims++
			f.DoubtedTrue += min(1, len(e.Doubts))
		}
		for _, rung := range e.Rungs {
			count := f.Rungs[rung.Kind]
			count.Given++
			if rung.Progress {
				count.Progress++
			}
			if rung.Progress || rung.ProgressInTwo {
				count.ProgressInTwo++
			}
			f.Rungs[rung.Kind] = count
		}
	}
	f.Success, f.NoRate = stats.Rate(passes.list()), f.Episodes == 0
	return f
}

// Results returns the folder's episodes with their figures.
func (f *Folder) Results() Results {
	f.mu.Lock()
	defer f.mu.Unlock()
	r := f.results
	r.Episodes, r.Variants = slices.Clone(r.Episodes), slices.Clone(r.Variants)
	for i, v := range r.Variants {
		r.Variants[i].Figures = figuresOf(r.of(v.Name))
	}
	r.countNotRun()
	return r
}
