// Package stats holds the statistics of evals. Repeats of one task are alike, so each function takes its data by task.
package stats

import (
	"math"
	"math/rand/v2"
	"slices"
)

const (
	z95       = 1.959964
	resamples = 10_000
)

// Tally is one task's sum over its episodes.
type Tally struct {
	Sum   float64
	Count int
}

// Estimate is a mean with its 95% interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

func mean(tasks []Tally) (value, count float64) {
	for _, t := range tasks {
		value, count = value+t.Sum, count+float64(t.Count)
	}
	return value / max(1, count), count
}

// Rate is Wilson's interval for a share of successes. Episodes count as fewer, down to one a task, the more that a task's repeats agree.
func Rate(tasks []Tally) Estimate {
	p, episodes := mean(tasks)
	if episodes == 0 {
		return Estimate{High: 1}
	}
	var variance float64
	for _, t := range tasks {
		variance += math.Pow((t.Sum-p*float64(t.Count))/episodes, 2)
	}
	n := float64(len(tasks))
	if p > 0 && p < 1 && n > 1 {
		n = min(max(p*(1-p)/variance, n), episodes)
	}
	centre, spread := p+z95*z95/(2*n), z95*math.Sqrt(p*(1-p)/n+z95*z95/(4*n*n))
	return Estimate{p, min(p, max(0, (centre-spread)/(1+z95*z95/n))), max(p, min(1, (centre+spread)/(1+z95*z95/n)))}
}

// Mean has a bootstrap interval, from drawing tasks. The same data always gives the same one.
func Mean(tasks []Tally) Estimate {
	if len(tasks) == 0 {
		return Estimate{}
	}
	random, drawn, means := rand.New(rand.NewPCG(1, 1)), make([]Tally, len(tasks)), make([]float64, resamples)
	for i := range means {
		for j := range drawn {
			drawn[j] = tasks[random.IntN(len(tasks))]
		}
		means[i], _ = mean(drawn)
	}
	slices.Sort(means)
	value, _ := mean(tasks)
	return Estimate{value, means[resamples/40], means[resamples-1-resamples/40]}
}

// SignTest is the chance that at least this many of the tasks that changed would get worse, if either way were as likely.
func SignTest(worse, better int) (chance float64) {
	n := float64(worse + better)
	logFactorial := func(x float64) float64 { value, _ := math.Lgamma(x + 1); return value }
	for k := float64(worse); k <= n; k++ {
		chance += math.Exp(logFactorial(n) - logFactorial(k) - logFactorial(n-k) - n*math.Ln2)
	}
	return min(1, chance)
}
