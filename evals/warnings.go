package evals

import (
	"fmt"

	"webagent/internal/text/render"
)

// Warnings say why the figures are not those of all that was asked for.
func (r Results) Warnings() []string {
	warnings := r.shortfalls()
	if errors := r.count(func(e Episode) bool { return !e.isGraded() }); errors > 0 {
		warnings = append(warnings, fmt.Sprintf("The figures leave out the %d %s that ended in an error.", errors, render.Plural(errors, "episode")))
	}
	return warnings
}

// shortfalls are the warnings that no episode stands for.
func (r Results) shortfalls() (warnings []string) {
	if r.NotStarted != "" {
		warnings = append(warnings, "These are earlier results. "+r.NotStarted)
	}
	if r.NotRun > 0 {
		warnings = append(warnings, fmt.Sprintf("Incomplete: %d of %d planned %s did not run.", r.NotRun, r.NotRun+len(r.Episodes), render.Plural(r.NotRun+len(r.Episodes), "episode")))
	}
	return warnings
}

// dated says when the eval began, and how much of it is older.
func (r Results) dated() string {
	switch kept := r.count(func(e Episode) bool { return e.Date.Before(r.Date) }); kept {
	case 0:
		return render.Date(r.Date)
	case 1:
		return render.Date(r.Date) + " · 1 episode was played by an earlier command"
	default:
		return fmt.Sprintf("%s · %d episodes were played by an earlier command", render.Date(r.Date), kept)
	}
}

func (r Results) count(fits func(Episode) bool) (count int) {
	for _, e := range r.Episodes {
		if fits(e) {
			count++
		}
	}
	return count
}

func (r Results) notRun(v Summary) int {
	return max(0, v.Planned-r.count(func(e Episode) bool { return e.Variant == v.Name }))
}

func (r *Results) countNotRun() {
	r.NotRun = 0
	for _, v := range r.Variants {
		r.NotRun += r.notRun(v)
	}
}
