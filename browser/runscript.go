package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"webagent/browser/internal/devtools"
	"webagent/internal/safety/untrusted"
	"webagent/internal/text/tokens"
)

const (
	// scriptValueTokens leaves room in a tool's result for what the script changed.
	scriptValueTokens = 2500
	scriptErrorTokens = 200
)

// scriptLimit leaves time to revive the tab within the 30 seconds that a frozen page may cost.
var scriptLimit = 10 * time.Second

// runAndEncode calls a function and writes its value as JSON, with words for what JSON lacks. It cuts the text short
// so that a huge value stays in the page. The function comes in as an argument, so that it sees none of these names.
const runAndEncode = `(async run => {
  const parents = [];
  const text = JSON.stringify(await run(), function (_, value) {
    while (parents.length && parents.at(-1).written !== this) parents.pop();
    if (['bigint', 'symbol', 'function'].includes(typeof value) || value instanceof Error) return String(value);
    if (typeof value !== 'object' || value === null) return value;
    if (value === window) return '[window]';
    if (value instanceof Node) return value.outerHTML ?? value.textContent ?? value.nodeName;
    if (parents.some(parent => parent.value === value)) return '[circular]';
    const written = !Array.isArray(value) && value[Symbol.iterator] ? Array.from(value) : value;
    parents.push({value, written});
    return written;
  });
  return text?.slice(0, 50000).toWellFormed();
})(%s)`

// bareFunction matches code that is only a function, which models write in the belief that it will be called.
var bareFunction = regexp.MustCompile(`^(async\s*)?(function\s*\(\s*\)|\(\s*\)\s*=>)`)

// checkScript refuses scripts beside each guard that one could get around.
func (o PageOptions) checkScript() error {
	var harm string
	switch {
	case !o.AllowScript:
		return nil
	case len(o.Secrets) > 0:
		harm = "read the secrets"
	case len(o.Approve) > 0:
		harm = "act without the approvals"
	default:
		return nil
	}
	return fmt.Errorf("a script could %s, so the two cannot go together: leave out one of them", harm)
}

// AllowsScript reports PageOptions.AllowScript.
func (p *Page) AllowsScript() bool { return p.options.AllowScript }

// RunScript runs JavaScript among the current page's own scripts, as an action. It needs PageOptions.AllowScript.
// code is an expression, or statements with return. Its value is awaited, and is in the Summary as JSON.
func (p *Page) RunScript(ctx context.Context, code string) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		if !p.options.AllowScript || p.options.checkScript() != nil {
			return refuse(Refused, "Scripts are not allowed in this run.")
		}
		if strings.TrimSpace(code) == "" {
			return refuse(Invalid, "The code is empty.")
		}
		s := p.session()
		function, err := p.asFunction(ctx, s, code)
		if err != nil {
			return err
		}
		a.did = "Ran the script"
		answer, err := await(ctx, p, scriptLimit, devtools.Send(s, runtime.Evaluate, runtime.EvaluateParams{
			Expression: fmt.Sprintf(runAndEncode, function), AwaitPromise: new(true), UserGesture: new(true), Silent: new(true), ObjectGroup: worldName,
		}))
		switch {
		case err != nil:
			return p.explainUnfinished(ctx, a, s, err)
		case answer.ExceptionDetails != nil:
			return refuse(Invalid, "The script failed: %s", tokens.Shorten(p.exceptionText(answer.ExceptionDetails), scriptErrorTokens))
		}
		a.notes = append(a.notes, describeValue(answer.Result))
		return nil
	})
}

// asFunction finds out by compiling whether code is an expression, since a try that fails may already have had effects.
func (p *Page) asFunction(ctx context.Context, s *devtools.Session, code string) (string, error) {
	expression := strings.TrimRight(strings.TrimSpace(code), "; \t\r\n")
	forms := []string{"async () => (\n" + expression + "\n)", "async () => {\n" + code + "\n}"}
	if bareFunction.MatchString(expression) {
		forms[0] = "async () => (value => typeof value === 'function' ? value() : value)(\n" + expression + "\n)"
	}
	var fault *runtime.ExceptionDetails
	for _, form := range forms {
		compiled, err := ask(ctx, p, s, runtime.CompileScript, runtime.CompileScriptParams{Expression: "(" + form + ")"})
		if err != nil || compiled.ExceptionDetails == nil {
			return form, err
		}
		fault = compiled.ExceptionDetails
	}
	return "", refuse(Invalid, "The script did not run: %s", tokens.Shorten(p.exceptionText(fault), scriptErrorTokens))
}

// explainUnfinished words why a script gave no value. It returns what the action ends with.
func (p *Page) explainUnfinished(ctx context.Context, a *action, s *devtools.Session, err error) error {
	switch {
	case errors.Is(err, errDialog):
		a.notes = append(a.notes, "It goes on once the dialog is answered, but its value is lost.")
	case errors.Is(err, errGone), errors.Is(err, errNoAnswer) && p.isNavigating():
		a.notes = append(a.notes, "It gave no value: the page was left, or its promise was dropped.")
	case errors.Is(err, errNoAnswer):
		// A page that still answers is not frozen, and has no script to stop.
		if _, err = await(ctx, p, pingLimit, devtools.Send(s, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})); err == nil {
			return refuse(TimedOut, "The script had not finished after %s. It may go on until the page is left.", scriptLimit)
		}
	case ctx.Err() != nil:
		// Or an endless loop would be left for the next task to find.
		if t := p.currentTab(); t != nil {
			_, _ = p.stopScripts(context.WithoutCancel(ctx), t)
		}
	}
	return err
}

func describeValue(result *runtime.RemoteObject) string {
	var text string
	if json.Unmarshal(result.Value, &text) != nil {
		return "It returned nothing: statements give a value only with return."
	}
	head, rest := tokens.Cut(untrusted.Escape(text), scriptValueTokens)
	return "It returned: " + head + when(rest != "", "… (cut off: return less)") + "."
}
