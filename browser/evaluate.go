package browser

import (
	"context"
	"encoding/json"

	"github.com/chromedp/cdproto/runtime"
)

// Evaluate runs a JavaScript expression among the current page's own scripts, awaits it, and returns its value as JSON.
// An exception is an ActionError. The expression must not come from a model or a page.
func (p *Page) Evaluate(ctx context.Context, expression string) (value json.RawMessage, err error) {
	err = p.probe(ctx, func(top *world) error {
		answer, err := ask(ctx, p, top.session, runtime.Evaluate, runtime.EvaluateParams{
			Expression: expression, ReturnByValue: new(true), AwaitPromise: new(true), Silent: new(true),
		})
		if err != nil {
			return err
		} else if answer.ExceptionDetails != nil {
			return refuse(Invalid, "%s", p.exceptionText(answer.ExceptionDetails))
		}
		value = json.RawMessage("null")
		if len(answer.Result.Value) > 0 {
			value = json.RawMessage(p.Mask(string(answer.Result.Value)))
		}
		return nil
	})
	return value, err
}
