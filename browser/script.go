package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"webagent/browser/internal/devtools"
)

const (
	worldName = "webagent"
	// observer is where our world keeps it. An element's id could shadow a plain name.
	observer = `globalThis[Symbol.for("webagent")]`
	// childLimit keeps a frozen advert from holding up the page around it.
	childLimit = 2 * time.Second
)

// `npm run bundle` makes these from the modules in js. Each declares the variable bundle, with its module's exports.
var (
	//go:embed bundle/hook.js
	hookBundle string
	//go:embed bundle/observer.js
	observerBundle string
)

func hookScript(channel string) string {
	return fmt.Sprintf("(() => {'use strict';\n%s\nbundle.installHook(%q)})()", hookBundle, channel)
}

func (p *Page) observerScript() string {
	return fmt.Sprintf("void (%s ??= (() => {'use strict';\n%s\nreturn bundle.startObserver(%q, %t)})())", observer, observerBundle, p.channel, p.options.ByHand)
}

// scriptCall is a call into a world that has been sent.
type scriptCall struct {
	world   *world
	pending devtools.Pending[runtime.CallFunctionOnResult]
}

// invoke calls a method of the observer with arguments that may be remote objects.
func (w *world) invoke(method string, args ...*runtime.CallArgument) scriptCall {
	return scriptCall{w, devtools.Send(w.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: fmt.Sprintf("(...args) => %s?.%s(...args)", observer, method),
		UniqueContextID:     w.unique, Arguments: args, AwaitPromise: new(true), Silent: new(true), ObjectGroup: worldName,
	})}
}

func plain(value any) *runtime.CallArgument {
	encoded, _ := json.Marshal(value)
	return &runtime.CallArgument{Value: encoded}
}

// send starts one of the calls listed in main.js.
func (p *Page) send(w *world, name string, args ...any) scriptCall {
	return w.invoke("call", plain(w.serial), plain(p.nextRef), plain(name), plain(append([]any{}, args...)))
}

// object waits for a call, allowing it extra time beyond the usual limit.
func (p *Page) object(ctx context.Context, c scriptCall, extra time.Duration) (*runtime.RemoteObject, error) {
	limit := answerLimit
	if c.world.frame.parent != nil {
		limit = min(limit, childLimit)
	}
	answer, err := await(ctx, p, limit+extra, c.pending)
	if errors.Is(err, errNoAnswer) && c.world.frame.parent != nil {
		c.world.silence = c.pending.Done()
	}
	if err != nil {
		return nil, err
	}
	if answer.ExceptionDetails != nil {
		return nil, refuse(Invalid, "The page could not be read (%s). Try again, or open another page.", p.exceptionText(answer.ExceptionDetails))
	}
	return answer.Result, nil
}

// silent reports whether the world has yet to answer a call that we gave up on.
func (w *world) silent() bool {
	select {
	case <-w.silence:
		w.silence = nil
	default:
	}
	return w.silence != nil
}

// receive waits for a call made by send.
func receive[T any](ctx context.Context, p *Page, c scriptCall, extra time.Duration) (T, error) {
	var answer struct {
		Value           T
		Cause           Cause
		Message, Advice string
		NextRef         int
	}
	result, err := p.object(ctx, c, extra)
	if err != nil {
		return answer.Value, err
	}
	// One string crosses the protocol much faster than the tree of values in it.
	var text string
	if err := json.Unmarshal(result.Value, &text); err != nil {
		// The browser made this world without running our script in it.
		devtools.Send(c.world.session, runtime.Evaluate, runtime.EvaluateParams{Expression: p.observerScript(), UniqueContextID: c.world.unique})
		return answer.Value, errGone
	}
	if err := json.Unmarshal(p.maskAnswer(text), &answer); err != nil {
		return answer.Value, fmt.Errorf("reading the observer's answer: %w", err)
	}
	p.nextRef = max(p.nextRef, answer.NextRef)
	if answer.Cause != "" {
		refusal := refuse(answer.Cause, "%s", answer.Message)
		if answer.Advice != "" {
			refusal = refusal.advise(answer.Advice)
		}
		return answer.Value, refusal
	}
	return answer.Value, nil
}

// call runs one of the calls listed in main.js.
func call[T any](ctx context.Context, p *Page, w *world, name string, args ...any) (T, error) {
	return receive[T](ctx, p, p.send(w, name, args...), 0)
}

// run is call without a result.
func (p *Page) run(ctx context.Context, w *world, name string, args ...any) error {
	_, err := call[any](ctx, p, w, name, args...)
	return err
}

// callForRefs is call for those that hand out refs. If the answer is lost, the world may hold
// numbers that we will give to another, so a new serial makes it forget its refs.
func callForRefs[T any](ctx context.Context, p *Page, w *world, name string, args ...any) (T, error) {
	extra := map[string]time.Duration{"find": wholePageTime + sweepTime, "findOption": sweepTime}[name]
	result, err := receive[T](ctx, p, p.send(w, name, args...), extra)
	if _, refused := errors.AsType[*ActionError](err); err != nil && !refused {
		p.update(func() { p.serial++; w.serial = p.serial })
	}
	return result, err
}

// responsiveWorlds lists the current tab's worlds, parents first, less those that have stopped answering.
func (p *Page) responsiveWorlds() []*world {
	p.mu.Lock()
	defer p.mu.Unlock()
	var worlds []*world
	for _, w := range p.worldsOf(p.current) {
		// The browser holds back calls to a cross-site frame while it navigates.
		if !w.silent() && (w.frame.parent == nil || !w.frame.navigating) {
			worlds = append(worlds, w)
		}
	}
	return worlds
}

// everywhere makes the same call in each frame at once. Only the main frame's failure is an error.
func everywhere[T any](ctx context.Context, p *Page, extra time.Duration, send func(*world) scriptCall) (map[*world]T, error) {
	var calls []scriptCall
	for _, w := range p.responsiveWorlds() {
		calls = append(calls, send(w))
	}
	results := map[*world]T{}
	stuck := map[*devtools.Session]<-chan struct{}{}
	for _, c := range calls {
		c.world.silence = stuck[c.world.session]
		if c.world.silence != nil {
			continue
		}
		result, err := receive[T](ctx, p, c, extra)
		if err == nil {
			results[c.world] = result
		} else if c.world.frame.parent == nil || isFatal(err) || errors.Is(err, errDialog) {
			return nil, err
		}
		stuck[c.world.session] = c.world.silence
	}
	return results, nil
}
