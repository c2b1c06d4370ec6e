package loop

import (
	"context"
	"errors"
	"slices"
	"strings"

	"webagent/browser"
	"webagent/fingerprint"
	"webagent/model"
	"webagent/planner"
)

// Driver offers the tools that work a page, and the ladder, to an agent that runs elsewhere. It is not safe for concurrent use.
type Driver struct {
	session *Session
	turn    *turn
	// shown is the view that the agent has.
	shown string
}

// Response is what a Driver's agent should be told of a call.
type Response struct {
	// Text is the call's result, then the page unless that is as last shown, then any guidance.
	Text string
	// Image is the JPEG that screenshot took.
	Image  []byte
	Failed bool
}

// DriverTool is a tool that a Driver offers.
type DriverTool struct {
	model.Tool
	ReadOnly bool
}

// DriverTools returns the tools of every Driver.
func DriverTools() (tools []DriverTool) {
	for _, each := range drivenTools() {
		tools = append(tools, DriverTool{each.Tool, each.readOnly})
	}
	return tools
}

const lookTool = "observe"

var drivenLadder = planner.Config{Flash: true, NoDone: true}

func drivenTools() []tool {
	look := define(lookTool, "See the current page. Every other tool shows it too when it has changed.").does(fingerprint.Probe,
		func(ctx context.Context, t *turn, _ arguments) (effect, error) {
			view, err := t.page.Observe(ctx)
			return effect{outcome: &browser.Outcome{View: view}, step: fingerprint.Step{Result: view.Content}}, err
		})
	look.readOnly = true
	return append(pageTools(allMeans), look)
}

// NewDriver heeds only Detection and NoLoopDetection among the settings. The caller closes the page.
func NewDriver(page *browser.Page, settings Settings) (*Driver, error) {
	if page == nil {
		return nil, errors.New("a driver needs a page")
	}
	settings.Verify = VerifyOff // It hears no claims.
	return &Driver{session: &Session{page: page, settings: settings}}, settings.Validate()
}

// Reset starts the ladder anew, as for another task. A Driver does so itself after terminate.
func (d *Driver) Reset() { d.turn, d.shown = nil, "" }

// Call runs one of DriverTools. An error means that ctx has ended or the browser has failed.
func (d *Driver) Call(ctx context.Context, call model.Call) (Response, error) {
	if err := d.begin(ctx); err != nil {
		return Response{}, err
	}
	t := d.turn
	calls := t.startBatch(ctx, t.tools)
	calls.add(call)
	err := calls.wait()
	if err == nil {
		err = t.review(ctx, calls)
	}
	if err != nil {
		return Response{}, err
	}
	response, parts := Response{Image: t.screenshot, Failed: calls.failed}, []string{calls.calls[0].result}
	if response.Image != nil {
		parts = nil
	}
	if t.view.Text != d.shown || call.Name == lookTool {
		d.shown, parts = t.view.Text, append(parts, t.view.Text)
	}
	for _, guidance := range t.due {
		parts = append(parts, guidance.String())
	}
	repeatsAWrite := slices.ContainsFunc(t.due, func(g planner.Guidance) bool { return g.Pattern == fingerprint.SameWrite })
	t.due, t.screenshot, t.found, t.result = nil, nil, nil, (Result{})
	if t.planner.Ending() != nil && repeatsAWrite {
		t.planner = planner.New(drivenLadder) // A new detector would let the write through.
	} else if t.planner.Ending() != nil {
		d.turn = nil
	}
	response.Text = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
	return response, nil
}

func (d *Driver) begin(ctx context.Context) error {
	if d.turn != nil {
		return nil
	}
	t := newTurn(d.session, &job{}, d.session.settings)
	t.tools, t.planner, t.stale = withScript(drivenTools(), t.page), planner.New(drivenLadder), true
	if err := t.refresh(ctx); err != nil {
		return err
	}
	t.startDetector()
	d.turn = t
	return nil
}
