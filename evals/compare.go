package evals

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"webagent/evals/internal/stats"
)

const significance = 0.05

// Comparison sets B against A, on the tasks and seeds that both have.
type Comparison struct {
	Version int `json:"version"`
	Pairs   int `json:"pairs"`
	// Unpaired counts the episodes that only one has, that ended in an error, or whose task has changed.
	Unpaired int      `json:"unpaired"`
	A        *Figures `json:"a"`
	B        *Figures `json:"b"`
	// Change is B's mean less A's: success, steps, wasted_steps, tokens, cost and seconds.
	Change map[string]stats.Estimate `json:"change"`
	// Worse and Better are the tasks that B passed less and more often.
	Worse  []string `json:"worse"`
	Better []string `json:"better"`
	// Chance is the one-sided sign test's p, over tasks.
	Chance float64 `json:"p_worse"`
}

// IsRegression reports whether B is worse than chance would explain.
func (c Comparison) IsRegression() bool { return c.Chance < significance }

// Variant returns a variant's episodes. The name may be empty if there is only one.
func (r Results) Variant(name string) ([]Episode, error) {
	var names []string
	for _, v := range r.Variants {
		names = append(names, v.Name)
		if strings.EqualFold(v.Name, name) || (name == "" && len(r.Variants) == 1) {
			return r.of(v.Name), nil
		}
	}
	return nil, fmt.Errorf("name one of its variants after a colon: %s", strings.Join(names, ", "))
}

// Compare pairs episodes by task and seed.
func Compare(a, b []Episode) (Comparison, error) {
	partners := map[episodeKey]Episode{}
	for _, e := range a {
		partners[episodeKey{task: e.Task, seed: e.Seed}] = e
	}
	var left, right []Episode
	for _, e := range b {
		if other, ok := partners[episodeKey{task: e.Task, seed: e.Seed}]; ok && e.isGraded() && other.isGraded() && e.Digest == other.Digest {
			left, right = append(left, other), append(right, e)
		}
	}
	if left == nil {
		return Comparison{}, errors.New("they have no episode in common: run both on the same tasks, unchanged, with the same seeds")
	}
	c := Comparison{
		Version: resultsVersion, Pairs: len(left), Unpaired: len(a) + len(b) - 2*len(left), A: figuresOf(left), B: figuresOf(right),
		Change: map[string]stats.Estimate{}, Worse: []string{}, Better: []string{},
	}
	changes := func(measure func(Episode) float64) tallies {
		byTask := tallies{}
		for i, e := range right {
			byTask.add(e.Task, measure(e)-measure(left[i]))
		}
		return byTask
	}
	for name, measure := range map[string]func(Episode) float64{
		"success": Episode.score, "steps": func(e Episode) float64 { return float64(e.Steps) }, "wasted_steps": func(e Episode) float64 { return float64(e.Wasted) },
		"tokens": func(e Episode) float64 { return float64(e.tokens()) }, "cost": func(e Episode) float64 { return e.Usage.Cost }, "seconds": func(e Episode) float64 { return e.Seconds },
	} {
		c.Change[name] = stats.Mean(changes(measure).list())
	}
	passes := changes(Episode.score)
	for _, task := range slices.Sorted(maps.Keys(passes)) {
		if passes[task].Sum < 0 {
			c.Worse = append(c.Worse, task)
		} else if passes[task].Sum > 0 {
			c.Better = append(c.Better, task)
		}
	}
	c.Chance = stats.SignTest(len(c.Worse), len(c.Better))
	return c, nil
}
