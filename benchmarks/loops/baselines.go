package main

import (
	"fmt"
	"slices"

	"webagent/report"
)

// These follow descriptions of each agent's rule, so they are close and not exact.
// Calls are compared by target, not by element id, which favours the baselines.

func callsOf(run report.Recording) (calls []string) {
	for _, steps := range run.Steps {
		calls = append(calls, fmt.Sprint(steps[0].Action, steps[0].Target, steps[0].Place, steps[0].Args))
	}
	return calls
}

// firstWhere returns the length of the shortest prefix of items that passes test, or 0.
func firstWhere(items []string, test func(prefix []string) bool) int {
	for n := 1; n <= len(items); n++ {
		if test(items[:n]) {
			return n
		}
	}
	return 0
}

// endsInRepeats returns a test for a block of length items that comes times in a row.
func endsInRepeats(length, times int) func([]string) bool {
	return func(items []string) bool {
		from := len(items) - length*times
		return from >= 0 && slices.Equal(items[from:len(items)-length], items[from+length:])
	}
}

// cline warns at 3 identical calls in a row and stops at 5.
func cline(run report.Recording) (warn, stop int) {
	return firstWhere(callsOf(run), endsInRepeats(1, 3)), firstWhere(callsOf(run), endsInRepeats(1, 5))
}

// geminiCLI stops when a block of 1 to 5 calls comes 5 times.
func geminiCLI(run report.Recording) (warn, stop int) {
	return 0, firstWhere(callsOf(run), func(calls []string) bool {
		return slices.ContainsFunc([]int{1, 2, 3, 4, 5}, func(length int) bool { return endsInRepeats(length, 5)(calls) })
	})
}

// openHands stops at 4 identical pairs of action and observation, or at two that alternate three times.
func openHands(run report.Recording) (warn, stop int) {
	pairs := callsOf(run)
	for i, steps := range run.Steps {
		pairs[i] += steps[0].Result + steps[0].Error + run.Before[min(i+1, len(pairs)-1)]
	}
	return 0, firstWhere(pairs, func(pairs []string) bool { return endsInRepeats(1, 4)(pairs) || endsInRepeats(2, 3)(pairs) })
}

// browserUse warns when an action comes 5 times in 20, or 6 pages in a row are identical. It never stops a run.
func browserUse(run report.Recording) (warn, stop int) {
	calls := callsOf(run)
	return firstWhere(calls, func(prefix []string) bool {
		n := len(prefix)
		others := slices.DeleteFunc(slices.Clone(prefix[max(0, n-20):]), func(call string) bool { return call == prefix[n-1] })
		action := run.Steps[n-1][0].Action
		exempt := action == "wait" || action == "back" || action == "go_back"
		return (min(n, 20)-len(others) >= 5 && !exempt) || endsInRepeats(1, 6)(run.Before[:n])
	}), 0
}
