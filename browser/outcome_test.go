package browser

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"

	"github.com/coder/websocket"
	"pgregory.net/rapid"
)

func TestMovingTheFocusOrTheCaretIsTold(t *testing.T) {
	f := open(t, `<input aria-label=Tons value=50><button>Save</button>`)
	f.click("Tons").says(`The focus is on textbox "Tons"`, "!Nothing changed")
	f.ok(f.Press(f.ctx, "Home", "")).says("with the caret at the start")
	f.ok(f.Press(f.ctx, "Home", "")).says("Nothing changed")
	f.ok(f.Press(f.ctx, "Shift+End", "")).says(`The selected text is "50"`)
	f.ok(f.Press(f.ctx, "Tab", "")).says(`The focus is on button "Save"`)
	f.click("Save").says("Nothing changed")
	if f.last.Changed {
		t.Error("a dead button counts as a change")
	}
}

func TestButtonsThatThePointerBringsUpAreTold(t *testing.T) {
	f := open(t, `<style>p a {opacity: 0} p:hover a {opacity: 1}</style><div style="height: 400px"></div><p><button>Ann</button> <a href=#>Remove</a></p>`)
	f.click("Ann").says(`now shows link "Remove". Nothing else changed.`)
	if f.last.Changed {
		t.Error("a dead button counts as a change")
	}
	f.click("Ann").says("Nothing changed")
}

func TestPrintingIsTold(t *testing.T) {
	open(t, `<button onclick="print()">Print</button>`).click("Print").says("asked to be printed", "not kept", "!Nothing changed")
}

func TestAValueThatIsSpreadOrFormattedHasNotChanged(t *testing.T) {
	f := open(t, `<input aria-label=Phone oninput="value = value.replace(/^(\d{3})(\d)/, '($1) $2')"><input aria-label=Short maxlength=2>
		<p oninput="event.target.nextElementSibling?.focus()"><input aria-label=Code><input><input></p>`)
	f.fill("Phone", "5550104").says(`shows it as "(555) 0104"`, "!But")
	f.fill("Code", "123").says("spread it over 3 fields", "!But")
	f.fill("Short", "123").says(`But the field now holds "12"`)
}

func TestOnlyFormatted(t *testing.T) {
	for typed, held := range map[string]string{"120": "120.00", "1200": "$1,200", "1200.5": "1.200,50 €", "gb29nwbk": "GB29 NWBK", "-5": "-5 kg"} {
		if !onlyFormatted(typed, held) {
			t.Errorf("%q is only another form of %q", held, typed)
		}
	}
	for typed, held := range map[string]string{"12.5": "125", "-5": "5", "007": "7", "a.b@c.de": "abcde", "1200": "120", "5": "-5", "1/2": "12", "10-20": "1020", "5 kg": "5 lb", "$50": "€50", "6": "6 M"} {
		if onlyFormatted(typed, held) {
			t.Errorf("%q is another value than %q", held, typed)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		typed, other := rapid.IntRange(-99999, 99999).Draw(t, "typed"), rapid.IntRange(-99999, 99999).Draw(t, "other")
		form := rapid.SampledFrom([]string{"%d", "%d.00", "%d,00 €", "%d%%"}).Draw(t, "form")
		if !onlyFormatted(strconv.Itoa(typed), fmt.Sprintf(form, typed)) || onlyFormatted(strconv.Itoa(typed), fmt.Sprintf(form, other)) != (typed == other) {
			t.Fatal("a number is itself in every form, and no other number")
		}
	})
}

func TestARedrawIsNoMessage(t *testing.T) {
	open(t, `<button onclick="app.innerHTML = '<div><h1>Orders</h1><a href=#>Back</a><p>Please wait</p><i role=status>0</i></div>'; setTimeout(() => app.innerHTML = '<p>Ready</p>', 30)">Go</button><div id=app></div>`).
		click("Go").says("Ready", "!came and went")
}

func TestANoticeInANoticeIsSeen(t *testing.T) {
	open(t, `<button onclick="slot.innerHTML = '<div class=alert><div role=status>Quote: 140</div></div>'">Go</button><div id=slot></div>`).
		click("Go").says(`"Quote: 140"`)
}

// overSocket is a page whose button asks over a WebSocket. It is told "running", and then answer, if there is one, when it asks again.
func overSocket(answer string) pages {
	return pages{
		"/": `<main><button onclick="socket.send('go')">Ask</button><p></p></main><script>
			const socket = new WebSocket('ws://' + location.host + '/socket');
			socket.onopen = () => $('p').textContent = 'Connected';
			socket.onmessage = ({data}) => {
				$('main').dataset.runState = data;
				if (data === 'running') new Worker('data:text/javascript,setTimeout(() => postMessage(0), 700)').onmessage = () => socket.send('more');
				else $('p').textContent = data;
			}</script>`,
		"/socket": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			socket, err := websocket.Accept(w, r, nil)
			if err != nil {
				return
			}
			defer func() { _ = socket.CloseNow() }()
			for _, asked, err := socket.Read(r.Context()); err == nil; _, asked, err = socket.Read(r.Context()) {
				if reply := map[string]string{"go": "running", "more": answer}[string(asked)]; reply != "" {
					_ = socket.Write(r.Context(), websocket.MessageText, []byte(reply))
				}
			}
		}),
	}
}

func TestAnAnswerOverASocketIsWaitedFor(t *testing.T) {
	open(t, overSocket("Quote: 140")).shows("Connected").click("Ask").says(`"Quote: 140"`, "!still")
}

func TestAQuestionThatGetsNoAnswerIsSaidToBeOpen(t *testing.T) {
	shorten(t, &requestLimit, requestLimit/4)
	f := open(t, overSocket(""))
	f.evaluate(`$('button').onclick = () => socket.send('unknown')`)
	f.click("Ask").says("still loading or working")
}

func TestAPageThatStaysBusyIsSaidToBe(t *testing.T) {
	shorten(t, &requestLimit, requestLimit/4)
	open(t, overSocket("")).click("Ask").says("still loading or working")
}

func TestNewTextIsQuotedWithItsGaps(t *testing.T) {
	open(t, `<button onclick="slot.innerHTML = '<span>dues.py</span><span style=margin-left:20px>18m ago</span>'">Go</button><p id=slot></p>`).
		click("Go").says(`"dues.py 18m ago"`)
}

func TestAKeyThatScrollsAPaneIsNotSaidToDoNothing(t *testing.T) {
	f := open(t, `<div style="height:100px;overflow:auto"><button>Start</button><p style=height:900px>Long</div>`).click("Start")
	f.ok(f.Press(f.ctx, "End", "")).says("!Nothing changed")
	f.ok(f.Press(f.ctx, "End", "")).says("Nothing changed")
}

func TestANativeListIsNotOpenedByAPoint(t *testing.T) {
	f := open(t, `<select aria-label=Scope style="width:200px;height:40px"><option>Globals</select>`)
	f.refused(Invalid, "choose from it with select")(f.ClickAt(f.ctx, 50, 20, ClickOptions{}))
}

func TestWhatAStyleWritesOnAButtonIsShownAndFound(t *testing.T) {
	f := open(t, `<style>button::after { content: attr(level) }</style><button aria-label="Add heading" level=3></button>`).shows(`button "Add heading" text="3"`)
	found, err := f.Find(f.ctx, "3")
	holds(t, fmt.Sprint(found, err), "Add heading", "!No match")
}
