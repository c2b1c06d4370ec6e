package loop

import (
	"context"
	"errors"
	"strings"
	"time"

	"webagent/browser"
	"webagent/fingerprint"
)

// pageTools are the tools that work the browser. Every word of them is paid for in every request.
func pageTools(vision, files bool) []tool {
	ref := required("ref", aString)
	click := define("click", "Click a link, button or checkbox.", ref, optional("button", oneOf("left", "right")), optional("count", aNumber))
	if vision {
		click = define("click", "Click an element by ref, or a point of the screenshot by x and y.",
			optional("ref", aString), optional("x", aNumber), optional("y", aNumber), optional("button", oneOf("left", "right")), optional("count", aNumber))
	}
	// Without vision a point is not offered, but one that is given is still clicked.
	click.params = []param{optional("ref", aString), optional("x", aNumber), optional("y", aNumber), optional("button", aString), optional("count", aNumber)}
	upload := "Upload one of the user's files with a file field or button."
	if !files {
		upload = "Upload a file. The user gave none."
	}
	tools := []tool{
		acts(click, func(ctx context.Context, p page, a arguments) (browser.Outcome, error) {
			options := browser.ClickOptions{Button: strings.ToLower(a.text("button")), Count: int(a.number("count"))}
			if a.text("ref") == "" && a.has("x") && a.has("y") {
				return p.ClickAt(ctx, a.number("x"), a.number("y"), options)
			}
			return p.Click(ctx, a.text("ref"), options)
		}),
		acts(define("type", "Put text in a field, replacing its value. No click is needed first. submit true presses Enter, to search.", ref, required("text", aString), optional("submit", aBoolean)),
			func(ctx context.Context, p page, a arguments) (browser.Outcome, error) {
				return p.Type(ctx, a.text("ref"), a.text("text"), a.flag("submit"))
			}),
		acts(define("select", "Choose an option in a dropdown.", ref, required("option", aString)),
			func(ctx context.Context, p page, a arguments) (browser.Outcome, error) {
				return p.Select(ctx, a.text("ref"), a.text("option"))
			}),
		acts(define("press", "Press a key, such as Enter, Escape or Control+a.", required("key", aString), optional("ref", aString)),
			func(ctx context.Context, p page, a arguments) (browser.Outcome, error) {
				return p.Press(ctx, a.text("key"), a.text("ref"))
			}),
		acts(define("scroll", "Scroll the page, or the pane ref.", required("direction", oneOf("down", "up", "left", "right")), optional("ref", aString)),
			func(ctx context.Context, p page, a arguments) (browser.Outcome, error) {
				return p.Scroll(ctx, a.text("direction"), a.text("ref"))
			}),
		acts(define("navigate", "Open a URL that you were given or have seen.", required("url", aString)),
			func(ctx context.Context, p page, a arguments) (browser.Outcome, error) {
				return p.Navigate(ctx, a.text("url"))
			}),
		acts(define("back", "Go to the previous page."),
			func(ctx context.Context, p page, _ arguments) (browser.Outcome, error) { return p.Back(ctx) }),
		acts(define("hover", "Rest the pointer on an element.", ref),
			func(ctx context.Context, p page, a arguments) (browser.Outcome, error) {
				return p.Hover(ctx, a.text("ref"))
			}),
		acts(define("drag", "Drag an element to another ref, or to a text.", ref, required("to", aString)),
			func(ctx context.Context, p page, a arguments) (browser.Outcome, error) {
				return p.Drag(ctx, a.text("ref"), a.text("to"))
			}),
		acts(define("upload", upload, ref, required("file", aString)),
			func(ctx context.Context, p page, a arguments) (browser.Outcome, error) {
				return p.Upload(ctx, a.text("ref"), a.text("file"))
			}),
		acts(define("dialog", "Answer an open alert, confirm or prompt.", required("accept", aBoolean), optional("text", aString)), answerDialog),
		acts(define("tab", "Switch to a tab, or close it.", required("id", aString), optional("close", aBoolean)),
			func(ctx context.Context, p page, a arguments) (browser.Outcome, error) {
				if a.flag("close") {
					return p.CloseTab(ctx, a.text("id"))
				}
				return p.SwitchTab(ctx, a.text("id"))
			}),
		define("wait", "Wait, or wait at most that long for text to appear.", required("seconds", aNumber), optional("text", aString)).does(fingerprint.Wait, wait),
		reads(define("find", "Find text anywhere on this page, with refs.", required("text", aString)), find),
		reads(define("read", "Read all the text of a long page, in parts from 1. links adds addresses.", optional("part", aNumber), optional("links", aBoolean)), readPage),
	}
	if vision {
		tools = append(tools, reads(define("screenshot", "See the page as a picture, with refs drawn on it."), screenshot))
	}
	return tools
}

func acts(definition tool, act func(context.Context, page, arguments) (browser.Outcome, error)) tool {
	return definition.does(fingerprint.Act, func(ctx context.Context, t *turn, args arguments) (effect, error) {
		e, err := effectOf(t.watched(ctx, definition.Name, args, func() (browser.Outcome, error) { return act(ctx, t.page, args) }))
		if err == nil {
			t.recordForGuide(definition.Name, args, e.outcome.Target)
		}
		if definition.Name == "press" && e.outcome.Changed {
			e.step.Result += e.outcome.Summary // It names where the focus went, which the fingerprint leaves out.
		}
		return e, err
	})
}

// watched runs an action within the BeforeAction hook.
func (t *turn) watched(ctx context.Context, name string, args arguments, act func() (browser.Outcome, error)) (outcome browser.Outcome, err error) {
	if before := t.session.config.Hooks.BeforeAction; before != nil {
		texts := map[string]string{}
		for field := range args.fields {
			if args.has(field) {
				texts[field] = args.text(field)
			}
		}
		if after := before(ctx, name, texts); after != nil {
			defer func() { after(outcome, err) }()
		}
	}
	return act()
}

func reads(definition tool, read func(context.Context, *turn, arguments) (effect, error)) tool {
	definition.readOnly = true
	return definition.does(fingerprint.Probe, read)
}

func find(ctx context.Context, t *turn, a arguments) (effect, error) {
	text, found, err := t.page.FindElements(ctx, a.text("text"))
	return effect{text: text, found: found, step: fingerprint.Step{Result: text}}, forModel(err)
}

// readPage does not show its text to the detector, as that includes any clock. The same part of the same page is no news.
func readPage(ctx context.Context, t *turn, a arguments) (effect, error) {
	text, err := t.page.ReadWith(ctx, browser.ReadOptions{Part: int(a.number("part")), Links: a.flag("links")})
	return effect{text: text}, forModel(err)
}

func effectOf(outcome browser.Outcome, err error) (effect, error) {
	step := fingerprint.Step{Result: strings.Join(outcome.Messages, "\n"), Confirmed: outcome.Confirmed, Progress: len(outcome.Downloads) > 0}
	return effect{text: outcome.Summary, outcome: &outcome, step: step}, forModel(err)
}

func forModel(err error) error {
	if failure, ok := errors.AsType[*browser.ActionError](err); ok {
		return &ToolError{Message: failure.Message, Broken: failure.Cause == browser.Frozen}
	}
	return err
}

func answerDialog(ctx context.Context, p page, a arguments) (browser.Outcome, error) {
	var text *string
	if a.has("text") {
		text = new(a.text("text"))
	}
	return p.AnswerDialog(ctx, a.flag("accept"), text)
}

func wait(ctx context.Context, t *turn, a arguments) (effect, error) {
	began := time.Now()
	e, err := effectOf(t.watched(ctx, "wait", a, func() (browser.Outcome, error) {
		return t.page.Wait(ctx, time.Duration(a.number("seconds")*float64(time.Second)), a.text("text"))
	}))
	e.step.Waited = time.Since(began).Round(100 * time.Millisecond)
	return e, err
}

func screenshot(ctx context.Context, t *turn, _ arguments) (effect, error) {
	image, err := t.page.Screenshot(ctx, true)
	return effect{text: "The screenshot is in the next message, and only there.", image: image}, forModel(err)
}
