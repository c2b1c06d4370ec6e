package stats

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestKnownValues(t *testing.T) {
	tasks := func(passed, failed, repeats int) []Tally {
		return append(slices.Repeat([]Tally{{float64(repeats), repeats}}, passed), slices.Repeat([]Tally{{0, repeats}}, failed)...)
	}
	for want, got := range map[string]any{
		// Wilson's interval for 8 of 10, and for 0 of 20.
		"{0.800 0.490 0.943}": Rate(tasks(8, 2, 1)), "{0.000 0.000 0.161}": Rate(tasks(0, 20, 1)),
		// Repeats that always agree add nothing, and those that are a coin's toss count in full.
		"{0.500 0.237 0.763}": Rate(tasks(5, 5, 9)), "{0.500 0.404 0.596}": Rate(slices.Repeat([]Tally{{5, 10}}, 10)),
		"[0.031 0.055 1.000]": []float64{SignTest(5, 0), SignTest(8, 2), SignTest(0, 0)},
	} {
		if text := fmt.Sprintf("%.3f", got); text != want {
			t.Errorf("got %s, want %s", text, want)
		}
	}
}

func TestAnIntervalHoldsItsValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tasks := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Tally {
			count := rapid.IntRange(1, 9).Draw(t, "count")
			return Tally{float64(rapid.IntRange(0, count).Draw(t, "passed")), count}
		}), 1, 3).Draw(t, "tasks")
		for _, e := range []Estimate{Rate(tasks), Mean(tasks)} {
			if !slices.IsSorted([]float64{0, e.Low, e.Value, e.High, 1}) {
				t.Fatalf("%+v", e)
			}
		}
	})
}
