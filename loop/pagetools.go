package loop

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"webagent/browser"
	"webagent/fingerprint"
)

// means are what a page has that some tools need. A tool is offered only when it can be used.
type means struct{ vision, files, downloads bool }

var allMeans = means{true, true, true}

// pageTools are the tools that work the browser. Every word of them is paid for in every request.
func pageTools(has means) []tool {
	ref, again := required("ref", aString), optional("again", `{"type":"boolean","description":"Only to repeat a request on purpose."}`)
	manner := []param{optional("button", oneOf("left", "right")), optional("count", aNumber), optional("hold", `{"type":"array","items":`+oneOf("Control", "Shift", "Alt", "Meta")+`}`), again}
	place := []param{optional("ref", aString), optional("x", aNumber), optional("y", aNumber)}
	bareAgain := optional("again", aBoolean)
	click := define("click", "Click a link, button or checkbox.", append([]param{ref}, manner...)...)
	if has.vision {
		click = define("click", "Click an element by ref, or a point of the screenshot by x and y.", slices.Concat(place, manner)...)
	}
	// Without vision a point is not offered, but one that is given is still clicked.
	click.params = slices.Concat(place, manner)
	read := define("read", "Read all the text of a long page, or of the field ref, in parts from 1. links adds addresses.", optional("part", aNumber), optional("links", aBoolean), optional("ref", aString))
	if has.files || has.downloads {
		read = define("read", "Read all the text of a long page, of the field ref, or of a downloaded or given file, in parts from 1. links adds addresses.", append(read.params, optional("file", aString))...)
	}
	tools := []tool{
		acts(click, func(ctx context.Context, p page, a arguments) (browser.Outcome, error) {
			options := browser.ClickOptions{Button: strings.ToLower(a.text("button")), Count: int(a.number("count")), Hold: a.keys("hold")}
			if a.text("ref") == "" && a.has("x") && a.has("y") {
				return p.ClickAt(ctx, a.number("x"), a.number("y"), options)
			}
			return p.Click(ctx, a.text("ref"), options)
		}),
		acts(define("type", "Put text in a field, replacing its value. No click is needed first. To keep the rest, give replace (the one piece to swap) or append. submit true presses Enter, to search.",
			ref, required("text", aString), optional("submit", aBoolean), optional("replace", aString), optional("append", aBoolean), bareAgain), typeText),
		acts(define("select", "Choose an option in a dropdown, or highlight that text in an editor.", ref, required("option", aString), optional("deselect", aBoolean), bareAgain),
			func(ctx context.Context, p page, a arguments) (browser.Outcome, error) {
				if a.flag("deselect") {
					return p.Deselect(ctx, a.text("ref"), a.text("option"))
				}
				return p.Select(ctx, a.text("ref"), a.text("option"))
			}),
		acts(define("press", "Press a key, such as Enter, Escape or Control+a.", required("key", aString), optional("ref", aString), bareAgain),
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
		acts(define("drag", "Drag an element to another ref or a text, or by dx and dy pixels.", ref, optional("to", aString), optional("dx", aNumber), optional("dy", aNumber)),
			func(ctx context.Context, p page, a arguments) (browser.Outcome, error) {
				if a.text("to") == "" {
					return p.DragBy(ctx, a.text("ref"), a.number("dx"), a.number("dy"))
				}
				return p.Drag(ctx, a.text("ref"), a.text("to"))
			}),
		acts(define("upload", "Upload one of the user's files with a file field, button or drop zone.", ref, required("file", aString)),
			func(ctx context.Context, p page, a arguments) (browser.Outcome, error) {
				return p.Upload(ctx, a.text("ref"), a.text("file"))
			}),
		acts(define("dialog", "Answer an open alert, confirm or prompt.", required("accept", aBoolean), optional("text", aString), bareAgain), answerDialog),
		acts(define("tab", "Switch to a tab, or close it.", required("id", aString), optional("close", aBoolean)),
			func(ctx context.Context, p page, a arguments) (browser.Outcome, error) {
				if a.flag("close") {
					return p.CloseTab(ctx, a.text("id"))
				}
				return p.SwitchTab(ctx, a.text("id"))
			}),
		define("wait", "Wait, or wait at most that long for text to appear.", required("seconds", aNumber), optional("text", aString)).does(fingerprint.Wait, wait),
		reads(define("find", "Find text anywhere on this page, with refs.", required("text", aString)), find),
		reads(read, readPage),
		acts(define("extract", "Save all rows of the main table or list, or the one with ref, as a CSV file. next is the ref of its Next or Load more.", optional("ref", aString), optional("next", aString)),
			func(ctx context.Context, p page, a arguments) (browser.Outcome, error) {
				return p.Extract(ctx, a.text("ref"), a.text("next"))
			}),
		reads(define("screenshot", "See the page as a picture, with refs drawn on it."), screenshot),
	}
	lacking := map[string]bool{"upload": !has.files, "extract": !has.downloads, "screenshot": !has.vision}
	return slices.DeleteFunc(tools, func(each tool) bool { return lacking[each.Name] })
}

func typeText(ctx context.Context, p page, a arguments) (browser.Outcome, error) {
	return p.TypeWith(ctx, a.text("ref"), a.text("text"), browser.TypeOptions{Submit: a.flag("submit"), Replace: a.text("replace"), Append: a.flag("append")})
}

func acts(definition tool, act func(context.Context, page, arguments) (browser.Outcome, error)) tool {
	return definition.does(fingerprint.Act, func(ctx context.Context, t *turn, args arguments) (effect, error) {
		e, err := effectOf(t.watched(ctx, definition.Name, args, func() (browser.Outcome, error) { return act(ctx, t.page, args) }))
		if err == nil {
			t.recordForGuide(definition.Name, args, e.outcome.Target)
		}
		if definition.Name == "hover" {
			e.shows = e.text // It gives a link's address.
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
		if args.has("hold") {
			texts["hold"] = args.keys("hold")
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
	_, matches, _ := strings.Cut(text, "\n") // The first line counts them, and may quote the question.
	return effect{text: text, shows: withoutRefs(matches), found: found, step: fingerprint.Step{Result: text}}, forModel(err)
}

// readPage does not show its text to the detector, as that includes any clock. The same part of the same page is no news.
func readPage(ctx context.Context, t *turn, a arguments) (effect, error) {
	text, err := t.page.ReadWith(ctx, browser.ReadOptions{Part: int(a.number("part")), Links: a.flag("links"), Ref: a.text("ref"), File: a.text("file")})
	return effect{text: text, shows: withoutRefs(text)}, forModel(err)
}

func effectOf(outcome browser.Outcome, err error) (effect, error) {
	step := fingerprint.Step{Result: strings.Join(outcome.Messages, "\n"), Confirmed: outcome.Confirmed}
	return effect{text: outcome.Summary, shows: strings.Join(slices.Concat(outcome.Messages, outcome.Downloads), "\n"), outcome: &outcome, step: step}, forModel(err)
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
	return effect{text: "The screenshot is in the next message.", image: image}, forModel(err)
}
