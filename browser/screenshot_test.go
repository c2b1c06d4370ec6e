package browser

import (
	"bytes"
	"errors"
	"testing"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"webagent/browser/internal/devtools"
)

func TestAScreenshotIsTakenAgainOnlyAfterAChange(t *testing.T) {
	f := open(t, `<link rel=icon href=data:,><style>button:hover { background: red }</style><style>body { background: tan } :focus { caret-color: transparent }</style><button>Go</button><input id=field><p id=text>Old<p style=height:2000px>`)
	shoot := func() []byte {
		image, err := f.Screenshot(f.ctx, false)
		if err != nil {
			t.Fatal(err)
		}
		return image
	}
	for name, change := range map[string]func(){
		"a text":      func() { f.evaluate(`text.firstChild.data = 'New'`) },
		"a value":     func() { f.evaluate(`field.value = 'Set by a script'`); f.look() },
		"the focus":   func() { f.evaluate(`field.focus({preventScroll: true})`) },
		"a theme":     func() { f.evaluate(`document.styleSheets[1].disabled = true`) },
		"a rule":      func() { f.evaluate(`document.styleSheets[0].insertRule('p { color: lime }')`) },
		"the pointer": func() { f.ok(f.Hover(f.ctx, f.ref("Go"))) },
		"a scroll":    func() { f.evaluate(`scrollTo(0, 4)`) },
	} {
		before := shoot()
		change()
		if bytes.Equal(before, shoot()) {
			t.Errorf("the screenshot does not show %s", name)
		}
	}
	f.evaluate(`void (window.fade = text.animate({opacity: [0, 1]}, 1e6))`)
	during := shoot()
	f.evaluate(`fade.finish()`)
	if bytes.Equal(during, shoot()) {
		t.Error("the screenshot does not show the end of an animation")
	}
	shoot() // An event may have come after the last one.
	kept := &f.picture.image[0]
	shoot()
	if kept != &f.picture.image[0] {
		t.Error("an unchanged page was captured again")
	}
}

func TestAScreenshotLeavesAnAlertToBeTold(t *testing.T) {
	f := open(t, `<button onclick="report('bought')">Buy</button>`)
	devtools.Send(f.session(), runtime.Evaluate, runtime.EvaluateParams{Expression: "alert('Price changed')"})
	if err := f.until(f.ctx, time.Minute, func() bool { return false }); !errors.Is(err, errDialog) {
		t.Fatal(err)
	}
	_, plain := f.Screenshot(f.ctx, false)
	if _, outlined := f.Spotlight(f.ctx); !hasCause(plain, Covered) || !hasCause(outlined, Covered) {
		t.Errorf("got %v and %v", plain, outlined)
	}
	f.refused(Covered)(f.Click(f.ctx, f.ref("Buy"), ClickOptions{}))
	f.shows("Price changed").reported()
}
