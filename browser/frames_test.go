package browser

import (
	"testing"
	"time"

	"webagent/internal/testkit/testsite"
)

const cardForm = `<input aria-label=Card><button onclick="report($('input').value); this.after('Paid')">Pay</button>`

func TestFrames(t *testing.T) {
	for name, html := range map[string]string{
		"same site":      `<iframe src=/card></iframe>`,
		"cross site":     `<iframe src=OTHER/card style="margin:90px 200px;border:12px solid;padding:9px"></iframe>`,
		"nested":         `<iframe src=OTHER/middle width=600 height=400></iframe>`,
		"scaled":         `<iframe src=OTHER/card style="margin:200px;transform:scale(.5)"></iframe>`,
		"below the fold": `<iframe src=OTHER/card style="margin:1000px 0"></iframe>`,
		"in a shadow":    `<div></div><script>$('div').attachShadow({mode: 'closed'}).innerHTML = '<iframe src=OTHER/card></iframe>'</script>`,
		"written":        `<iframe></iframe><script>const d = frames[0].document; d.write('<input aria-label=Card><button onclick="parent.report(previousSibling.value); this.after(\'Paid\')">Pay</button>'); d.close()</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, pages{"/": html, "/card": cardForm,
				"/middle": `<iframe style="margin:40px"></iframe><script>$('iframe').src = location.origin.replace('localhost', '127.0.0.1') + '/card'</script>`})
			f.fill("Card", "4242").click("Pay").says("Paid").reported("4242")
		})
	}
}

func TestALateFrameIsInTheNextView(t *testing.T) {
	f := open(t, pages{"/": `<button onclick="setTimeout(() => this.insertAdjacentHTML('afterend', '<iframe title=Payment src=OTHER/card></iframe>'), 100)">Open</button>`, "/card": cardForm})
	f.click("Open").shows(`(frame "Payment")`).fill("Card", "1").click("Pay").reported("1")
}

func TestAFrameWithoutScriptsIsRead(t *testing.T) {
	f := open(t, pages{"/": `<iframe sandbox src=/mail></iframe>`, "/mail": "<p>Dear customer</p><a href=/more>More</a>", "/more": "The rest"})
	f.shows("Dear customer").click("More").shows("The rest")
}

func TestACoverOverAFrameIsNamed(t *testing.T) {
	f := open(t, pages{"/": `<iframe src=OTHER/card></iframe><div style="position:absolute;top:0;width:500px;height:300px" onclick="report('cover')">Newsletter</div>`, "/card": cardForm})
	f.refused(Covered, "Newsletter")(f.Click(f.ctx, f.ref("Pay"), ClickOptions{}))
	f.reported()
}

func TestAFrameThatFillsTheViewIsScrolled(t *testing.T) {
	f := open(t, pages{"/": `<iframe src=OTHER/long style="width:95vw;height:95vh"></iframe>`, "/long": testsite.Repeat(200, "<p>Line %d.</p>")})
	f.shows("screens below").ok(f.Scroll(f.ctx, "down", "")).shows("!Line 0.", "Line 40.")
}

func TestAFrozenFrameDoesNotHoldUpThePage(t *testing.T) {
	f := open(t, pages{
		"/":       `<iframe src=OTHER/advert></iframe><button onclick="frames[0].postMessage('', '*')">Start</button><button onclick="report('ok')">Buy</button>`,
		"/advert": `Advert<script>onmessage = () => { for (;;); }</script>`,
	})
	shorten(t, &requestLimit, 300*time.Millisecond)
	f.click("Start").click("Buy").shows("not responding").reported("ok")
}

func TestPopups(t *testing.T) {
	f := open(t, pages{
		"/": `<a href=/invoice target=_blank>Invoice</a><button onclick="window.open('OTHER/login')">Sign in</button>
			<button onclick="window.open().document.write('<button>Print</button>')">Preview</button><p></p><script>onmessage = e => $('p').textContent = e.data</script>`,
		"/invoice": "<h1>Invoice 7</h1>",
		"/login":   `<button onclick="opener.postMessage('Welcome', '*'); window.close()">Allow</button>`,
	})
	signIn := f.ref("Sign in")
	f.click("Invoice").says("Now in tab 2").shows("Invoice 7", "Tabs: 1 ")
	f.refused(Stale, "in tab 1")(f.Click(f.ctx, signIn, ClickOptions{}))
	f.ok(f.SwitchTab(f.ctx, "1")).click("Sign in").click("Allow").says("Tab 3 closed", "Now in tab 1").shows("Welcome")
	f.click("Preview").shows(`button "Print"`).ok(f.CloseTab(f.ctx, "4")).ok(f.CloseTab(f.ctx, "2")).shows("!Tabs")
	f.refused(Invalid, "only tab")(f.CloseTab(f.ctx, "1"))
	f.refused(Invalid, "open tabs: 1")(f.SwitchTab(f.ctx, "9"))
}

func TestAPopupsEarlyAlertFreezesNothing(t *testing.T) {
	f := open(t, pages{"/": `<button onclick="window.open('/popup')">Open</button>`, "/popup": "<script>alert('Hello')</script><p>Inside</p>"})
	f.click("Open").shows(`An alert says "Hello"`).ok(f.AnswerDialog(f.ctx, true, nil)).shows("Inside")
	f = open(t, pages{"/": `<button onclick="window.open('/popup')">Open</button>`,
		"/popup": `<div>Start</div><script>$('div').addEventListener('click', () => setTimeout(() => $('div').after('Landed'), 200))</script>`})
	f.click("Open").click("Start").shows("Landed")
}

func TestDialogs(t *testing.T) {
	f := open(t, pages{"/": `<button onclick="report(confirm('Delete?'))">Delete</button><button onclick="report(prompt('Name?', 'Draft'))">Rename</button>
		<button onclick="alert('Saved')">Save</button><a href=/next>Leave</a><script>onbeforeunload = e => e.preventDefault()</script>`, "/next": "Away"})
	save := f.ref("Save")
	f.refused(Invalid, "No browser dialog")(f.AnswerDialog(f.ctx, true, nil))
	f.click("Delete").says(`confirm: "Delete?"`)
	f.refused(Covered, "dialog")(f.Click(f.ctx, save, ClickOptions{}))
	f.ok(f.AnswerDialog(f.ctx, false, nil))
	f.click("Rename").ok(f.AnswerDialog(f.ctx, true, nil)).click("Rename").ok(f.AnswerDialog(f.ctx, true, new("Final")))
	f.click("Save").shows(`alert says "Saved"`).click("Leave").says("alert was dismissed").shows("leave the page")
	f.ok(f.AnswerDialog(f.ctx, false, nil)).click("Leave").ok(f.AnswerDialog(f.ctx, true, nil)).shows("Away").reported("false", "Draft", "Final")
}

func TestPagesShareNothing(t *testing.T) {
	f := open(t, `<p></p><button onclick="document.cookie = 'a=1'; localStorage.b = 2; window.open()">Set</button><script>$('p').textContent = 'State: ' + document.cookie + localStorage.length</script>`)
	other := blank(t, chrome, PageOptions{})
	f.click("Set")
	other.ok(other.Navigate(other.ctx, f.site.URL)).shows("State: 0", "!Tabs")
}

func TestClosingAPageOnAFramesDialogSparesTheBrowser(t *testing.T) {
	for _, source := range []string{"/frame", "OTHER/frame"} {
		site := pages{"/": `<iframe src=` + source + `></iframe>`, "/frame": `<button onclick="for (;;) alert(1)">Go</button>`}
		open(t, site).click("Go").Close()
		open(t, "Still here").shows("Still here")
	}
}
