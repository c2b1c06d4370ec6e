package loop

import (
	"context"
	"time"

	"webagent/browser"
)

// page is what the loop needs of a *browser.Page. It is an interface so that the loop's own rules can be tested with no browser.
type page interface {
	Observe(ctx context.Context) (browser.View, error)
	FindElements(ctx context.Context, text string) (string, []browser.Element, error)
	ReadWith(ctx context.Context, options browser.ReadOptions) (string, error)
	Screenshot(ctx context.Context, marks bool) ([]byte, error)
	Element(ref string) (browser.Element, bool)
	Files() []string
	KeepsDownloads() bool
	Secrets() []string
	Mask(text string) string
	Now() time.Time

	Navigate(ctx context.Context, address string) (browser.Outcome, error)
	Back(ctx context.Context) (browser.Outcome, error)
	Click(ctx context.Context, ref string, options browser.ClickOptions) (browser.Outcome, error)
	ClickAt(ctx context.Context, x, y float64, options browser.ClickOptions) (browser.Outcome, error)
	TypeWith(ctx context.Context, ref, text string, options browser.TypeOptions) (browser.Outcome, error)
	Select(ctx context.Context, ref, option string) (browser.Outcome, error)
	Deselect(ctx context.Context, ref, option string) (browser.Outcome, error)
	Press(ctx context.Context, key, ref string) (browser.Outcome, error)
	Scroll(ctx context.Context, direction, ref string) (browser.Outcome, error)
	Hover(ctx context.Context, ref string) (browser.Outcome, error)
	Drag(ctx context.Context, ref, to string) (browser.Outcome, error)
	DragBy(ctx context.Context, ref string, dx, dy float64) (browser.Outcome, error)
	Extract(ctx context.Context, ref, next string) (browser.Outcome, error)
	Upload(ctx context.Context, ref, name string) (browser.Outcome, error)
	AnswerDialog(ctx context.Context, accept bool, text *string) (browser.Outcome, error)
	SwitchTab(ctx context.Context, id string) (browser.Outcome, error)
	CloseTab(ctx context.Context, id string) (browser.Outcome, error)
	Wait(ctx context.Context, duration time.Duration, text string) (browser.Outcome, error)
}
