// Package spelling finds what a mistyped word was meant to be.
package spelling

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxCompared bounds the cost of a comparison, which grows with the product of the lengths.
const maxCompared = 200

// Distance is 0 for the same text in any letter case, and 1 for texts with nothing in common.
func Distance(a, b string) float64 {
	x, y := head(a), head(b)
	return float64(levenshtein.ComputeDistance(string(x), string(y))) / float64(max(len(x), len(y), 1))
}

func head(text string) []rune {
	runes := []rune(strings.ToLower(text[:min(len(text), 4*maxCompared)]))
	return runes[:min(len(runes), maxCompared)]
}

// Nearest returns up to n items, the nearest first, leaving out those that are farther than limit.
func Nearest[T any](items []T, n int, limit float64, distance func(T) float64) (nearest []T) {
	type scored struct {
		item     T
		distance float64
	}
	var all []scored
	for _, item := range items {
		if d := distance(item); d <= limit {
			all = append(all, scored{item, d})
		}
	}
	slices.SortStableFunc(all, func(a, b scored) int { return cmp.Compare(a.distance, b.distance) })
	for _, each := range all[:min(n, len(all))] {
		nearest = append(nearest, each.item)
	}
	return nearest
}

// Advice names the known word that was probably meant, or else lists them.
func Advice(word string, known []string) string {
	// Two letters that have changed places count as two slips, so the same letters in any order come first.
	letters := func(text string) []rune { return slices.Sorted(slices.Values(head(text))) }
	if near := Nearest(known, 1, 0.5, func(each string) float64 {
		if slices.Equal(letters(word), letters(each)) {
			return Distance(word, each) / 2
		}
		return Distance(word, each)
	}); near != nil {
		return "did you mean " + near[0] + "?"
	}
	if len(known) > 40 {
		known = append(known[:40:40], "…")
	}
	return "use one of: " + strings.Join(known, ", ")
}
