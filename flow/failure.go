package flow

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"webagent/browser"
	"webagent/internal/text/yamlfile"
)

// Failure says why a flow failed. Any other error in a run is the browser's, the model's or a context's.
type Failure struct {
	// At is the step's file:line.
	At string `json:"at,omitempty"`
	// Step is the step as it ran.
	Step    string `json:"step,omitempty"`
	Message string `json:"message"`
	// Details are further lines, such as the nearest things on the page.
	Details []string `json:"details,omitempty"`

	// passing says that another try may find otherwise.
	passing bool
	// unclear says that a condition has no answer, so it must not count as false.
	unclear bool
	// covered says that a dialog may be in the way.
	covered bool
	// nearest lists what the page has instead, which is too costly to gather at every try.
	nearest func(context.Context) []string
	// status is that of the error page which it is about, or 0.
	status     int
	advice     func(context.Context) string
	comparison func() *Comparison
	// inVain says that a recorded action was done, and did not have its effect. refused says that the site turned it down.
	inVain, refused bool
}

func (f *Failure) Error() string {
	text := f.Message
	if f.At != "" {
		text = f.At + ": " + text
	}
	return strings.Join(append([]string{text}, f.Details...), "\n  ")
}

func fail(format string, args ...any) *Failure {
	return &Failure{Message: fmt.Sprintf(format, args...), unclear: true}
}

func notYet(format string, args ...any) *Failure {
	return &Failure{Message: fmt.Sprintf(format, args...), passing: true}
}

func (f *Failure) ambiguous() *Failure {
	f.unclear = true
	return f
}

func (f *Failure) listing(title string, matches []browser.Match) *Failure {
	return f.with(title, describeAll(matches))
}

func (f *Failure) with(title string, lines []string) *Failure {
	if len(lines) > 0 {
		f.Details = append(f.Details, title+":")
	}
	for _, line := range lines {
		f.Details = append(f.Details, "  "+line)
	}
	return f
}

func (f *Failure) explained(ctx context.Context) *Failure {
	if f.nearest != nil {
		f = f.with("Nearest on the page", f.nearest(ctx))
	}
	if f.advice != nil {
		f.Details = slices.DeleteFunc(append(f.Details, f.advice(ctx)), func(line string) bool { return line == "" })
	}
	return f
}

func failureIn(err error) *Failure {
	if placed, ok := errors.AsType[*yamlfile.Error](err); ok {
		return &Failure{At: placed.At.String(), Message: placed.Message}
	}
	f, _ := errors.AsType[*Failure](err)
	return f
}

// fromBrowser makes a refusal a Failure. Those for which nothing was done may be tried again.
func fromBrowser(err error, alsoPassing ...browser.Cause) error {
	refusal, ok := errors.AsType[*browser.ActionError](err)
	if !ok {
		return err
	}
	f := fail("%s", strings.TrimSuffix(refusal.ForPeople(), "."))
	f.passing = slices.Contains(append(alsoPassing, browser.Stale, browser.Hidden, browser.Covered, browser.Disabled), refusal.Cause)
	f.covered = refusal.Cause == browser.Covered
	return f
}

// retry calls try until it has no passing failure, or the time is up. The last try begins after that.
func retry(ctx context.Context, page *browser.Page, limit time.Duration, try func() error) error {
	deadline := time.Now().Add(limit)
	for pause, alerts := 10*time.Millisecond, 0; ; pause = min(2*pause, 100*time.Millisecond) {
		late := !time.Now().Before(deadline)
		err := try()
		f := failureIn(err)
		if f == nil || !f.passing {
			return err
		}
		if f.covered {
			if err := dismissAlert(ctx, page); err == nil && alerts < maxAlerts {
				alerts++
				continue
			} else if err != nil && !errors.Is(err, errNoDialog) {
				return err
			}
		}
		if late {
			return f.explained(ctx)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(min(pause, time.Until(deadline))):
		}
	}
}

// maxAlerts is how many alerts in a row one step dismisses.
const maxAlerts = 10

var errNoDialog = errors.New("no dialog is open")

// dismissAlert clears the way if an alert is open, since that holds no question. Any other dialog is a failure.
func dismissAlert(ctx context.Context, page *browser.Page) error {
	g, err := page.Glance(ctx)
	switch {
	case err != nil:
		return fromBrowser(err)
	case g.Dialog == "":
		return errNoDialog
	case g.Dialog != "alert":
		return &Failure{Message: fmt.Sprintf("a %s dialog is open, saying %q: answer it with dialog: accept or dialog: dismiss", g.Dialog, g.Text)}
	}
	_, err = page.AnswerDialog(ctx, true, nil)
	return fromBrowser(err)
}
